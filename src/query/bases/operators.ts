import { type Builtin, builtin, type Table } from "../builtin.js";
import type { Context } from "../context.js";
import { costing, joinWithinLimit, searching } from "../cost.js";
import { millisecondsOf } from "../duration.js";
import { formatStart } from "../format.js";
import type { Caveat } from "../notes.js";
import { type DurationValue, MISSING, type NumberValue, type Plain, toValue, type Value } from "../value.js";
import { difference, equals } from "./compare.js";
import { addDuration, durationOf, readDuration, timeBetween } from "./durations.js";
import { requireOneCurrency, withCurrency } from "./numbers.js";
import { failure, isEmpty, isTruthy, stringOf, typeName } from "./values.js";

/** Null on either side gives null. `compute` gives nothing for types that it does not know. */
function binary(
  compute: (a: Value, b: Value, context: Context) => Plain,
  caveatOn?: (a: Value, b: Value, context: Context) => Caveat | undefined,
): Builtin {
  const operator = builtin(["any", "any"], (a, b, { context }) => {
    if (a.type === "missing" || b.type === "missing") return MISSING;
    requireOneCurrency([a, b]);
    const result = compute(a, b, context);
    if (result === undefined)
      throw failure(`Invalid operator between ${typeName(a)} and ${typeName(b)}`, textAmong(a, b));
    return result;
  });
  return {
    ...operator,
    caveat: ([a = MISSING, b = MISSING], result, context) =>
      result.type === "missing" ? undefined : caveatOn?.(a, b, context),
  };
}

function textAmong(a: Value, b: Value): Value | undefined {
  return [a, b].find(({ type }) => type === "text");
}

function comparison(test: (difference: number) => boolean): Builtin {
  return binary((a, b, context) => test(difference(a, b, context)), mismatchOf);
}

function mismatchOf(a: Value, b: Value, context: Context): Caveat | undefined {
  if (isDurationAndNumber(a, b) || isDurationAndNumber(b, a))
    return {
      clause: "A formula compares a duration with a number, which counts as milliseconds; `.days` gives days",
    };
  if (!Number.isNaN(difference(a, b, context))) return undefined;
  const text = textAmong(a, b);
  return {
    clause: `A formula cannot compare ${typeName(a)} with ${typeName(b)}, and takes that for false`,
    example: text && formatStart(text),
  };
}

function divisionByZero(_: Value, divisor: Value): Caveat | undefined {
  return divisor.type === "number" && divisor.value === 0
    ? { clause: "A formula divides by zero" }
    : undefined;
}

function isDurationAndNumber(a: Value, b: Value): boolean {
  return a.type === "duration" && b.type === "number" && b.value !== 0;
}

function inRange(duration: DurationValue): DurationValue {
  if (Math.abs(millisecondsOf(duration)) <= Number.MAX_SAFE_INTEGER) return duration;
  throw failure("The duration is out of range");
}

function scaled({ units }: DurationValue, factor: number): DurationValue {
  return durationOf((unit) => (units[unit] ?? 0) * factor);
}

function sum(a: Value, b: Value, sign: 1 | -1, { clock }: Context): Plain {
  if (a.type === "number" && b.type === "number")
    return withCurrency(a.value + sign * b.value, a.currency ?? b.currency);
  if (a.type !== "date" && a.type !== "duration") return undefined;
  const other = b.type === "text" ? (readDuration(b.value) ?? clock.read(b.value)) : b;
  if (!other && b.type === "text" && /^[+-]?[\d.]+ ?[a-z]+([, ]+[\d.]+ ?[a-z]+)*$/i.test(b.value))
    throw failure("Unable to parse String as a duration", b);
  if (other?.type === "date") return a.type === "date" && sign < 0 ? timeBetween(other, a, clock) : undefined;
  if (other?.type !== "duration") return undefined;
  if (a.type === "duration")
    return inRange(durationOf((unit) => (a.units[unit] ?? 0) + sign * (other.units[unit] ?? 0)));
  const date = addDuration(a, scaled(other, sign), clock);
  if (!date) throw failure("The date is out of range");
  return date;
}

function plus(a: Value, b: Value, context: Context): Plain {
  if (a.type === "list" && b.type === "list") return { type: "list", items: a.items.concat(b.items) };
  const isText = [a, b].some(({ type }) => type === "text" || type === "link");
  return sum(a, b, 1, context) ?? (isText ? stringOf(a) + stringOf(b) : undefined);
}

/** A duration must be on the left. */
function scaling(
  compute: (a: number, b: number) => number,
  currencyFor: (a: NumberValue, b: NumberValue) => string | undefined,
  caveatOn?: typeof divisionByZero,
): Builtin {
  const scale = (a: Value, b: Value): Plain => {
    if (b.type !== "number") return undefined;
    if (a.type === "duration")
      return inRange(durationOf((unit) => (a.units[unit] ? compute(a.units[unit], b.value) : 0)));
    if (a.type !== "number") return undefined;
    const result = compute(a.value, b.value);
    return withCurrency(result, Number.isFinite(result) ? currencyFor(a, b) : undefined);
  };
  return binary(scale, caveatOn);
}

export const operators: Table = {
  "||": builtin(["any", "lazy"], (a, b) => isTruthy(a) || isTruthy(b())),
  "&&": builtin(["any", "lazy"], (a, b) => isTruthy(a) && isTruthy(b())),
  "!": builtin(["any"], (value) => !isTruthy(value)),
  "==": builtin(["any", "any"], (a, b, { context }) => equals(a, b, context)),
  "!=": builtin(["any", "any"], (a, b, { context }) => !equals(a, b, context)),
  "<": comparison((difference) => difference < 0),
  "<=": comparison((difference) => difference <= 0),
  ">": comparison((difference) => difference > 0),
  ">=": comparison((difference) => difference >= 0),
  "+": binary(plus),
  "-": binary((a, b, context) => sum(a, b, -1, context)),
  "*": scaling(
    (a, b) => a * b,
    (a, b) => (a.currency && b.currency ? undefined : (a.currency ?? b.currency)),
  ),
  "/": scaling(
    (a, b) => a / b,
    (a, b) => (b.currency ? undefined : a.currency),
    divisionByZero,
  ),
  "%": scaling(
    (a, b) => a % b,
    (a) => a.currency,
    divisionByZero,
  ),
  negate: builtin(["any"], (value) => {
    if (value.type === "number") return withCurrency(0 - value.value, value.currency);
    if (value.type === "duration") return scaled(value, -1);
    if (value.type === "missing") return value;
    throw failure(`Invalid operator on ${typeName(value)}`, value);
  }),
  // These have no symbol. They are a base's groups of filters, its `groupOrder`, and a text with placeholders.
  all: builtin(["...lazy"], (filters) => filters.every((filter) => isTruthy(filter()))),
  any: builtin(["...lazy"], (filters) => filters.some((filter) => isTruthy(filter()))),
  none: builtin(["...lazy"], (filters) => !filters.some((filter) => isTruthy(filter()))),
  // Its place among the texts, from 1, or else 0.
  position: costing(
    searching,
    builtin(["any", "...text"], (value, texts, { context }) => {
      const typed = isEmpty(value) ? "" : stringOf(value);
      return 1 + texts.findIndex((text) => text === typed || equals(value, toValue(text), context));
    }),
  ),
  join: builtin(["...any"], (parts) =>
    joinWithinLimit(parts, "", (part) => (part.type === "missing" ? "" : stringOf(part))),
  ),
};
