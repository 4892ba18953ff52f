import { addDays, type Day, MILLISECONDS_IN_DAY } from "../../parser/dates.js";

// The rules of Obsidian's Tasks plug-in, such as `every 2 weeks on Friday` or `every month on the last`.

const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");
const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const RULE = /^every (?:(\d{1,3}|other) )?(.+?)(?: on (.+))?$/;
const DAY_OF_MONTH =
  /^(?:the )?(?:(\d\d?)(?:st|nd|rd|th)|(first|second|third|fourth|fifth))? ?(last)? ?([a-z]+)?$/;
/** The 29th of February can be eight years away. */
const MAX_DAYS = 3_000;

type DateTest = (date: Date) => boolean;

/** The first day after `from` on which a task recurs. Nothing if the rule is not understood. */
export function nextOccurrence(rule: string, from: Day): Day | undefined {
  const [, count = "1", period = "", on] = RULE.exec(rule.toLowerCase()) ?? [];
  const interval = count === "other" ? 2 : Number(count);
  const unit = period.replace(/s$/, "");
  if (interval === 0) return undefined;
  if (on === undefined && (unit === "day" || unit === "week"))
    return addDays(from, interval * (unit === "week" ? 7 : 1));
  if (on === undefined && (unit === "month" || unit === "year"))
    return addMonths(from, interval * (unit === "year" ? 12 : 1));

  const tests = testsFor(unit, on, interval, new Date(from));
  if (!tests.every((test) => test !== undefined)) return undefined;
  for (let days = 1; days <= MAX_DAYS; days++) {
    const day = addDays(from, days);
    if (tests.every((test) => test(new Date(day)))) return day;
  }
  return undefined;
}

/** What a day must pass. A part of the rule that cannot be read has no test. */
function testsFor(
  unit: string,
  on: string | undefined,
  interval: number,
  start: Date,
): (DateTest | undefined)[] {
  const every =
    (numberOf: (date: Date) => number): DateTest =>
    (date) =>
      (numberOf(date) - numberOf(start)) % interval === 0;
  if (unit === "week") return [every(weekNumber), anyOf(on, weekdayTest)];
  if (unit === "month") return [every(monthNumber), anyOf(on, dayOfMonthTest)];
  // `every 2 Fridays` and the like have no agreed meaning.
  if (interval > 1) return [undefined];
  const months = anyOf(unit, monthTest);
  if (!months) return [on === undefined ? anyOf(unit, weekdayTest) : undefined];
  return [months, anyOf(on ?? `${start.getUTCDate()}th`, dayOfMonthTest)];
}

function anyOf(
  list: string | undefined,
  testFor: (name: string) => DateTest | undefined,
): DateTest | undefined {
  const tests = (list ?? "").split(/, ?(?:and )?| and /).map(testFor);
  return tests.every((test) => test !== undefined) ? (date) => tests.some((test) => test(date)) : undefined;
}

function weekdayTest(name: string): DateTest | undefined {
  if (name === "weekday") return (date) => weekdayOf(date) < 5;
  const index = indexOfName(WEEKDAYS, name);
  return index < 0 ? undefined : (date) => weekdayOf(date) === index;
}

function monthTest(name: string): DateTest | undefined {
  const index = indexOfName(MONTHS, name);
  return index < 0 ? undefined : (date) => date.getUTCMonth() === index;
}

/** `the 1st`, `the last`, `the 2nd Wednesday` or `the 2nd last Friday`. */
function dayOfMonthTest(name: string): DateTest | undefined {
  const [, digits, ordinal, last, word = "day"] = DAY_OF_MONTH.exec(name) ?? [];
  const weekday = indexOfName(WEEKDAYS, word);
  if (!(digits ?? ordinal ?? last) || (weekday < 0 && word !== "day")) return undefined;
  const wanted = digits ? Number(digits) : ORDINALS.indexOf(ordinal ?? "first") + 1;
  return (date) => {
    const day = last ? lastOfMonth(date, 0).getUTCDate() - date.getUTCDate() + 1 : date.getUTCDate();
    return weekday < 0 ? day === wanted : weekdayOf(date) === weekday && Math.ceil(day / 7) === wanted;
  };
}

/** A name may be cut short, as in `Tue`. */
function indexOfName(names: readonly string[], name: string): number {
  return name.length < 3 ? -1 : names.findIndex((full) => `${full}s`.startsWith(name));
}

/** A day that the month lacks becomes its last. */
function addMonths(from: Day, months: number): Day {
  const start = new Date(from);
  const end = lastOfMonth(start, months);
  end.setUTCDate(Math.min(start.getUTCDate(), end.getUTCDate()));
  return addDays(from, (end.getTime() - start.getTime()) / MILLISECONDS_IN_DAY);
}

function lastOfMonth(date: Date, monthsLater: number): Date {
  return new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsLater + 1, 0));
}

/** Monday is 0. */
function weekdayOf(date: Date): number {
  return (date.getUTCDay() + 6) % 7;
}

function weekNumber(date: Date): number {
  return Math.floor((date.getTime() / MILLISECONDS_IN_DAY - weekdayOf(date)) / 7);
}

function monthNumber(date: Date): number {
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}
