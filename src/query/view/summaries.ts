import { countBy, maxBy, median, sum } from "es-toolkit";
import { quote } from "../../platform/text.js";
import type { Context } from "../context.js";
import { forEachCurrency } from "../currencies.js";
import { isInHours, MILLISECONDS_IN, millisecondsOf, withBareMinutes } from "../duration.js";
import { formatStart, withoutNoise } from "../format.js";
import type { Row } from "../rows/row.js";
import { type DurationValue, leavesOf, MISSING, toValue, type Value } from "../value.js";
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

interface Item {
  readonly value: Value;
  readonly key: Ordered;
  readonly currency: string | undefined;
}

/** The items of the commonest of these kinds, or else of `otherwise`. What is left out is noted. */
function itemsOf({ label, values, rows, context }: Column, kinds: readonly Kind[], otherwise: Kind): Item[] {
  const all: (Item & { readonly row: Row | undefined })[] = [];
  const hasParts = rows.some(({ isTotal }) => !isTotal);
  withBareMinutes(values).forEach((field, index) => {
    if (hasParts && rows[index]?.isTotal && field.type !== "missing") {
      context.notes.add(`${quote(label)} leaves out a table's own total`, rows[index], formatStart(field));
      return;
    }
    for (const value of leavesOf(field)) {
      const key = ordered(value);
      all.push({ value, key, currency: key.kind === "number" ? key.currency : undefined, row: rows[index] });
    }
  });
  const counts = countBy(all, ({ key }) => key.kind);
  const kind =
    maxBy(
      kinds.filter((kind) => counts[kind]),
      (kind) => counts[kind],
    ) ?? otherwise;
  return all.filter(({ value, key, row }) => {
    if (kind === "text") noteUnread(label, value, row, context);
    if (key.kind !== kind)
      context.notes.add(`${quote(label)} leaves out what is not a ${kind}`, row, formatStart(value));
    return key.kind === kind;
  });
}

type Reducer = (numbers: number[]) => number;

function ofNumbers(about: string, reduce: Reducer): SummaryFunction {
  return {
    about,
    reduce: (column) =>
      forEachCurrency(itemsOf(column, ["number", "duration"], "number"), (items, currency) => {
        if (items.length === 0) return MISSING;
        if (items[0]?.value.type === "duration")
          return ofDurations(
            items.map(({ value }) => value as DurationValue),
            reduce,
          );
        const numbers = items.map(({ key }) => ("number" in key ? key.number : 0));
        const value = reduce(numbers);
        // An average price has cents, or as many decimals as the prices have.
        const isPrice = currency !== undefined && currency !== "%";
        return { type: "number", value: isPrice ? roundedLike(numbers, value, 2) : value, currency };
      }),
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
  for (const number of numbers) {
    if (Number.isInteger(number)) continue;
    const [digits = "", exponent] = withoutNoise(number).toExponential().split("e");
    decimals = Math.max(decimals, digits.replace(/^-?\d\.?/, "").length - Number(exponent));
  }
  return Number(result.toFixed(Math.min(decimals, 100)));
}

function extreme(about: string, direction: number): SummaryFunction {
  return {
    about,
    reduce: (column) =>
      forEachCurrency(itemsOf(column, ["number", "date", "duration"], "text"), (items) => {
        let [best] = items;
        for (const item of items) if (best && direction * compareOrdered(item.key, best.key) > 0) best = item;
        return best?.value ?? MISSING;
      }),
  };
}
