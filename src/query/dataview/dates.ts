import { mapValues, sumBy } from "es-toolkit";
import { DateTime, Duration } from "luxon";
import { DATE, isWhole, NAMED_DAY } from "../../parser/dataview/literals.js";
import { MILLISECONDS_IN_DAY } from "../../parser/dates.js";
import { nowIn, startOfDay } from "../clock.js";
import type { Context } from "../context.js";
import { MILLISECONDS_IN as AVERAGE_MILLISECONDS_IN, carried, UNITS } from "../duration.js";
import { RowError } from "../notes.js";
import type { DateValue, DurationUnit, DurationValue } from "../value.js";

// Dataview's dates and durations are Luxon's, with its tokens and its month of 30 days.

/** A call of Luxon takes as long as this many steps. */
const LUXON_STEPS = 40;
const CAUSE = "on dates and durations";

function optionsIn({ reader, budget }: Context): { zone: string; locale: string } {
  budget.spend(LUXON_STEPS, CAUSE);
  return { zone: reader.layout.settings.timeZone ?? "system", locale: "en-US" };
}

/** To Dataview a day is its midnight. */
function dateAt(clock: number): DateValue {
  return { type: "date", clock, hasTime: clock % MILLISECONDS_IN_DAY !== 0 };
}

function toDateTime(date: DateValue, context: Context): DateTime {
  return DateTime.fromMillis(context.clock.momentOf(date), optionsIn(context));
}

function fromDateTime(time: DateTime): DateValue {
  if (!time.isValid || time.year < 0 || time.year > 9999) throw new RowError("a date is not on the calendar");
  return dateAt(time.toMillis() + time.offset * 60_000);
}

/** ISO 8601, from a month alone up to a time with an offset. */
export function readDate(text: string, { clock }: Context): DateValue | undefined {
  if (!isWhole(DATE, text)) return undefined;
  const whole =
    text.length === "2024-03".length ? `${text}-01` : text.replace(/(?<=T.*[+-])\d(?=$|:)/, "0$&");
  const date = clock.read(whole);
  return date && dateAt(date.clock);
}

const DAYS_FROM_TODAY = new Map(Object.entries({ yesterday: -1, today: 0, tomorrow: 1 }));
const PERIODS = { w: "week", m: "month", y: "year" } as const;

/** `now`, `today`, `sow` or `end-of-month`. */
export function namedDate(name: string, context: Context): DateValue | undefined {
  if (!isWhole(NAMED_DAY, name)) return undefined;
  const now = nowIn(context);
  if (name === "now") return now;
  const days = DAYS_FROM_TODAY.get(name);
  if (days !== undefined) return dateAt(startOfDay(now).clock + days * MILLISECONDS_IN_DAY);
  const period = PERIODS[name.replace(/.*of-|^[se]o/, "").charAt(0) as keyof typeof PERIODS];
  const time = toDateTime(now, context);
  return fromDateTime(name.startsWith("s") ? time.startOf(period) : time.endOf(period));
}

const LONGEST_FORMAT = 200;

export function parseDate(text: string, format: string, context: Context): DateValue {
  const options = optionsIn(context);
  if (format === "x" || format === "X") {
    const count = Number(/-?\d+/.exec(text)?.[0]);
    return fromDateTime(DateTime.fromMillis(format === "x" ? count : count * 1_000, options));
  }
  // Luxon makes a regular expression of the format, and tries every way to share digits among its short tokens.
  const tokens = format.match(/([a-z])\1*/gi) ?? [];
  if (tokens.length > 12 || Math.max(text.length, format.length) > LONGEST_FORMAT)
    throw new RowError("a date or its format is too long");
  context.budget.spend(LUXON_STEPS * tokens.length, CAUSE);
  try {
    return fromDateTime(DateTime.fromFormat(text, format, options));
  } catch {
    throw new RowError("a date does not have the format given", text);
  }
}

export function formatted(date: DateValue, format: string, context: Context): string {
  return toDateTime(date, context).toFormat(format);
}

