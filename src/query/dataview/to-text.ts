import type { Context } from "../context.js";
import { joinWithinLimit } from "../cost.js";
import { formatValue } from "../format.js";
import { type DateValue, type LinkValue, MISSING, pathOfLink, type Value } from "../value.js";
import { formatted, normalized } from "./dates.js";
import { isRecord } from "./records.js";

/** How the values inside a text are written. */
export interface Notation {
  date(date: DateValue, context: Context): string;
  link(link: LinkValue): string;
  /** A text or a duration that stands among others. */
  part(text: string): string;
}

/** What `string()` and `+` make, with Dataview's default settings. */
export const DATAVIEW_NOTATION: Notation = {
  date: (date, context) =>
    formatted(date, date.hasTime ? "h:mm a - MMMM dd, yyyy" : "MMMM dd, yyyy", context),
  link: (link) =>
    `${link.isEmbed ? "!" : ""}[[${pathOfLink(link)}${link.anchor && `#${link.anchor}`}|${link.label}]]`,
  part: (text) => text,
};

export function toText(value: Value, context: Context, notation = DATAVIEW_NOTATION): string {
  switch (value.type) {
    case "missing":
      return "-";
    case "boolean":
    case "number":
    case "text":
      return String(value.value);
    case "date":
      return notation.date(value, context);
    case "duration":
      return formatValue(normalized(value));
    case "link":
      return notation.link(value);
    case "list":
      return joinWithinLimit(value.items, ", ", (item) => asPart(item, context, notation));
    case "map": {
      if (isRecord(value)) return toText(value.summary, context, notation);
      const entry = (key: string): string =>
        `${key}: ${asPart(value.entries.get(key) ?? MISSING, context, notation)}`;
      return `{ ${joinWithinLimit([...value.entries.keys()], ", ", entry)} }`;
    }
    default:
      return "<function>";
  }
}

/** A list inside another value has brackets. */
export function asPart(value: Value, context: Context, notation: Notation): string {
  const text = toText(value, context, notation);
  if (value.type === "list") return `[${text}]`;
  return value.type === "map" && !isRecord(value) ? text : notation.part(text);
}
