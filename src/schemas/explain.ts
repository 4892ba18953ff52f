import type { ErrorObject } from "ajv";
import { memoize, uniqBy } from "es-toolkit";
import { looksTyped } from "../parser/front-matter/reading.js";
import type { Fields } from "../parser/yaml-fields.js";
import { chooseFrom, didYouMean, type Hint, nearest } from "../platform/suggest.js";
import { listUpTo, plural, quote } from "../platform/text.js";
import { asTyped, keysOf, Outline, partOf, reachedFrom } from "./outline.js";
import type { JsonSchema } from "./settings.js";

/** A way in which front matter does not fit a schema. */
export interface Breach {
  /** The keys and indexes that lead to it, as far as they are in the page. */
  readonly path: readonly string[];
  readonly at: "key" | "value";
  /** Names the field and the keyword, and is the same whatever the value and its place in a list. */
  readonly rule: string;
  readonly message: string;
  readonly hint?: Hint | undefined;
}

/** Where an error is. */
interface Place {
  readonly path: readonly string[];
  /** What the page has there, as typed. */
  readonly typed: unknown;
  /** The path without its indexes. */
  readonly names: readonly string[];
  readonly isItem: boolean;
}

type Wording = Pick<Breach, "message" | "hint"> & Partial<Pick<Breach, "path" | "at">>;

const MAX_CHOICES = 20;
const MAX_BRANCHES = 5;

/** Ajv lists why each part of these failed, and then that they did. */
const WRAPPERS = new Set(["anyOf", "oneOf", "contains", "propertyNames"]);

const TYPES: Readonly<Record<string, string>> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "`true` or `false`",
  array: "a list",
  object: "a map of fields",
  null: "empty",
};

const FORMATS: Readonly<Record<string, string>> = {
  date: "a date such as `2026-03-01`",
  "date-time": "a time such as `2026-03-01T09:30:00Z`",
  email: "an email address",
  uri: "an address such as `https://example.com/`",
};

/** By keyword, what follows "must". */
const DEMANDS: Readonly<Record<string, (params: ErrorObject["params"]) => string>> = {
  type: ({ type }) =>
    `be ${String(type)
      .split(",")
      .map((name) => TYPES[name])
      .join(" or ")}`,
  format: ({ format }) => `be ${FORMATS[format] ?? `in the format ${quote(format)}`}`,
  pattern: ({ pattern }) => `match the pattern ${quote(pattern)}`,
  minimum: ({ limit }) => `be at least ${limit}`,
  maximum: ({ limit }) => `be at most ${limit}`,
  exclusiveMinimum: ({ limit }) => `be more than ${limit}`,
  exclusiveMaximum: ({ limit }) => `be less than ${limit}`,
  minLength: ({ limit }) => `have at least ${plural(limit, "character")}`,
  maxLength: ({ limit }) => `have at most ${plural(limit, "character")}`,
  minItems: ({ limit }) => `have at least ${plural(limit, "item")}`,
  maxItems: ({ limit }) => `have at most ${plural(limit, "item")}`,
  uniqueItems: () => "not have an item twice",
  contains: () => "have an item of the kind that the schema asks for",
  not: () => "not be of the kind that the schema rules out",
  "false schema": () => "be left out",
};

/** Puts Ajv's errors on a page's front matter into plain words. */
export function explain(errors: readonly ErrorObject[], fields: Fields, root: JsonSchema): Breach[] {
  const breachOf = ([error, ...parts]: readonly [ErrorObject, ...ErrorObject[]]): Breach[] => {
    const place = placeOf(error, fields);
    const outline = new Outline(root, [error.parentSchema]);
    const reasons = parts.flatMap((part) => breachOf([part]));
    const wording = error.keyword === "if" ? undefined : wordingOf(error, place, outline, reasons);
    const { missingProperty, additionalProperty, unevaluatedProperty, propertyName } = error.params;
    const key = missingProperty ?? additionalProperty ?? unevaluatedProperty ?? propertyName;
    const rule = JSON.stringify([place.names, error.keyword, key]);
    return wording ? [{ path: place.path, at: "value", rule, ...wording }] : [];
  };
  const withChoices = new Set(errors.flatMap((one) => (one.keyword === "enum" ? one.instancePath : [])));
  const telling = groupedByWrapper(errors, root).filter(
    ([{ keyword, instancePath }]) => keyword !== "type" || !withChoices.has(instancePath),
  );
  return uniqBy(telling.flatMap(breachOf), ({ path, message }) => `${path} ${message}`);
}

/** Each error, followed by those that only say why its parts failed. */
function groupedByWrapper(
  errors: readonly ErrorObject[],
  root: JsonSchema,
): [ErrorObject, ...ErrorObject[]][] {
  const partsOf = memoize(
    (schema: unknown) =>
      new Set<unknown>(reachedFrom([schema].flat(), root, (one) => Object.values(one).flat())),
  );
  const groups: [ErrorObject, ...ErrorObject[]][] = [];
  for (const error of errors) {
    const isPart = ([other]: readonly [ErrorObject, ...ErrorObject[]]): boolean =>
      WRAPPERS.has(error.keyword) &&
      `${other.instancePath}/`.startsWith(`${error.instancePath}/`) &&
      partsOf(error.schema).has(other.parentSchema);
    const parts = groups.splice(groups.findLastIndex((group) => !isPart(group)) + 1);
    groups.push([error, ...parts.map(([part]) => part)]);
  }
  return groups;
}

