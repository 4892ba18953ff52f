import { DateTime, Duration } from "luxon";
import { DATE, isWhole, NAMED_DAY } from "../../parser/dataview/literals.js";
import { MILLISECONDS_IN_DAY } from "../../parser/dates.js";
import type { Context } from "../context.js";
import { RowError } from "../notes.js";
import { nowIn } from "../times.js";
import type { DateValue, DurationUnit, DurationValue } from "../value.js";

// Dataview's dates and durations are Luxon's, with its tokens and its casual month of 30 days or 4 weeks.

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

export function startOfDay({ clock }: DateValue): DateValue {
  return dateAt(Math.floor(clock / MILLISECONDS_IN_DAY) * MILLISECONDS_IN_DAY);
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

const MILLISECONDS_IN: Readonly<Record<DurationUnit, number>> = {
  years: 365 * MILLISECONDS_IN_DAY,
  months: 30 * MILLISECONDS_IN_DAY,
  weeks: 7 * MILLISECONDS_IN_DAY,
  days: MILLISECONDS_IN_DAY,
  hours: 3_600_000,
  minutes: 60_000,
  seconds: 1_000,
  milliseconds: 1,
};

export function millisecondsOf({ units }: DurationValue): number {
  return Object.entries(units).reduce(
    (sum, [unit, count]) => sum + count * MILLISECONDS_IN[unit as DurationUnit],
    0,
  );
}

export function toDuration({ units }: DurationValue, { budget }: Context): Duration {
  budget.spend(LUXON_STEPS, CAUSE);
  return Duration.fromObject(units, { locale: "en-US" });
}

/** Carries each unit over into the next larger one. */
export function normalized(duration: Duration): DurationValue {
  const units = Object.entries(duration.shiftToAll().normalize().toObject());
  return { type: "duration", units: Object.fromEntries(units.filter(([, count]) => count !== 0)) };
}

export function scaled(
  duration: DurationValue,
  scale: (count: number) => number,
  context: Context,
): DurationValue {
  if (!(Math.abs(scale(millisecondsOf(duration))) < Number.MAX_SAFE_INTEGER))
    throw new RowError("a duration is too long");
  return normalized(toDuration(duration, context).mapUnits(scale));
}

export function moved(date: DateValue, by: Duration, context: Context): DateValue {
  return fromDateTime(toDateTime(date, context).plus(by));
}

interface Difference extends DurationValue {
  /** How far apart the two dates are on the clock, in milliseconds. */
  readonly exact?: number;
}

export function timeBetween(from: DateValue, to: DateValue, context: Context): Difference {
  const units = Object.keys(MILLISECONDS_IN).filter((unit) => unit !== "weeks") as DurationUnit[];
  return {
    ...normalized(toDateTime(to, context).diff(toDateTime(from, context), units)),
    exact: to.clock - from.clock,
  };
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
export function partOfDuration(duration: Difference, name: string, context: Context): number | undefined {
  const unit = name.replace(/s?$/, "s") as DurationUnit;
  if (!Object.hasOwn(MILLISECONDS_IN, unit)) return undefined;
  const length = toDuration(duration, context).as(unit);
  const error = Math.abs(length * MILLISECONDS_IN[unit] - (duration.exact ?? Number.NaN));
  if (unit !== "years" && unit !== "months" && error >= MILLISECONDS_IN_DAY)
    context.notes.add(
      `As in Dataview, the ${unit} between two dates go by rounded months, and some here are a day or more off.`,
    );
  return length;
}
