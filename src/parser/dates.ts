/** A calendar day, `2026-03-01`. Days compare as text and have no time zone. */
export type Day = string;

export const MILLISECONDS_IN_DAY = 86_400_000;
const LAST_DAY = Date.parse("9999-12-31");
const FIRST_DAY = Date.parse("0000-01-01");

/** The day that a date or a timestamp names, as typed. */
export function dayOf(text: string): Day | undefined {
  const match = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:$|[T ]\d)/.exec(text);
  if (!match) return undefined;
  const [, year, month = "", date = ""] = match;
  const day = `${year}-${month.padStart(2, "0")}-${date.padStart(2, "0")}`;
  // A day past the end of its month rolls over, and so comes back with another number.
  return new Date(day).getUTCDate() === Number(date) ? day : undefined;
}

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const MONTH_FIRST = /^(?<month>[a-z]{3,9})\.? (?<date>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/i;
const DATE_FIRST = /^(?<date>\d\d?)(?:st|nd|rd|th)?[ -](?<month>[a-z]{3,9})\.?,?[ -](?<year>\d{4})$/i;

/** The day of `March 3, 2027`, `3 Mar 2027` or `03.03.2027`. With slashes, either the day or the month may be first. */
export function spelledDayOf(text: string): Day | undefined {
  if (/^\d\d\.\d\d\.\d{4}$/.test(text)) return dayOf(text.split(".").reverse().join("-"));
  const { year, month, date } = (MONTH_FIRST.exec(text) ?? DATE_FIRST.exec(text))?.groups ?? {};
  if (!month) return undefined;
  return dayOf(`${year}-${MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1}-${date}`);
}

export function addDays(day: Day, days: number): Day {
  const time = Date.parse(day) + days * MILLISECONDS_IN_DAY;
  return new Date(Math.min(Math.max(time, FIRST_DAY), LAST_DAY)).toISOString().slice(0, 10);
}

export function daysIn(unit: string | undefined): number {
  return unit?.toLowerCase() === "w" ? 7 : 1;
}

/** Reads `2026-03-01`, `today`, `today-7d` or `today+2w`. */
export function resolveDay(text: string, today: Day): Day | undefined {
  const relative = /^today(?: ?([+-]) ?(\d{1,7})([dw]))?$/i.exec(text);
  if (!relative) return dayOf(text);
  const [, sign = "+", count = "0", unit] = relative;
  return addDays(today, Number(sign + count) * daysIn(unit));
}

/** Reads the start of a window: a day, a number of days back, `7d` or `2w`. */
export function resolveSince(text: string, today: Day): Day | undefined {
  const back = /^(\d{1,7}) ?([dw])?$/i.exec(text);
  return back ? addDays(today, -Number(back[1]) * daysIn(back[2])) : resolveDay(text, today);
}

/** Stands in for today where only the form of a date is being checked. */
export const ANY_DAY: Day = "2000-01-01";
