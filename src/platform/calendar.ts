import { memoize } from "es-toolkit";

/** Every time zone's midnight falls on a quarter of an hour. */
const QUARTER_HOUR = 900_000;

/** Gives the day, as YYYY-MM-DD, of a moment in a time zone, by default the machine's. */
export const calendarOf = memoize((timeZone: string | undefined): ((time: number) => string) => {
  if (timeZone === undefined) {
    return (time) => new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  }
  // Swedish dates are written as ISO 8601 has them.
  const { format } = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short" });
  const dayOfQuarter = memoize((quarter: number) => format(quarter * QUARTER_HOUR));
  return (time) => dayOfQuarter(Math.floor(time / QUARTER_HOUR));
});
