import { type Day, dayOf, MILLISECONDS_IN_DAY } from "../parser/dates.js";
import { offsetsOf, readOffset } from "../platform/calendar.js";
import type { Context } from "./context.js";
import type { DateValue } from "./value.js";

const TIME =
  /^[\d/-]+[T ](\d\d?)(?::(\d\d)(?::(\d\d(?:\.\d+)?))?)? ?(am|pm)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;

/** Converts between moments and what the clocks of one time zone show. */
export interface Clock {
  dateAt(moment: number): DateValue;
  momentOf(date: DateValue): number;
  /** Reads a day or a timestamp. One with an offset is moved to this time zone. */
  read(text: string): DateValue | undefined;
}

export function dateOfDay(day: Day): DateValue {
  return { type: "date", clock: Date.parse(day), hasTime: false };
}

export function startOfDay({ clock }: DateValue): DateValue {
  return {
    type: "date",
    clock: Math.floor(clock / MILLISECONDS_IN_DAY) * MILLISECONDS_IN_DAY,
    hasTime: false,
  };
}

/** The time zone is by default the machine's. */
export function clockOf(timeZone: string | undefined): Clock {
  const offsetAt = offsetsOf(timeZone);
  const dateAt = (moment: number): DateValue => ({
    type: "date",
    clock: moment + offsetAt(moment),
    hasTime: true,
    moment,
  });
  return {
    dateAt,
    momentOf: ({ clock, moment }) => moment ?? clock - offsetAt(clock - offsetAt(clock)),
    read(typed) {
      const day = dayOf(typed);
      if (!day) return undefined;
      const [, hour, minute = 0, second = 0, half, zone] = (typed.length > 10 && TIME.exec(typed)) || [];
      if (hour === undefined) return { type: "date", clock: Date.parse(day), hasTime: false, typed };
      if (Number(hour) > 24 || Number(minute) > 59 || Number(second) >= 61) return undefined;
      const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
      const clock =
        Date.parse(day) + Math.round(((hours * 60 + Number(minute)) * 60 + Number(second)) * 1_000);
      if (!zone) return { type: "date", clock, hasTime: true, typed };
      return { ...dateAt(clock - readOffset(zone)), typed };
    },
  };
}

/** The time of day on the reader's day, which a test of a tool can fix. It stands still for a call. */
export function nowIn({ reader, clock }: Context): DateValue {
  const timeOfDay = clock.dateAt(reader.now).clock % MILLISECONDS_IN_DAY;
  return { type: "date", clock: Date.parse(reader.today) + timeOfDay, hasTime: true };
}

/** Below 0 if `a` is earlier. A clock shows one hour twice when summer time ends, and the moments tell those apart. */
export function compareDates(a: DateValue, b: DateValue): number {
  return a.moment !== undefined && b.moment !== undefined ? a.moment - b.moment : a.clock - b.clock;
}
