import { uniq } from "es-toolkit";
import type { Expression } from "../../parser/expression.js";
import { rangeOver } from "../../parser/span.js";
import { fill, fixedStart, plainTemplate, vanishes } from "../../parser/template.js";
import { type Condition, type Test, testsOf } from "../../parser/view/condition.js";
import type { Operand } from "../../parser/view/operand.js";
import { RequestError } from "../../platform/errors.js";
import { quote } from "../../platform/text.js";
import type { Term } from "../../query/context.js";
import { formatValue } from "../../query/format.js";
import type { Step } from "../../query/plan.js";
import { fieldTerm, viewTerm } from "../../query/view/language.js";
import { type Arguments, listIn } from "./arguments.js";

/** The conditions with their values in place, less the tests whose inputs were all left out. */
export function bindConditions(conditions: readonly Condition[], given: Arguments): Condition[] {
  return conditions.flatMap((condition): Condition | Condition[] => {
    if (condition.kind !== "test") {
      const parts = bindConditions(condition.parts, given);
      return parts.length > 0 ? { ...condition, parts } : [];
    }
    const operands = condition.operands
      .filter(({ value }) => !vanishes(value, given.values))
      .map((operand) => bindOperand(operand, given, condition));
    return operands.length === 0 && condition.operands.length > 0 ? [] : { ...condition, operands };
  });
}

function bindOperand(operand: Operand, given: Arguments, { field }: Test): Operand {
  const list = listIn(operand.value, given);
  if (list) return { kind: "list", value: operand.value, name: list.name };
  const text = fill(operand.value, given.values);
  if (operand.kind === "today" && !/^-?\d+$/.test(text))
    throw new RequestError(
      `The condition on ${quote(field.text)} needs a whole number of days, not ${quote(text)}.`,
    );
  return { ...operand, value: plainTemplate(text, operand.value) };
}

/** The conditions are bound already. */
export function filterSteps(conditions: readonly Condition[]): Step[] {
  const terms = termsOf(conditions);
  return terms.length > 0 ? [{ kind: "filter", terms }] : [];
}

export function termsOf(conditions: readonly Condition[]): Term[] {
  return conditions
    .flatMap((condition) => (condition.kind === "and" ? condition.parts : condition))
    .map((condition) => ({
      ...viewTerm(lower(condition), uniq(testsOf(condition).map(({ field }) => field.text)).join(", ")),
      ...(condition.kind === "test" && { subject: fieldTerm(condition.field.text, condition.field) }),
    }));
}

function lower(condition: Condition): Expression {
  if (condition.kind !== "test") {
    const operands = condition.parts.map(lower);
    const range = rangeOver(operands[0] as Expression, operands.at(-1) as Expression);
    return { ...range, kind: "operator", operator: condition.kind, operands };
  }
  const { field, operator, operands } = condition;
  const range = rangeOver(field, field);
  const name: Expression = { ...range, kind: "name", name: field.text };
  const isTags = /(^|\.)tags$/i.test(field.text);
  const subject: Expression = isTags
    ? { ...range, kind: "call", name: { ...range, text: "withParents" }, args: [name] }
    : name;
  const literals = operands.flatMap((operand): Expression | [] => {
    if (operand.kind === "list") return [];
    const text = textOf(operand);
    const type = operand.kind === "today" ? "date" : "text";
    return { ...range, kind: "literal", type, text: isTags ? text.replace(/^#/, "") : text };
  });
  const lists = operands.flatMap((operand): Expression | [] => {
    if (operand.kind !== "list") return [];
    const list: Expression = { ...range, kind: "literal", type: "text", text: operand.name };
    return { ...range, kind: "call", name: { ...range, text: "isAmong" }, args: [subject, list] };
  });
  const test: Expression = { ...range, kind: "operator", operator, operands: [subject, ...literals] };
  return lists.length > 0 ? { ...range, kind: "operator", operator: "or", operands: [...lists, test] } : test;
}

/** Further than any date can be, and no more digits than a relative date takes. */
const MAX_DAYS = 9_999_999;

function textOf(operand: Operand): string {
  const text = fixedStart(operand.value);
  if (operand.kind !== "today") return text;
  const days = Number(text) * operand.daysPerStep;
  return `today${days < 0 ? "-" : "+"}${Math.min(Math.abs(days), MAX_DAYS)}d`;
}

/** A bound condition as the `where` argument of a read takes it. */
export function writeCondition(condition: Condition, given: Arguments): string {
  if (condition.kind !== "test") {
    const parts = condition.parts.map((part) => `(${writeCondition(part, given)})`);
    return condition.kind === "not" ? `not ${parts[0]}` : parts.join(` ${condition.kind} `);
  }
  const { field, operator, operands } = condition;
  const values = operands.flatMap((operand) => {
    if (operand.kind !== "list") return operand.kind === "today" ? textOf(operand) : quoted(textOf(operand));
    const items = listIn(operand.value, given)?.items ?? [];
    return items.map((item) => quoted((item.type === "link" && item.page?.path) || formatValue(item)));
  });
  const name = /^[\w.-]+$/.test(field.text) ? field.text : quoted(field.text);
  return [name, operator, ...(operator === "in" ? [`[${values.join(", ")}]`] : values)].join(" ");
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
