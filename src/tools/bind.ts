import { uniqBy } from "es-toolkit";
import type { PageRef } from "../brain/find-page.js";
import { checkArguments } from "../ops/arguments.js";
import type { Op } from "../ops/op.js";
import { type Day, dayOf, resolveDay } from "../parser/dates.js";
import { fillPattern } from "../parser/pattern.js";
import { fill, type Template, type Values, vanishes } from "../parser/template.js";
import type { InputSyntax } from "../parser/tool/input.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { quote } from "../platform/text.js";
import { dateOfDay } from "../query/clock.js";
import { toValue, type Value } from "../query/value.js";
import { type Arguments, listIn, pageRefsOf } from "../views/view/arguments.js";
import { bindConditions, writeCondition } from "../views/view/bind-condition.js";
import { asSearchWords } from "../views/view/lower-view.js";
import { bindPage, bindPrefix } from "../views/view/path-slots.js";
import type { Lookup, Read, Tool, Use } from "./tool.js";

// Puts a call's values into a plan's steps. They are data from here on, and nothing parses them.

/** The `limit` of a named op whose author gave none. */
export const NO_LIMIT: number = LIMITS.pages;

export interface BoundLookup {
  readonly op: Op;
  readonly args: Record<string, unknown>;
  /** The same arguments as a direct call to the op would give them. */
  readonly directArgs: Readonly<Record<string, unknown>>;
}

/** The values that a call starts with. Each named step adds its own. */
export interface Bindings extends Arguments {
  readonly values: Map<string, string>;
  readonly inputs: Map<string, Value>;
}

export function bindInputs(tool: Tool, given: Readonly<Record<string, unknown>>, today: Day): Bindings {
  const values = valuesOf(tool, given, today);
  const types = new Map(tool.inputs.map(({ name, type }) => [name, type]));
  const inputs = new Map(
    [...values].map(([name, text]) => [name, typedValue(text, types.get(name) ?? "date")]),
  );
  return { values, inputs };
}

function typedValue(text: string, type: InputSyntax["type"]): Value {
  if (type === "date") return dateOfDay(text);
  if (type === "number" || type === "integer") return toValue(Number(text));
  return toValue(type === "boolean" ? text === "true" : text);
}

function valuesOf(
  { args, inputs }: Tool,
  given: Readonly<Record<string, unknown>>,
  today: Day,
): Map<string, string> {
  const checked = new Map(Object.entries(checkArguments(args, given)));
  const values = new Map([["today", today]]);
  for (const input of inputs) {
    const value = String(checked.get(input.name) ?? "");
    // A form sends an empty field for an input that was left out.
    if (value === "" && input.optional && !input.default) values.delete(input.name);
    else values.set(input.name, input.type === "date" ? boundedDay(input, value, today) : value);
  }
  return values;
}

function boundedDay({ name, min, max }: InputSyntax, value: string, today: Day): Day {
  const day = resolveDay(value, today) ?? today;
  const [first = day, last = day] = [min, max].map((bound) => bound && dayOf(bound.text));
  if (day < first) throw new RequestError(`${quote(name)} takes a date from ${first} on, not ${day}.`);
  if (day > last) throw new RequestError(`${quote(name)} takes a date up to ${last}, not ${day}.`);
  return day;
}

/** The one page, or the list of pages, that a lookup's `path` names. */
export function bindPath(
  { args, paths }: Lookup,
  given: Arguments,
  home: string,
): PageRef | PageRef[] | undefined {
  const bindOne = (template: Template): PageRef | PageRef[] => {
    const list = listIn(template, given);
    return list ? pageRefsOf(list.items) : bindPage(template, given.values, home);
  };
  const path = args.get("path");
  if (!paths) return path && bindOne(path);
  const refs = paths.filter((template) => !vanishes(template, given.values)).flatMap(bindOne);
  return uniqBy(refs, ({ name }) => name);
}

export function bindLookup(read: Lookup & Read, given: Arguments, home: string, path?: PageRef): BoundLookup {
  const { op, args, where, also, name } = read;
  const { values, inputs } = given;
  const texts = [...args]
    .filter(([key, template]) => key !== "path" && (key === "prefix" || !vanishes(template, values)))
    .map(([key, template]) => [key, bindText(key, template, values)]);
  const wordings = also
    .filter((template) => !vanishes(template, values))
    .map((template) => bindText("query", template, values));
  const likeSlot = args.get("like");
  const like = likeSlot && !vanishes(likeSlot, values) && bindPage(likeSlot, values, home);
  const isRanking = args.has("query") || args.has("like");
  const plain = {
    // A list that feeds other steps must be whole. Only a ranking is meant to be cut.
    ...(name && "limit" in op.args.shape && !isRanking ? { limit: NO_LIMIT } : op.lookupDefaults),
    ...(path && { path: path.name }),
    ...Object.fromEntries(texts),
    ...(wordings.length > 0 && { also: wordings }),
  };
  const conditions = bindConditions(where, given);
  const hasConditions = conditions.length > 0;
  return {
    op,
    args: {
      ...checkArguments(op.args, plain),
      ...(path && { path }),
      ...(like && { like }),
      ...(hasConditions && { where: conditions, inputs }),
    },
    directArgs: {
      ...plain,
      ...(hasConditions && { where: conditions.map((one) => writeCondition(one, given)) }),
    },
  };
}

/** An argument whose inputs are all left out is left out too. */
export function bindUse({ args }: Use, values: Values): Record<string, string> {
  const given = args.filter(({ value }) => !vanishes(value, values));
  return Object.fromEntries(given.map(({ key, value }) => [key.text, fill(value, values)]));
}

function bindText(key: string, template: Template, values: Values): string {
  if (key === "prefix") return bindPrefix(template, values);
  if (key === "pattern") return fillPattern(template, values);
  return fill(template, key === "query" ? asSearchWords(values) : values);
}
