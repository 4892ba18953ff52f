import type momentLibrary from "moment";
import { MILLISECONDS_IN_DAY } from "../../parser/dates.js";
import type { Clock } from "../clock.js";
import { MILLISECONDS_IN, millisecondsOf, UNITS } from "../duration.js";
import type { DateValue, DurationUnit, DurationValue } from "../value.js";

let library: typeof momentLibrary | undefined;

/**
 * Obsidian's formats and its words for durations are Moment's. Dataview's are Luxon's, where the same tokens mean other
 * things (`DD` is `05` in one and `Mar 5, 2026` in the other), so neither library can stand in for the other.
 */
export async function loadMoment(): Promise<void> {
  library ??= (await import("moment")).default;
}

export function moment(): typeof momentLibrary {
  if (!library) throw new Error("Moment is not loaded.");
  return library;
}

const SHORT_UNITS = ["y", "M", "w", "d", "h", "m", "s", "ms"];
const ISO_DURATION =
  /^P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;
const LONGEST_DURATION = 100;

export function durationOf(countOf: (unit: DurationUnit, index: number) => number): DurationValue {
  const counts = UNITS.map((unit, index) => [unit, countOf(unit, index)]);
  return { type: "duration", units: Object.fromEntries(counts.filter(([, count]) => count !== 0)) };
}

/** Reads `1d`, `-2 weeks`, `1h 30m` or `P1DT2H`. `M` is months and `m` minutes. */
export function readDuration(typed: string): DurationValue | undefined {
  const text = typed.trim();
  if (text === "" || text.length > LONGEST_DURATION) return undefined;
  const iso = ISO_DURATION.exec(text);
  if (iso) return durationOf((_, index) => Number(iso[index + 1] ?? 0));

  const units: Partial<Record<DurationUnit, number>> = {};
  let read = 0;
  for (const [part, count, name = ""] of text.matchAll(/([+-]?\d+(?:\.\d+)?) ?([a-z]+)[, ]*/giy)) {
    const word = name.toLowerCase().replace(/s?$/, "s");
    const unit = UNITS[SHORT_UNITS.indexOf(name)] ?? UNITS.find((candidate) => candidate === word);
    if (!unit) return undefined;
    units[unit] = (units[unit] ?? 0) + Number(count);
    read += part.length;
  }
  return read === text.length ? { type: "duration", units } : undefined;
}

/** `duration.days` and the like: all of it, in one unit. */
export function lengthIn(unit: DurationUnit, duration: DurationValue): number {
  if (unit !== "years" && unit !== "months") return millisecondsOf(duration) / MILLISECONDS_IN[unit];
  const { years = 0, months = 0, ...fixed } = duration.units;
  const inMonths =
    years * 12 + months + millisecondsOf({ type: "duration", units: fixed }) / MILLISECONDS_IN.months;
  return unit === "years" ? inMonths / 12 : inMonths;
}

/** `a day`, `3 months`; with a direction, `in a day` or `3 months ago`. */
export function describeDuration(duration: DurationValue, withDirection = false): string {
  return moment().duration(millisecondsOf(duration)).locale("en").humanize(withDirection);
}

/** Months and days go by the calendar, and a month's last day stays within the month that it lands in. */
export function addDuration(date: DateValue, { units }: DurationValue, clock: Clock): DateValue | undefined {
  const { years = 0, months = 0, weeks = 0, days = 0, ...time } = units;
  const allMonths = years * 12 + months;
  const allDays =
    Math.round(((allMonths % 1) * MILLISECONDS_IN.months) / MILLISECONDS_IN_DAY) + weeks * 7 + days;
  const moved = new Date(date.clock);
  const dayOfMonth = moved.getUTCDate();
  moved.setUTCMonth(moved.getUTCMonth() + Math.trunc(allMonths));
  if (moved.getUTCDate() !== dayOfMonth) moved.setUTCDate(0);
  const onDay: DateValue = {
    type: "date",
    clock: moved.getTime() + Math.trunc(allDays) * MILLISECONDS_IN_DAY,
    hasTime: date.hasTime,
  };
  const rest = Math.round(millisecondsOf({ type: "duration", units: { ...time, days: allDays % 1 } }));
  if (!isOnCalendar(onDay.clock) || !isOnCalendar(onDay.clock + rest)) return undefined;
  return rest === 0 ? onDay : clock.dateAt(clock.momentOf(onDay) + rest);
}

function isOnCalendar(clock: number): boolean {
  const year = new Date(clock).getUTCFullYear();
  return year >= 0 && year <= 9999;
}

/** Two days are whole days apart, also across a change of the clocks. */
export function timeBetween(from: DateValue, to: DateValue, clock: Clock): DurationValue {
  const units =
    from.hasTime || to.hasTime
      ? { milliseconds: clock.momentOf(to) - clock.momentOf(from) }
      : { days: (to.clock - from.clock) / MILLISECONDS_IN_DAY };
  return { type: "duration", units };
}