function placeOf({ instancePath }: ErrorObject, fields: Fields): Place {
  const path = keysOf(instancePath);
  const names: string[] = [];
  let [typed, isItem]: [unknown, boolean] = [fields, false];
  for (const key of path) {
    isItem = Array.isArray(typed);
    if (!isItem) names.push(key);
    typed = partOf(typed, key);
  }
  return { path, typed, names, isItem };
}

function wordingOf(
  error: ErrorObject,
  place: Place,
  outline: Outline,
  reasons: readonly Breach[],
): Wording | undefined {
  const { keyword, params } = error;
  const subject = subjectOf(place);
  if ("missingProperty" in params) return missingField(params, place, outline);
  const extra: string | undefined =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
  if (extra !== undefined) {
    const message = `The schema allows no field ${nameOf(extra, place)}.`;
    const { fieldNames } = outline;
    const isShort = fieldNames.length > 0 && fieldNames.length <= MAX_CHOICES;
    const hint = (isShort ? chooseFrom : didYouMean)(extra, fieldNames);
    return { path: [...place.path, extra], at: "key", message, hint };
  }
  if (params.passingSchemas)
    return { message: `${subject} must fit just one of the schema's forms, and fits several.` };
  const isAlternatives = keyword === "anyOf" || keyword === "oneOf";
  const isChoice = ({ rule }: Breach): boolean => /"(enum|const|type)",null\]$/.test(rule);
  if (
    keyword === "enum" ||
    keyword === "const" ||
    (isAlternatives && outline.choices.length > 0 && reasons.every(isChoice))
  )
    return wrongChoice(error, place, outline.choices);
  if (isAlternatives) {
    const listed = reasons.slice(0, MAX_BRANCHES).map(({ message }) => message);
    return { message: `${subject} fits none of the schema's forms. Mend one of these: ${listed.join(" ")}` };
  }
  const demand = DEMANDS[keyword]?.(params) ?? error.message?.replace(/^must /, "").replace("NOT", "not");
  const wanted = typeof error.data === "string" ? /number|integer|boolean/ : /string/;
  const isQuotingSlip = keyword === "type" && wanted.test(String(params.type));
  const actual = typeof place.typed === "string" ? `, and is ${shown(place.typed)}` : "";
  return {
    message: `${subject} must ${demand}${actual}.`,
    hint: isQuotingSlip ? quotesHint(error, place) : undefined,
  };
}

/** Quotes alone tell text from a number or `true`. */
function quotesHint({ data }: ErrorObject, { typed }: Place): string | undefined {
  if (typeof typed !== "string" || typed === "" || !looksTyped(typed)) return undefined;
  return typeof data === "string" ? "leave out the quotes" : "put it in quotes";
}

function missingField(params: ErrorObject["params"], place: Place, outline: Outline): Wording | undefined {
  const name: string = params.missingProperty;
  const field = outline.field(name);
  const isEmpty = partOf(place.typed, name) !== undefined;
  if (isEmpty && field.types.includes("null")) return undefined;
  const when = params.property ? ` beside ${quote(params.property)}` : "";
  const message = `${nameOf(name, place)} is required${when}, and is ${isEmpty ? "empty" : "missing"}.`;
  const known = new Set(outline.fieldNames);
  const [typo] = nearest(
    name,
    Object.keys(place.typed ?? {}).filter((key) => !known.has(key)),
  );
  if (typo && !isEmpty)
    return { path: [...place.path, typo], at: "key", message, hint: { suggestion: name } };
  const hint = field.choices.length > 0 ? `it takes ${listOf(field.choices)}` : undefined;
  return { path: isEmpty ? [...place.path, name] : place.path, at: "key", message, hint };
}

function wrongChoice(error: ErrorObject, place: Place, choices: readonly string[]): Wording {
  const { typed } = place;
  const message = `${subjectOf(place)} cannot be ${shown(typed)}. It takes ${listOf(choices)}.`;
  if (typeof typed !== "string") return { message };
  if (choices.includes(typed)) return { message, hint: quotesHint(error, place) };
  const [suggestion] = nearest(typed, choices);
  return { message, hint: suggestion === undefined ? undefined : { suggestion } };
}

function subjectOf({ names, isItem }: Place): string {
  if (names.length === 0) return "The front matter";
  return `${isItem ? "An item of " : ""}${quote(names.join("."))}`;
}

function nameOf(key: string, { names }: Place): string {
  return quote([...names, key].join("."));
}

function shown(typed: unknown): string {
  return typed === "" ? "empty" : quote(asTyped(typed));
}

function listOf(choices: readonly string[]): string {
  return `${choices.length > 1 ? "one of" : "only"} ${listUpTo(MAX_CHOICES, choices.map(quote))}`;
}
