import { chunk } from "es-toolkit";
import { DURATION, isWhole, NUMBER, unitsOf } from "../../parser/dataview/literals.js";
import type { Table } from "../builtin.js";
import type { Context } from "../context.js";
import { RowError } from "../notes.js";
import { MISSING, mapOf, type Plain, toValue, type Value } from "../value.js";
import { typeName } from "./compare.js";
import { namedDate, parseDate, readDate } from "./dates.js";
import { define, defineForEach, mismatch } from "./define.js";
import { type DataviewLink, linkOf, typedLink, withWholePath } from "./links.js";
import { memberValue } from "./names.js";
import { toText } from "./to-text.js";

function unread(name: string, { notes }: Context): Value {
  notes.add(`\`${name}\` cannot read some of the texts here, and gives null for those.`);
  return MISSING;
}

function dateOf(value: Value, context: Context): Plain {
  if (value.type === "date" || value.type === "missing") return value;
  if (value.type === "text")
    return readDate(value.value, context) ?? namedDate(value.value, context) ?? unread("date", context);
  if (value.type !== "link") throw mismatch("date", value);
  const named = readDate(value.label, context) ?? readDate(value.target, context);
  return named ?? memberValue(memberValue(value, toValue("file"), context), toValue("day"), context);
}

const FIRST_NUMBER = new RegExp(NUMBER.source);

const list = define(["...any"], (items) => ({ type: "list", items }));

export const constructors: Table = {
  object: define(["...any"], (args) =>
    mapOf(
      chunk(args, 2).map(([key, value]) => {
        if (key?.type !== "text" || !value)
          throw new RowError("`object` needs a text and a value for each key");
        return [key.value, value];
      }),
    ),
  ),
  list,
  array: list,
  date: defineForEach(["any", "text?"], (value, format, { context }) =>
    format !== undefined && value.type === "text"
      ? parseDate(value.value, format, context)
      : dateOf(value, context),
  ),
  dur: defineForEach(["any"], (value, { context }) => {
    if (value.type === "duration" || value.type === "missing") return value;
    if (value.type !== "text") throw mismatch("dur", value);
    return isWhole(DURATION, value.value)
      ? { type: "duration", units: unitsOf(value.value) }
      : unread("dur", context);
  }),
  number: defineForEach(["any"], (value, { context }) => {
    if (value.type === "number" || value.type === "missing") return value;
    if (value.type !== "text") throw mismatch("number", value);
    const digits = FIRST_NUMBER.exec(value.value)?.[0];
    return digits ? Number(digits) : unread("number", context);
  }),
  string: define(["any"], (value, { context }) => toText(value, context)),
  link: defineForEach(["any", "text?", "boolean?"], (to, display, isEmbed, { context }) => {
    if (to.type === "missing") return to;
    if (to.type !== "link" && to.type !== "text") throw mismatch("link", to);
    const link: DataviewLink =
      to.type === "link" ? to : withWholePath(typedLink(`[[${to.value}]]`, context.home, context));
    return linkOf({
      ...link,
      display: display ?? link.display,
      isEmbed: isEmbed ?? link.isEmbed ?? false,
    });
  }),
  embed: defineForEach(["link", "boolean?"], (link, isEmbed) => ({
    ...link,
    isEmbed: isEmbed ?? true,
  })),
  elink: defineForEach(["text", "text?"], (url, display) => (display ? `[${display}](${url})` : url)),
  typeof: define(["any"], typeName),
  meta: define(["any"], (link) => {
    if (link.type !== "link") throw mismatch("meta", link);
    const { display, isEmbed = false, target, anchor } = link as DataviewLink;
    const type = anchor.startsWith("^") ? "block" : anchor ? "header" : "file";
    const parts = { display, embed: isEmbed, path: target, subpath: anchor.replace("^", "") || null, type };
    return mapOf(Object.entries(parts).map(([key, part]) => [key, toValue(part)]));
  }),
};
