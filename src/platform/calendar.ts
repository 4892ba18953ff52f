import { memoize } from "es-toolkit";

/** Every time zone's offset changes on a quarter of an hour. */
const QUARTER_HOUR = 900_000;

/** Making one takes longer than most calls do. */
const formatterOf = memoize(
  (timeZone: string) => new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }),
);

/** Gives how many milliseconds a time zone, by default the machine's, is ahead of UTC at a moment. */
export function offsetsOf(timeZone: string | undefined): (moment: number) => number {
  if (timeZone === undefined) return (moment) => -new Date(moment).getTimezoneOffset() * 60_000;
  const { format } = formatterOf(timeZone);
  const offsetOfQuarter = memoize((quarter: number) => readOffset(format(quarter * QUARTER_HOUR)));
  return (moment) => offsetOfQuarter(Math.floor(moment / QUARTER_HOUR));
}

/** The milliseconds in a text's `+02:00`, `-0800` or `+09`. Without one, as in `Z`, there are none. */
export function readOffset(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(text) ?? [];
  return (Number(hours) * 60 + Number(minutes)) * (sign === "-" ? -60_000 : 60_000);
}

/** Gives the day, as YYYY-MM-DD, of a moment in a time zone. */
export function calendarOf(timeZone: string | undefined): (moment: number) => string {
  const offsetAt = offsetsOf(timeZone);
  return (moment) => new Date(moment + offsetAt(moment)).toISOString().slice(0, 10);
}
