import type { Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { dayOf, daysIn } from "../dates.js";
import type { Reporter } from "../diagnostic.js";
import { isQuoted, type Span, spanAt, unquote } from "../span.js";
import type { Template } from "../template.js";

/** What a field is compared with. */
export type Operand =
  | { readonly kind: "text"; readonly value: Template }
  /** Today, moved by `value` steps of `daysPerStep` days. */
  | { readonly kind: "today"; readonly value: Template; readonly daysPerStep: number }
  /** Any item of the list that the call has under `name`. Only binding makes one. */
  | { readonly kind: "list"; readonly value: Template; readonly name: string };

/** Decides whether `{{…}}` in a value is a placeholder, as in a page, or text. */
export type TemplateReader = (value: Span) => Template;

const DATES = "write `2026-03-01`, `today`, `today-7d`, `today+2w` or `today+{{days}}d`";

/** Dates as people and other query languages write them. Ordered as text, they would match no date. */
const FOREIGN_DATES = [
  /^(now|yesterday|tomorrow|(last|this|next) \w+|in \d+ \w+)$|\sago$/i,
  /^(now|today|date) *[(+-]|^\{\{ *today *\+/i,
  /^[+-]?(\d+|\{\{[^{}]+\}\}) ?[dw]$|^[+-](\d+|\{\{[^{}]+\}\}) ?(day|week|month|year)s?$/i,
  /^\d\d?[/-]\d\d?[/-]\d{4}$/,
];

export function parseOperand(
  at: Span,
  operator: string,
  readTemplate: TemplateReader,
  report: Reporter,
): Operand | undefined {
  if (/^(|""|''|null)$/.test(at.text)) {
    report(
      at,
      "The value is missing.",
      "an empty field is missing, so use `FIELD missing` or `FIELD exists`",
    );
    return undefined;
  }
  if (isQuoted(at)) return { kind: "text", value: readTemplate(unquote(at)) };
  if (/^today$|^(today|\{\{ *today *\}\}) *[+-]/i.test(at.text))
    return parseRelativeDay(at, readTemplate, report);
  const [message, hint] = misreadingOf(at.text, operator) ?? [];
  if (message === undefined) return { kind: "text", value: readTemplate(at) };
  report(at, message, hint);
  return undefined;
}

/** Unquoted text that its author surely meant as something else, and that would match nothing. */
function misreadingOf(text: string, operator: string): [message: string, hint?: Hint] | undefined {
  if (/^\d{4}[-/]\d\d?[-/]\d\d?$/.test(text) && !dayOf(text))
    return [`${quote(text)} is not a day of the calendar.`];
  if (/^[<>]/.test(operator) && /^\d+ ?[dw]$/i.test(text))
    return [`${quote(text)} is not a date.`, `${DATES}, or a duration such as \`7 days\``];
  if (/^[<>]/.test(operator) && FOREIGN_DATES.some((form) => form.test(text)))
    return [`${quote(text)} is not a date.`, DATES];
  if (operator !== "in" && /^\[(?!\[).*\]$|^[^[,]*\s(or|\|\|)\s/i.test(text)) {
    return [
      "A condition compares with one value, not a list.",
      "for any of several, write `FIELD in [a, b]`; quote a value that is text",
    ];
  }
  if (/\s#\s+\p{L}/u.test(text))
    return [
      "A comment cannot follow a value.",
      "put the comment on a line of its own; quote a value that is text",
    ];
  return undefined;
}

function parseRelativeDay(at: Span, readTemplate: TemplateReader, report: Reporter): Operand | undefined {
  const match = /^[^+-]*(?:([+-]) *(\d{1,7}|\{\{[^{}]+\}\})([dw]))?$/i.exec(at.text);
  if (!match) {
    report(at, `${quote(at.text)} is not a date.`, DATES);
    return undefined;
  }
  const [, sign, count = "0", unit] = match;
  const column = at.column + Math.max(at.text.length - count.length - 1, 0);
  const value = readTemplate(spanAt(count, { line: at.line, column }));
  return { kind: "today", value, daysPerStep: (sign === "-" ? -1 : 1) * daysIn(unit) };
}
