import { checkArguments } from "../ops/arguments.js";
import type { Op } from "../ops/op.js";
import { type Day, dayOf, resolveDay } from "../parser/dates.js";
import { fill, type Template, type Values, vanishes } from "../parser/template.js";
import type { InputSyntax } from "../parser/tool/input.js";
import { RequestError } from "../platform/errors.js";
import { quote } from "../platform/text.js";
import { dateOfDay } from "../query/clock.js";
import { toValue, type Value } from "../query/value.js";
import type { Query } from "../views/run-query.js";
import type { Arguments } from "../views/view/arguments.js";
import { bindConditions, writeCondition } from "../views/view/bind-condition.js";
import { asSearchWords, lowerView } from "../views/view/lower-view.js";
import { bindPage, bindPrefix } from "../views/view/path-slots.js";
import type { Lookup, Step, Tool } from "./tool.js";

export interface BoundLookup {
  readonly kind: "lookup";
  readonly op: Op;
  readonly args: Record<string, unknown>;
  /** The same arguments as a direct call to the op would give them. */
  readonly directArgs: Readonly<Record<string, unknown>>;
}

export type BoundStep =
  Extract<Step, { kind: "prose" }> | BoundLookup | { readonly kind: "view"; readonly query: Query };

export interface Binding {
  readonly values: Values;
  readonly steps: readonly BoundStep[];
}

/** Puts a call's values into a plan. They are data from here on, and nothing parses them. */
export function bind(tool: Tool, given: Readonly<Record<string, unknown>>, today: Day): Binding {
  const values = valuesOf(tool, given, today);
  const types = new Map(tool.inputs.map(({ name, type }) => [name, type]));
  const inputs = new Map(
    [...values].map(([name, text]) => [name, typedValue(text, types.get(name) ?? "date")]),
  );
  return { values, steps: tool.plan.map((step) => bindStep(step, { values, inputs }, tool.path)) };
}

function typedValue(text: string, type: InputSyntax["type"]): Value {
  if (type === "date") return dateOfDay(text);
  if (type === "number" || type === "integer") return toValue(Number(text));
  return toValue(type === "boolean" ? text === "true" : text);
}

function bindStep(step: Step, given: Arguments, pagePath: string): BoundStep {
  switch (step.kind) {
    case "prose":
      return step;
    case "lookup":
      return bindLookup(step, given, pagePath);
    case "view":
      return { kind: "view", query: lowerView(step.view, given, pagePath) };
  }
}

function valuesOf({ args, inputs }: Tool, given: Readonly<Record<string, unknown>>, today: Day): Values {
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

function bindLookup({ op, args, where, also }: Lookup, given: Arguments, pagePath: string): BoundLookup {
  const { values } = given;
  const pathTemplate = args.get("path");
  const path = pathTemplate && bindPage(pathTemplate, values, pagePath);
  const texts = [...args]
    .filter(([key, template]) => key === "prefix" || !vanishes(template, values))
    .map(([key, template]) => [key, key === "path" ? path?.name : bindText(key, template, values)]);
  const wordings = also
    .filter((template) => !vanishes(template, values))
    .map((template) => bindText("query", template, values));
  const plain = {
    ...op.lookupDefaults,
    ...Object.fromEntries(texts),
    ...(wordings.length > 0 && { also: wordings }),
  };
  const conditions = bindConditions(where, given);
  const hasConditions = conditions.length > 0;
  return {
    kind: "lookup",
    op,
    args: {
      ...checkArguments(op.args, plain),
      ...(path && { path }),
      ...(hasConditions && { where: conditions }),
    },
    directArgs: {
      ...plain,
      ...(hasConditions && { where: conditions.map((one) => writeCondition(one, given)) }),
    },
  };
}

function bindText(key: string, template: Template, values: Values): string {
  if (key === "prefix") return bindPrefix(template, values);
  return fill(template, key === "query" ? asSearchWords(values) : values);
}