const MILLISECONDS_IN = {
  ...AVERAGE_MILLISECONDS_IN,
  years: 365 * MILLISECONDS_IN_DAY,
  months: 30 * MILLISECONDS_IN_DAY,
};

interface Span extends DurationValue {
  /** Set if it comes from two dates, whose months have real lengths: how far apart they are, in milliseconds. */
  readonly exact?: number | undefined;
}

export function millisecondsOf({ units, exact }: Span): number {
  return (
    exact ?? sumBy(Object.entries(units), ([unit, count]) => count * MILLISECONDS_IN[unit as DurationUnit])
  );
}

/** Beside `dur(1 month)`, the time between two dates counts by its months, and beside anything else by its days. */
export function compareDurations(a: Span, b: Span): number {
  const isInMonths = [a, b].some(({ units, exact }) => exact === undefined && (units.months || units.years));
  const [left, right] = [a, b].map((span) =>
    millisecondsOf(isInMonths ? { ...span, exact: undefined } : span),
  );
  return Math.sign((left as number) - (right as number));
}

export function formattedDuration(duration: Span, format: string): string {
  // Luxon would take 4 weeks for a month.
  const units = /[yM]/.test(format.replace(/'[^']*'/g, ""))
    ? carried(duration, "days").units
    : { milliseconds: millisecondsOf(duration) };
  return Duration.fromObject(units, { locale: "en-US" }).toFormat(format);
}

/** Carries each unit over into the next larger one, but not weeks into months as Dataview does: 28 days are not 30. */
export function normalized(duration: Span): Span {
  return { ...carried(duration, "weeks"), exact: duration.exact };
}

export function scaled(duration: Span, scale: (count: number) => number): Span {
  if (!(Math.abs(scale(millisecondsOf(duration))) < Number.MAX_SAFE_INTEGER))
    throw new RowError("a duration is too long");
  const { units, exact } = duration;
  return normalized({
    type: "duration",
    units: mapValues(units, (count = 0) => scale(count)),
    exact: exact && scale(exact),
  });
}

export function added(a: Span, b: Span): Span {
  const units = Object.fromEntries(UNITS.map((unit) => [unit, (a.units[unit] ?? 0) + (b.units[unit] ?? 0)]));
  const exact = (a.exact ?? b.exact) === undefined ? undefined : millisecondsOf(a) + millisecondsOf(b);
  return normalized({ type: "duration", units, exact });
}

export function moved(date: DateValue, { units }: DurationValue, sign: 1 | -1, context: Context): DateValue {
  return fromDateTime(toDateTime(date, context).plus(mapValues(units, (count = 0) => sign * count)));
}

export function timeBetween(from: DateValue, to: DateValue, context: Context): Span {
  const names = UNITS.filter((unit) => unit !== "weeks");
  const units = toDateTime(to, context).diff(toDateTime(from, context), names).toObject();
  return normalized({ type: "duration", units: units as Span["units"], exact: to.clock - from.clock });
}

const DATE_PARTS = new Set(["year", "month", "day", "weekday", "hour", "minute", "second", "millisecond"]);

export function partOfDate({ clock }: DateValue, name: string): number | undefined {
  const time = DateTime.fromMillis(clock, { zone: "utc" });
  // Dataview's `weekyear` is the week of the year, and its `week` that of the month.
  if (name === "weekyear") return time.weekNumber;
  if (name === "week") return Math.floor(time.day / 7) + 1;
  return DATE_PARTS.has(name) ? time.get(name as keyof DateTime) : undefined;
}

/** All of a duration, in one unit. */
export function partOfDuration(duration: Span, name: string): number | undefined {
  const unit = name.replace(/s?$/, "s") as DurationUnit;
  if (!UNITS.includes(unit)) return undefined;
  if (unit !== "years" && unit !== "months") return millisecondsOf(duration) / MILLISECONDS_IN[unit];
  const { years = 0, months = 0, ...fixed } = duration.units;
  const rest = millisecondsOf({ type: "duration", units: fixed }) / MILLISECONDS_IN[unit];
  return (years * 12 + months) / (unit === "years" ? 12 : 1) + rest;
}
