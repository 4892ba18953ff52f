import type { LiteralType } from "../expression.js";
import { matchAt } from "../span.js";

// How Dataview's values are written, in a query and in a field.

export interface Literal {
  readonly type: LiteralType;
  /** A text's has no quotes or escapes. Any other is as typed. */
  readonly text: string;
}

const UNITS = {
  years: "years?|yrs?",
  months: "months?|mos?",
  weeks: "weeks?|wks?|w",
  days: "days?|d",
  hours: "hours?|hrs?|h",
  minutes: "minutes?|mins?|m",
  seconds: "seconds?|secs?|s",
} as const;

type Unit = keyof typeof UNITS;

const UNIT_GROUPS = Object.values(UNITS).map((spellings) => `(${spellings})`);
const COUNT_OF_A_UNIT = String.raw`(-?\d{1,15}(?:\.\d{1,15})?) {0,9}(?:${UNIT_GROUPS.join("|")})(?!\p{L})`;
const COUNTS = new RegExp(COUNT_OF_A_UNIT, "gu");

/** Letters, digits, emoji, `_` and `-`, as the inside of a character class. */
export const NAME_CHARACTERS = String.raw`\p{L}\p{M}\p{N}\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}\u200d_-`;
export const OTHER_CHARACTERS = new RegExp(`[^${NAME_CHARACTERS}]+`, "gu");

export const NUMBER = /-?\d+(?:\.\d+)?/y;
export const TEXT = /"(?:[^"\\]|\\.)*"/sy;
export const LINK = /!?\[\[[^[\]\n]*\]\]/y;
export const TAG = new RegExp(`#[/${NAME_CHARACTERS}]+`, "uy");
export const DATE =
  /\d{4}-\d\d(?:-\d\d(?:T\d\d(?::\d\d(?::\d\d(?:\.\d+)?)?)?(?:Z|[+-]\d\d?(?::?\d\d)?)?)?)?/y;
export const NAMED_DAY = /now|today|tomorrow|yesterday|[se]o[wmy]|(?:start|end)-of-(?:week|month|year)/y;
export const DURATION = new RegExp(`${COUNT_OF_A_UNIT}(?:[, ]{0,9}${COUNT_OF_A_UNIT}){0,20}`, "uy");

export function isWhole(pattern: RegExp, text: string): boolean {
  return text !== "" && matchAt(pattern, text) === text;
}

/** Any other backslash stays, so that a regular expression is written as it is in JavaScript. */
export function unquoted(typed: string): string {
  return typed.slice(1, -1).replace(/\\(["\\])/g, "$1");
}

export function unitsOf(duration: string): Partial<Record<Unit, number>> {
  const names = Object.keys(UNITS) as Unit[];
  const units: Partial<Record<Unit, number>> = {};
  for (const [, count, ...spellings] of duration.matchAll(COUNTS)) {
    const unit = names[spellings.findIndex(Boolean)] as Unit;
    units[unit] = (units[unit] ?? 0) + Number(count);
  }
  return units;
}

const IN_A_FIELD: readonly (readonly [LiteralType, RegExp])[] = [
  ["date", DATE],
  ["duration", DURATION],
  ["text", TEXT],
  ["text", TAG],
  ["link", LINK],
  ["boolean", /[tT]rue|[fF]alse/y],
  ["number", NUMBER],
  ["missing", /null/y],
];

/** The values of an inline field, with commas between them. Nothing if it is just text. */
export function literalsIn(value: string): Literal[] | undefined {
  const literals: Literal[] = [];
  let index = 0;
  do {
    const found = IN_A_FIELD.find(([, pattern]) => matchAt(pattern, value, index));
    if (!found) return undefined;
    const [type, pattern] = found;
    const typed = matchAt(pattern, value, index);
    literals.push({ type, text: pattern === TEXT ? unquoted(typed) : typed });
    index += typed.length;
    const comma = matchAt(/\s*,\s*(?=\S)/y, value, index);
    if (!comma && index < value.length) return undefined;
    index += comma.length;
  } while (index < value.length);
  return literals;
}
