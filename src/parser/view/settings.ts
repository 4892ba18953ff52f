import { LIMITS } from "../../platform/limits.js";
import { chooseFrom, type Hint } from "../../platform/suggest.js";
import { formatNumber, quote, quoteAll } from "../../platform/text.js";
import type { Reporter } from "../diagnostic.js";
import type { Span } from "../span.js";
import { checkFieldName } from "./field.js";

/** The keys of a view that take one value, which an input may fill. */
export const SETTINGS = [
  "under",
  "of",
  "follow",
  "pattern",
  "search",
  "as",
  "describe",
  "group-by",
  "order",
  "label",
  "limit",
] as const;
export type ViewSetting = (typeof SETTINGS)[number];

export const CHOICES: Readonly<Partial<Record<string, readonly string[]>>> = {
  as: ["list", "table", "count", "text"],
  order: ["asc", "desc"],
};

/**
 * Whether a value fits its key, be it typed in the page or passed in a call. For `sort`, it is one of the fields.
 * A field that `isQuoted` may have any name, as a table's header may.
 */
export function checkSetting(
  key: ViewSetting | "sort",
  value: Span,
  report: Reporter,
  isQuoted = false,
): boolean {
  const isField = ["sort", "group-by", "describe", "follow"].includes(key);
  const [message, hint] = (!(isField && isQuoted) && misfitOf(key, value.text)) || [];
  if (message !== undefined) report(value, message, hint);
  return message === undefined && (!isField || checkFieldName(value, report));
}

function misfitOf(key: ViewSetting | "sort", text: string): [message: string, hint?: Hint] | undefined {
  const choices = CHOICES[key];
  if (choices && !choices.includes(text.toLowerCase()))
    return [`\`${key}\` takes ${quoteAll(choices)}, not ${quote(text)}.`, chooseFrom(text, choices)];
  if (key === "limit" && !/^[1-9]\d*$/.test(text))
    return [`\`limit\` takes a whole number above 0, not ${quote(text)}.`];
  if (key === "search" && text.length > LIMITS.queryCharacters)
    return [`\`search\` takes at most ${formatNumber(LIMITS.queryCharacters)} characters.`];
  if (key === "sort" && /^-|\s(asc|desc)$|,/i.test(text))
    return [`${quote(text)} is not one field to sort by.`, "write `sort: FIELD desc, OTHER`"];
  if (["group-by", "describe", "follow"].includes(key) && /^\[|,/.test(text))
    return [`\`${key}\` takes one field, not ${quote(text)}.`];
  return undefined;
}
