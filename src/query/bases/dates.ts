import type { Table } from "../builtin.js";
import { nowIn, startOfDay } from "../clock.js";
import type { Context } from "../context.js";
import { costing, perCharacter } from "../cost.js";
import type { DateValue } from "../value.js";
import { define } from "./define.js";
import { describeDuration, moment, timeBetween } from "./durations.js";

export const DATE_FIELDS: Readonly<Record<string, (date: DateValue, context: Context) => number>> = {
  year: ({ clock }) => new Date(clock).getUTCFullYear(),
  month: ({ clock }) => new Date(clock).getUTCMonth() + 1,
  day: ({ clock }) => new Date(clock).getUTCDate(),
  hour: ({ clock }) => new Date(clock).getUTCHours(),
  minute: ({ clock }) => new Date(clock).getUTCMinutes(),
  second: ({ clock }) => new Date(clock).getUTCSeconds(),
  millisecond: ({ clock }) => new Date(clock).getUTCMilliseconds(),
  timestamp: (date, { clock }) => clock.momentOf(date),
};

/** Text in brackets, an escaped letter, or one of Moment's tokens. */
const FORMAT_PART = /\[([^[]*)\]|\\(.)|LTS?|[MDdQwWy]o|DDDo|([A-Za-z])\3{0,8}/g;

/** Moment keeps every format that it is given for ever, so it gets one token at a time. */
function formatted(date: DateValue, format: string, { clock }: Context): string {
  const local = moment().utc(date.clock);
  const zoned = (): typeof local => {
    const minutes = (date.clock - clock.momentOf(date)) / 60_000;
    // Moment takes a small offset for hours.
    return local.clone().utcOffset(Math.abs(minutes) < 16 ? minutes / 60 : minutes, true);
  };
  return (format || "YYYY-MM-DDTHH:mm:ssZ").replace(
    FORMAT_PART,
    (token, bracketed?: string, escaped?: string) =>
      bracketed ?? escaped ?? (/^[XxZz]/.test(token) ? zoned() : local).format(token),
  );
}

export const dateMethods: Table = {
  date: define(["date"], "without its time", startOfDay),
  time: define(["date"], "its time as text, 23:59:59", ({ clock }) =>
    new Date(clock).toISOString().slice(-13, -5),
  ),
  format: costing(
    perCharacter(5),
    define(
      ["date", "text"],
      'text in a Moment.js format, such as "YYYY-MM" or "dddd"',
      (date, format, { context }) => formatted(date, format, context),
    ),
  ),
  relative: costing(
    () => 30,
    define(["date"], 'text such as "3 days ago"', (date, { context }) =>
      describeDuration(timeBetween(nowIn(context), date, context.clock), true),
    ),
  ),
};
