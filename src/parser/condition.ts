import { dayOf, daysIn } from "./dates.js";
import { isQuoted, type Span, subspan, unquote } from "./span.js";
import { chooseFrom } from "./suggest.js";
import { parseTemplate, type Template } from "./template.js";
import { quote } from "./text.js";

export type Comparison = "=" | "!=" | "<" | "<=" | ">" | ">=" | "contains";

export type Operand =
  | { readonly kind: "text"; readonly value: Template }
  /** Today, moved by `value` steps of `daysPerStep` days. */
  | { readonly kind: "today"; readonly value: Template; readonly daysPerStep: number };

export type ConditionSyntax =
  | { readonly field: Span; readonly operator: "exists" | "missing" }
  | { readonly field: Span; readonly operator: Comparison; readonly operand: Operand };

/** Why a piece of text could not be read. The caller knows which diagnostic code that is. */
export interface Mistake {
  readonly at: Span;
  readonly message: string;
  readonly hint?: string;
}

export function isMistake(result: object): result is Mistake {
  return "message" in result;
}

const FILE_FIELDS = ["file.path", "file.folder", "file.modified", "file.author", "file.backlinks"];
const FORMS =
  "write `FIELD OP VALUE` with =, !=, <, <=, >, >= or contains, or `FIELD exists`, or `FIELD missing`";

export function checkFieldName(field: Span): Mistake | undefined {
  if (!field.text.startsWith("file.") || FILE_FIELDS.includes(field.text)) return undefined;
  const message = `${quote(field.text)} is not a file field.`;
  return { at: field, message, hint: chooseFrom(field.text, FILE_FIELDS) };
}

/** `readValue` decides whether `{{…}}` in a value is a placeholder, as in a page, or text. */
export function parseCondition(
  source: Span,
  readValue: (value: Span) => Template = parseTemplate,
): ConditionSyntax | Mistake {
  const match = /[!<>=]+|(?<=\s)contains(?=\s|$)|(?<=\s)(?:exists|missing)$/.exec(source.text);
  if (!match || match.index === 0) {
    return { at: source, message: `${quote(source.text)} is not a condition.`, hint: FORMS };
  }
  const [operator] = match;
  const field = unquote(subspan(source, 0, match.index));
  if (field.text.includes("{{")) {
    return { at: field, message: "A placeholder can fill a condition's value, but not its field." };
  }
  const badField = checkFieldName(field);
  if (badField) return badField;
  if (operator === "exists" || operator === "missing") return { field, operator };
  if (!isComparison(operator)) {
    const at = subspan(source, match.index);
    return { at, message: `${quote(operator)} is not an operator.`, hint: FORMS };
  }
  const operand = parseOperand(subspan(source, match.index + operator.length), readValue);
  return isMistake(operand) ? operand : { field, operator, operand };
}

function isComparison(text: string): text is Comparison {
  return ["=", "!=", "<", "<=", ">", ">=", "contains"].includes(text);
}

export function parseOperand(at: Span, readValue: (value: Span) => Template): Operand | Mistake {
  const { text } = at;
  if (isQuoted(at)) return { kind: "text", value: readValue(unquote(at)) };
  if (text === "") {
    return { at, message: "The value is missing.", hint: "use `FIELD missing` for an empty field" };
  }
  if (/\s(and|or|&&|\|\|)\s+[\w.-]+\s*([!<>=]|contains\b|exists$|missing$)/i.test(text)) {
    const hint = "give each condition its own `where`, and all must hold; quote a value that is text";
    return { at, message: "Conditions cannot be joined with `and` or `or`.", hint };
  }
  if (/^today$|^(today|\{\{ *today *\}\}) *[+-]/i.test(text)) return parseRelativeDay(at, readValue);
  if (/^\d{4}-\d\d?-\d\d?$/.test(text) && !dayOf(text)) {
    return { at, message: `${quote(text)} is not a day of the calendar.` };
  }
  return { kind: "text", value: readValue(at) };
}

function parseRelativeDay(at: Span, readValue: (value: Span) => Template): Operand | Mistake {
  const match = /^[^+-]*(?:([+-]) *(\d{1,7}|\{\{[^{}]+\}\})([dw]))?$/i.exec(at.text);
  if (!match) {
    const hint = "write `today`, `today-7d`, `today+2w` or `today+{{days}}d`";
    return { at, message: `${quote(at.text)} is not a date.`, hint };
  }
  const [, sign, count = "0", unit] = match;
  const column = at.column + Math.max(at.text.length - count.length - 1, 0);
  const value = readValue({ text: count, line: at.line, column });
  return { kind: "today", value, daysPerStep: (sign === "-" ? -1 : 1) * daysIn(unit) };
}

export function templatesOfCondition(condition: ConditionSyntax): Template[] {
  return "operand" in condition ? [condition.operand.value] : [];
}
