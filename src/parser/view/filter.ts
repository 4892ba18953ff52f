import { quote } from "../../platform/text.js";
import type { Reporter } from "../diagnostic.js";
import { type Span, unquote } from "../span.js";
import { parseTemplate } from "../template.js";
import type { Test } from "./condition.js";
import { type Entry, readList } from "./entries.js";
import { checkFieldName } from "./field.js";
import type { Operand } from "./operand.js";

/** One entry of a view's `filter`, as the condition `FIELD in […]`. Nothing if it is wrong. */
export function parseFilter(entry: Entry, report: Reporter): Test[] {
  const { key: field, value } = entry;
  const items = readList(entry, report);
  const relativeDay = items.find(({ text }) => /^today *[+-] *(\d+|\{\{[^{}]+\}\})[dw]$/i.test(text));
  const asCondition = (rest: string): string => `write ${quote(`where: ${field.text} ${rest}`)}`;
  if (!checkFieldName(field, report)) return [];
  if (field.text.includes("{{")) report(field, "A placeholder can fill a filter's value, but not its field.");
  else if (items.length === 0)
    report(
      field,
      `The filter on ${quote(field.text)} has no value.`,
      `for an empty field, ${asCondition("missing")}`,
    );
  else if (/^([<>]|!=)/.test(value.text))
    report(value, "A filter only tests for equal values.", asCondition(value.text));
  else if (relativeDay)
    report(relativeDay, "A filter does not count days.", asCondition(`= ${relativeDay.text}`));
  else return [{ kind: "test", field, operator: "in", operands: items.map(operandOf) }];
  return [];
}

/** A bare `today` is the date, as in a condition. */
function operandOf(item: Span): Operand {
  const value = /^today$/i.test(item.text) ? { ...item, text: "{{today}}" } : unquote(item);
  return { kind: "text", value: parseTemplate(value) };
}
