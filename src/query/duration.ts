import { DURATION, isWhole, unitsOf } from "../parser/dataview/literals.js";
import { MILLISECONDS_IN_DAY } from "../parser/dates.js";
import type { DurationUnit, DurationValue, Value } from "./value.js";

/** A year and a month are as long as they are on average. */
export const MILLISECONDS_IN: Readonly<Record<DurationUnit, number>> = {
  years: MILLISECONDS_IN_DAY * 365.2425,
  months: (MILLISECONDS_IN_DAY * 365.2425) / 12,
  weeks: MILLISECONDS_IN_DAY * 7,
  days: MILLISECONDS_IN_DAY,
  hours: 3_600_000,
  minutes: 60_000,
  seconds: 1_000,
  milliseconds: 1,
};

export const UNITS = Object.keys(MILLISECONDS_IN) as readonly DurationUnit[];

/** Years and months are rounded to whole days, as Moment has it. */
export function millisecondsOf({ units }: DurationValue): number {
  const { years = 0, months = 0, ...fixed } = units;
  const days = Math.round(((years * 12 + months) * MILLISECONDS_IN.months) / MILLISECONDS_IN_DAY);
  return UNITS.reduce(
    (sum, unit) => sum + ((fixed as typeof units)[unit] ?? 0) * MILLISECONDS_IN[unit],
    days * MILLISECONDS_IN_DAY,
  );
}

/** The same length in whole units, none above `largest`. Months have no fixed length, so nothing is carried into them. */
export function carried({ units }: DurationValue, largest: "weeks" | "days" | "hours"): DurationValue {
  const { years = 0, months = 0, ...fixed } = units;
  const allMonths = years * 12 + months;
  const counts: [DurationUnit, number][] = [
    ["years", Math.trunc(allMonths / 12)],
    ["months", Math.trunc(allMonths % 12)],
  ];
  let rest = Math.round(
    millisecondsOf({ type: "duration", units: fixed }) + (allMonths % 1) * 30 * MILLISECONDS_IN_DAY,
  );
  for (const unit of UNITS.slice(UNITS.indexOf(largest))) {
    counts.push([unit, Math.trunc(rest / MILLISECONDS_IN[unit])]);
    rest %= MILLISECONDS_IN[unit];
  }
  return { type: "duration", units: Object.fromEntries(counts.filter(([, count]) => count !== 0)) };
}

/** Whether it is counted in hours or less. Thirty hours of work are not a day and six hours. */
export function isInHours({ units: { years, months, weeks, days, milliseconds } }: DurationValue): boolean {
  return !(years || months || weeks || days || milliseconds);
}

/** `45 minutes`, `1h 30m` or `2 Hours and 5 min` in a page. `5m` alone may as well be millions or metres. */
export function durationIn(typed: string): DurationValue | undefined {
  const text = typed
    .trim()
    .replace(/[a-z]{2,}/gi, (word) => word.toLowerCase())
    .replace(" and ", " ");
  if (!isWhole(DURATION, text) || BARE_MINUTES.test(text)) return undefined;
  return { type: "duration", units: unitsOf(text), typed };
}

const BARE_MINUTES = /^[\d.]+ ?m$/;

/** Beside a duration, `30m` is minutes. */
export function withBareMinutes(values: readonly Value[]): readonly Value[] {
  if (!values.some(({ type }) => type === "duration")) return values;
  return values.map((value) =>
    value.type === "text" && BARE_MINUTES.test(value.value)
      ? { type: "duration", units: unitsOf(value.value), typed: value.value }
      : value,
  );
}
