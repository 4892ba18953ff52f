import { countBy, maxBy, median, sum } from "es-toolkit";
import { quote } from "../../platform/text.js";
import type { Context } from "../context.js";
import { forEachCurrency } from "../currencies.js";
import { isInHours, MILLISECONDS_IN, millisecondsOf, withBareMinutes } from "../duration.js";
import { formatStart, withoutNoise } from "../format.js";
import type { Row } from "../rows/row.js";
import { type DurationValue, leavesOf, MISSING, type NumberValue, toValue, type Value } from "../value.js";
import { identities } from "./equality.js";
import { checkGrouping } from "./grouping.js";
import { compareOrdered, noteUnread, type Ordered, ordered } from "./order.js";

interface Column {
  /** Such as `sum(arr)`. */
  readonly label: string;
  readonly field: string;
  readonly values: readonly Value[];
  readonly rows: readonly Row[];
  readonly context: Context;
}

interface SummaryFunction {
  readonly about: string;
  reduce(column: Column): Value;
}

/** What `summary:` takes. Each item of a list counts, and a missing value does not. */
export const SUMMARIES: ReadonlyMap<string, SummaryFunction> = new Map([
  ["sum", ofNumbers("The total", exactSum)],
  ["average", ofNumbers("The mean", (numbers) => exactSum(numbers) / numbers.length)],
  ["median", ofNumbers("The middle value", median)],
  ["min", extreme("The lowest number or earliest date", -1)],
  ["max", extreme("The highest number or latest date", 1)],
  [
    "count",
    {
      about: "How many rows there are, or have a value for the field",
      reduce: ({ values }) => toValue(values.filter((value) => leavesOf(value).length > 0).length),
    },
  ],
  [
    "unique",
    {
      about: "How many different values there are",
      reduce({ field, values, context }) {
        checkGrouping(field, values, context);
        return toValue(new Set(identities(values.flatMap(leavesOf))).size);
      },
    },
  ],
]);

type Kind = Ordered["kind"];

function isNumber(value: Value): boolean {
  return value.type === "number" && Number.isFinite(value.value);
}

function kindOf(value: Value): Kind {
  return isNumber(value) ? "number" : ordered(value).kind;
}

/** The items of the commonest of these kinds, or else of `otherwise`. What is left out is noted. */
function itemsOf(column: Column, kinds: readonly Kind[], otherwise: Kind): readonly Value[] {
  const { label, rows, context } = column;
  const values = withBareMinutes(withoutTotals(column));
  // A large column mostly holds just numbers, and then nothing is made for each.
  if (values.every(isNumber)) return values;
  if (values.every((value) => value.type === "missing" || isNumber(value)))
    return values.filter(({ type }) => type === "number");
  const counts = countBy(values.flatMap(leavesOf), kindOf);
  const kind =
    maxBy(
      kinds.filter((kind) => counts[kind]),
      (kind) => counts[kind],
    ) ?? otherwise;
  return values.flatMap((field, index) =>
    leavesOf(field).filter((value) => {
      if (kind === "text") noteUnread(label, value, rows[index], context);
      if (kindOf(value) === kind) return true;
      context.notes.add(`${quote(label)} leaves out what is not a ${kind}`, rows[index], formatStart(value));
      return false;
    }),
  );
}

/** A table's own total would count its rows twice. It stays where it is all that is asked for. */
function withoutTotals({ label, values, rows, context }: Column): readonly Value[] {
  if (!rows.some(({ isTotal }) => isTotal) || rows.every(({ isTotal }) => isTotal)) return values;
  return values.map((value, index) => {
    if (!rows[index]?.isTotal || value.type === "missing") return value;
    context.notes.add(`${quote(label)} leaves out a table's own total`, rows[index], formatStart(value));
    return MISSING;
  });
}

/** `15%`, or a link that is named by a number. */
function asNumber(value: Value): NumberValue {
  if (value.type === "number") return value;
  const { number, currency } = ordered(value) as Extract<Ordered, { kind: "number" }>;
  return { type: "number", value: number, currency };
}

type Reducer = (numbers: number[]) => number;

function ofNumbers(about: string, reduce: Reducer): SummaryFunction {
  return {
    about,
    reduce(column) {
      const items = itemsOf(column, ["number", "duration"], "number");
      if (items.length === 0) return MISSING;
      if (items[0]?.type === "duration") return ofDurations(items as DurationValue[], reduce);
      return forEachCurrency(items.map(asNumber), (amounts, currency) => {
        const numbers = amounts.map(({ value }) => value);
        const value = reduce(numbers);
        // An average price has cents, or as many decimals as the prices have.
        const isPrice = currency !== undefined && currency !== "%";
        return { type: "number", value: isPrice ? roundedLike(numbers, value, 2) : value, currency };
      });
    },
  };
}

/** Months add up to months, and hours to hours. Anything else is counted in days. */
function ofDurations(durations: readonly DurationValue[], reduce: Reducer): DurationValue {
  const isInMonths = ({ units }: DurationValue): boolean =>
    Object.keys(units).every((unit) => unit === "years" || unit === "months");
  if (durations.every(isInMonths))
    return {
      type: "duration",
      units: { months: reduce(durations.map(({ units }) => (units.years ?? 0) * 12 + (units.months ?? 0))) },
    };
  const unit = durations.every(isInHours) ? "hours" : "days";
  return {
    type: "duration",
    units: { [unit]: reduce(durations.map(millisecondsOf)) / MILLISECONDS_IN[unit] },
  };
}

/** A sum has no more decimals than its terms, so any further ones are the noise of binary fractions. */
function exactSum(numbers: readonly number[]): number {
  return roundedLike(numbers, sum(numbers));
}

function roundedLike(numbers: readonly number[], result: number, leastDecimals = 0): number {
  let decimals = leastDecimals;
  let scale = 10 ** decimals;
  for (const number of numbers) {
    if (Number.isInteger(number) || Math.round(number * scale) / scale === number) continue;
    const [digits = "", exponent] = withoutNoise(number).toExponential().split("e");
    decimals = Math.max(decimals, digits.replace(/^-?\d\.?/, "").length - Number(exponent));
    scale = 10 ** decimals;
  }
  return Number(result.toFixed(Math.min(decimals, 100)));
}

function extreme(about: string, direction: number): SummaryFunction {
  return {
    about,
    reduce(column) {
      const candidates = itemsOf(column, ["number", "date", "duration"], "text").map((value) => {
        const key = ordered(value);
        return { value, key, currency: key.kind === "number" ? key.currency : undefined };
      });
      return forEachCurrency(candidates, (items) => {
        let [best] = items;
        for (const item of items) if (best && direction * compareOrdered(item.key, best.key) > 0) best = item;
        return best?.value ?? MISSING;
      });
    },
  };
}
