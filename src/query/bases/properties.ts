import type { Page } from "../../brain/page.js";
import { numberOf } from "../../parser/amount.js";
import { type FieldValue, isFields, type Quoted, quotedAt } from "../../parser/yaml-fields.js";
import type { Context } from "../context.js";
import { sizeOf } from "../cost.js";
import { readLink } from "../read-value.js";
import { keyIn } from "../stored-field.js";
import { type MapValue, MISSING, mapOf, toValue, type Value } from "../value.js";
import { textAs } from "./values.js";

const LIST_TYPES = new Set(["multitext", "aliases", "tags"]);

/** A page's front matter as an object. Each value is read, and charged for, when it is wanted. */
export function frontMatterOf(page: Page | undefined, read: typeof propertyOf, context: Context): MapValue {
  const get = (name: string): Value | undefined => {
    const value = page && read(page, name, context);
    context.budget.spend(sizeOf(value ?? MISSING));
    return value;
  };
  return { type: "map", entries: { get, keys: () => (page ? keysOf(page, context) : []) } };
}

function keysOf({ fields }: Page, { budget }: Context): string[] {
  const keys = Object.keys(fields);
  budget.spend(keys.length / 4);
  return keys;
}

export function propertyKey(page: Page, name: string, context: Context): string | undefined {
  return Object.hasOwn(page.fields, name) ? name : keyIn(keysOf(page, context), name);
}

/** The type that the vault gives the property decides, and else YAML. */
export function propertyOf(page: Page, name: string, context: Context): Value | undefined {
  const key = propertyKey(page, name, context);
  if (key === undefined) return undefined;
  const lower = key.toLowerCase();
  const type =
    lower === "tags" || lower === "aliases" ? lower : context.reader.layout.propertyTypes.get(lower);

  const read = (stored: FieldValue | undefined, quoted: Quoted | true | undefined): Value => {
    if (!stored) return quoted ? toValue("") : MISSING;
    if (typeof stored === "string")
      return readLink(stored, page.path, context) ?? scalarOf(stored, type, quoted === true, context);
    return isFields(stored)
      ? mapOf(Object.entries(stored).map(([inner, item]) => [inner, read(item, quotedAt(quoted, inner))]))
      : { type: "list", items: stored.map((item, index) => read(item, quotedAt(quoted, index))) };
  };
  const value = read(page.fields[key], quotedAt(page.quoted, key));
  return LIST_TYPES.has(type ?? "") && value.type !== "list" && page.fields[key] ? toValue([value]) : value;
}

function scalarOf(typed: string, type: string | undefined, isQuoted: boolean, { clock }: Context): Value {
  if (type === "tags") return textAs("tag", typed);
  if (type === "text" || type === "aliases") return toValue(typed);
  if ((!isQuoted || type === "checkbox") && /^(true|false)$/i.test(typed)) return toValue(typed.length === 4);
  const number = !isQuoted || type === "number" ? numberOf(typed) : undefined;
  if (number !== undefined) return { type: "number", value: number, typed };
  // A view reads `2026-03-01 5 apples` as a day too.
  const isDate =
    type === "date" ||
    type === "datetime" ||
    /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.]* ?(Z|[+-][\d:]+)?)?$/.test(typed);
  return (isDate && clock.read(typed)) || toValue(typed);
}
