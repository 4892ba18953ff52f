import type { Page } from "../../brain/page.js";
import { type Context, oncePerQuery } from "../context.js";
import { UNITS } from "../duration.js";
import { formulaField } from "../fields.js";
import { FILE_FIELD_NAMES, fileField } from "../file-fields.js";
import type { Scope } from "../language.js";
import { pageRow, type Row } from "../rows/row.js";
import { MISSING, type Plain, toValue, type Value } from "../value.js";
import { DATE_FIELDS } from "./dates.js";
import { lengthIn } from "./durations.js";
import { frontMatterOf } from "./properties.js";
import { asText, type BasesLink, failure, fileValue, isFile, roleOf, shortName, typeName } from "./values.js";

/** Where a language finds what is not built in. Bases and views differ in nothing else. */
export interface Fields {
  /** A bare name. */
  ofRow(row: Row, name: string, context: Context): Value | undefined;
  /** `note.name` */
  ofPage(page: Page, name: string, context: Context): Value | undefined;
  /** `this.name` */
  ofHome(page: Page, name: string, context: Context): Value | undefined;
  /** A member that the value's type does not have. Nothing makes it a failure. */
  ofValue(value: Value, name: string, scope: Scope): Value | undefined;
}

export const KEYWORDS: ReadonlySet<string> = new Set(["file", "note", "formula", "this"]);

/** The members of each type. */
export const MEMBERS = {
  text: ["length"],
  list: ["length"],
  date: Object.keys(DATE_FIELDS),
  duration: UNITS,
  link: FILE_FIELD_NAMES,
} as const;

export function nameValue(name: string, row: Row, context: Context, fields: Fields): Value {
  const { page, path } = row;
  switch (name) {
    case "file": {
      const file: BasesLink = {
        type: "link",
        page,
        target: path,
        anchor: "",
        label: shortName(path),
        role: "file",
      };
      return file;
    }
    case "note":
      return frontMatterOf(page, fields.ofPage, context);
    case "formula":
      // It has no keys to go through, since it would hold the formula that asks for it.
      return {
        type: "map",
        entries: {
          keys: () => [],
          get: (key) => formulaField(row, key, context) ?? MISSING,
        },
      };
    case "this": {
      const home = context.reader.page(context.home) ?? context.reader.base(context.home);
      if (home) return fileValue(home, "this");
      context.notes.add("`this` is empty, as the query is on no page. Name one with `path`.");
      return MISSING;
    }
    default:
      return fields.ofRow(row, name, context) ?? MISSING;
  }
}

/** The same row each time, so that a formula's result for it is remembered. */
const homeRow = oncePerQuery(pageRow);

export function memberValue(object: Value, key: Value, scope: Scope, fields: Fields): Value {
  const { context } = scope;
  if (object.type === "missing" || key.type === "missing") return MISSING;
  if (object.type === "list" && key.type === "number") return object.items.at(key.value) ?? MISSING;
  const name = key.type === "number" ? String(key.value) : asText(key);
  if (name === undefined) throw failure(`Cannot index ${typeName(object)} with ${typeName(key)}`);
  if (object.type === "map")
    return object.entries.get(name) ?? fields.ofValue(object, name, scope) ?? MISSING;
  if (object.type === "link" && object.page && roleOf(object) === "this")
    return KEYWORDS.has(name)
      ? nameValue(name, homeRow(object.page, context), context, fields)
      : (fields.ofHome(object.page, name, context) ?? MISSING);

  const value = builtInMember(object, name.toLowerCase(), context) ?? fields.ofValue(object, name, scope);
  if (value === undefined) throw failure(`Cannot find "${name}" on type ${typeName(object)}`, object);
  return toValue(value);
}

function builtInMember(object: Value, name: string, context: Context): Plain {
  if (object.type === "link" && isFile(object)) return fileField(name, object.target, object.page, context);
  if (name === "length") return object.type === "list" ? object.items.length : asText(object)?.length;
  if (object.type === "date")
    return Object.hasOwn(DATE_FIELDS, name) ? DATE_FIELDS[name]?.(object, context) : undefined;
  const unit = UNITS.find((candidate) => candidate === name);
  return unit && object.type === "duration" ? lengthIn(unit, object) : undefined;
}
