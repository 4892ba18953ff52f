import type { Page } from "../../brain/page.js";
import {
  DURATION,
  isWhole,
  LINK,
  type Literal,
  literalsIn,
  OTHER_CHARACTERS,
  unitsOf,
} from "../../parser/dataview/literals.js";
import { looksTyped } from "../../parser/front-matter/reading.js";
import type { InlineField } from "../../parser/inline-fields.js";
import { type FieldValue, isFields, type Quoted, quotedAt } from "../../parser/yaml-fields.js";
import type { Context } from "../context.js";
import { MISSING, mapOf, toValue, type Value } from "../value.js";
import { namedDate, normalized, readDate } from "./dates.js";
import { typedLink, withWholePath } from "./links.js";
import type { Layer } from "./records.js";

// The fields that a page or an item states, in front matter or inline, typed as Dataview types them.

/** `from` is the file that links start from. A date that is not on the calendar has no value. */
export function literalValue({ type, text }: Literal, from: string, context: Context): Value | undefined {
  switch (type) {
    case "missing":
      return MISSING;
    case "boolean":
      return toValue(/^t/i.test(text));
    case "number":
      return toValue(Number(text));
    case "date":
      return readDate(text, context) ?? namedDate(text, context);
    case "duration":
      return { type, units: unitsOf(text) };
    case "link":
      return typedLink(text, from, context);
    default:
      return toValue(text);
  }
}

function inlineValue(typed: string, { path }: Page, context: Context): Value {
  if (typed === "") return MISSING;
  const values = (literalsIn(typed) ?? []).map((literal) => {
    context.budget.spend(5);
    const value = literalValue(literal, path, context);
    if (value?.type === "duration") return normalized(value);
    return value?.type === "link" ? withWholePath(value) : value;
  });
  if (values.length === 0 || values.includes(undefined)) return toValue(typed);
  return toValue(values.length === 1 ? values[0] : values);
}

/** As YAML types it. `readText` may make more of what YAML takes for text. */
function yamlValue(
  stored: FieldValue,
  quoted: Quoted | true | undefined,
  readText: (text: string) => Value,
): Value {
  if (typeof stored === "string") {
    if (stored === "") return MISSING;
    if (quoted || !looksTyped(stored)) return readText(stored);
    return toValue(/^[tf]/i.test(stored) ? /^t/i.test(stored) : Number(stored));
  }
  const parts = Object.entries(stored).map(
    ([key, part]) => [key, yamlValue(part, quotedAt(quoted, key), readText)] as const,
  );
  return isFields(stored) ? mapOf(parts) : toValue(parts.map(([, part]) => part));
}

/** With no dates, durations or links. */
export function rawFrontMatter({ fields, quoted }: Page): Value {
  return yamlValue(fields, quoted, toValue);
}

function frontMatterValue(key: string, { fields, quoted, path }: Page, context: Context): Value {
  return yamlValue(fields[key] ?? "", quotedAt(quoted, key), (text) => {
    context.budget.spend(2);
    if (isWhole(LINK, text)) return withWholePath(typedLink(text, path, context));
    if (isWhole(DURATION, text)) return { type: "duration", units: unitsOf(text) };
    return readDate(text, context) ?? toValue(text);
  });
}

function simpleName(key: string): string {
  return (/^[\w-]*$/.test(key) ? key : key.replace(/\s+/g, "-").replace(OTHER_CHARACTERS, "")).toLowerCase();
}

/** A page or a list item. */
export interface FieldHolder {
  readonly page: Page;
  readonly context: Context;
  readonly frontMatterKeys: readonly string[];
  readonly inline: readonly InlineField[];
}

function valuesWhere(
  { page, context, frontMatterKeys, inline }: FieldHolder,
  isWanted: (key: string) => boolean,
): Value[] {
  context.budget.spend((frontMatterKeys.length + inline.length) / 2);
  return [
    ...frontMatterKeys.filter(isWanted).map((key) => frontMatterValue(key, page, context)),
    ...inline.filter(({ key }) => isWanted(key)).map(({ value }) => inlineValue(value, page, context)),
  ];
}

/**
 * A field goes by its key, and by its simple name (`risk-level` for `Risk Level`) unless another has that for its key.
 * A key that is given more than once has a list.
 */
export function statedField(holder: FieldHolder, name: string): Value | undefined {
  const exact = valuesWhere(holder, (key) => key === name);
  const values = exact.length > 0 ? exact : valuesWhere(holder, (key) => simpleName(key) === name);
  return values.length > 1 ? toValue(values) : values[0];
}

export const STATED: Layer<FieldHolder> = {
  keys({ frontMatterKeys, inline, context }) {
    context.budget.spend((frontMatterKeys.length + inline.length) * 3);
    return [...frontMatterKeys, ...inline.map(({ key }) => key)].flatMap((key) => [key, simpleName(key)]);
  },
  get: statedField,
};
