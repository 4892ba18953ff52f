import { memoize } from "es-toolkit";
import { format, getFormatInfo } from "numfmt";
import type { SheetCell } from "../document.js";

/** A cell's value, and its text in a table. */
export interface Shown {
  readonly value: SheetCell;
  readonly text: string;
}

/** The days between the two dates from which workbooks count. */
const DAYS_TO_1904 = 1_462;
/** The day after 9999-12-31. */
const END_OF_DATES = 2_958_466;

const typeOf = memoize((code: string): string => {
  try {
    return getFormatInfo(code).type;
  } catch {
    return "general";
  }
});

/** What matters of a format that a workbook gives only by number. From 27 on they are East Asian. */
export function builtInFormat(id: number): string {
  const isIn = (first: number, last: number): boolean => id >= first && id <= last;
  if (isIn(9, 10)) return "0%";
  if (isIn(18, 21) || isIn(32, 33) || isIn(45, 47)) return "h:mm";
  return isIn(14, 22) || isIn(27, 36) || isIn(50, 58) ? "yyyy-mm-dd" : "General";
}

/** Only its format tells that a number is a date. A number is shown in full, whatever its format rounds away. */
export function shownNumber(stored: number, code: string, is1904: boolean): Shown {
  // Spreadsheets keep 15 digits, and store noise after them.
  const value = Number.isInteger(stored) ? stored : Number(stored.toPrecision(15));
  const type = typeOf(code);
  if (type === "percent") return { value, text: `${Number((value * 100).toPrecision(15))}%` };
  const serial = value + (is1904 ? DAYS_TO_1904 : 0);
  if (!/^(?:date|time)/.test(type) || value < 0 || serial >= END_OF_DATES) {
    const isPadded = /^00+$/.test(code) && Number.isInteger(value);
    return { value, text: isPadded ? format(code, value) : String(value) };
  }
  if (type === "time" || (value < 1 && !is1904)) {
    const isSpan = /\[[hms]+\]/i.test(code);
    const time = format(isSpan ? "[hh]:mm:ss" : "hh:mm:ss", value);
    return { value: time, text: time };
  }
  return shownDate(format('yyyy-mm-dd"T"hh:mm:ss', serial));
}

export function shownDate(iso: string): Shown {
  const date = iso.slice(0, 19).replace("T00:00:00", "");
  return { value: { date }, text: date.replace("T", " ") };
}
