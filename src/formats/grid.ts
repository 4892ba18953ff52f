import { amountOf } from "../parser/amount.js";
import { endsWithTotal, totalsAmong } from "../parser/totals.js";
import { formatNumber, quote } from "../platform/text.js";
import { type Sheet, type SheetCell, Unreadable, unread } from "./document.js";
import type { Cells, Grid } from "./records.js";

/** The header is looked for among so many rows, and the table's width is taken from ten times as many. */
const TOP_ROWS = 20;
const DATE = /^(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{2,4})(?:[T ]\d|$)/;

/** A sign, a factor such as `[1000]`, or a common measure, perhaps for each of something: `km/h`. */
const UNIT =
  /^(?:[([]10+[)\]]|[%‰°]\w?|(?:[µμmckMG]?(?:[gmslLtWVJB]|Wh|Hz|Pa)[²³23]?|h|hrs|min|sec|hours|days|pcs|lbs?|oz|ft|mi|mph|ppm)(?:\/\S+)?)$/u;

export function gridOfSheet({ name, rows }: Sheet): Grid {
  const lines = rows.map(({ number }) => number);
  const cells = rows.map((row) => row.cells);
  return { ...gridOf(cells, lines, "row"), sheet: name };
}

/** Finds the table among rows that are not empty. */
export function gridOf(all: readonly Cells[], numbers: readonly number[], unit: "line" | "row"): Grid {
  const top = headerAmong(all, numbers);
  const header = all[top] ?? [];
  const place = (index: number): string => `${unit} ${formatNumber(numbers.at(index) ?? 1)}`;
  const value = valueIn(header, all.slice(top + 1, top + TOP_ROWS));
  if (value !== undefined) {
    const reason = `has no clear header: ${place(top)} holds ${quote(value)}, which looks like a value. Put the columns' names above the first row`;
    throw new Unreadable(unread("damaged", reason));
  }
  const [body, bodyLines] = [all.slice(top + 1), numbers.slice(top + 1)];
  const totals = totalsAmong(body, textOf);
  const end = endOf(body, totals);
  // Joined exports and printed reports repeat it.
  const isHeader = (row: Cells): boolean =>
    header.length > 1 && header.every((cell, column) => cell === row[column]);
  const hasUnits = isUnits(body[0] ?? [], body.slice(1, TOP_ROWS));
  const start = hasUnits ? 1 : 0;
  const kept = body.map(
    (row, index) => index >= start && index < end && !totals.has(index) && !isHeader(row),
  );
  const rows = body.filter((_, index) => kept[index]);
  const lines = bodyLines.filter((_, index) => kept[index]);
  const places = [...totals].slice(0, 5).map((index) => place(top + 1 + index));
  const more = totals.size > places.length ? ` and ${formatNumber(totals.size - places.length)} more` : "";
  const width = rows.reduce((most, row) => Math.max(most, extentOf(row)), extentOf(header));
  const long = body.findIndex((row) => extentOf(row) > header.length);
  const second = secondHeaderIn(rows, lines);
  const notes = [
    all.slice(0, top).some((row) => filledIn(row) > 1) && `The header is taken to be ${place(top)}.`,
    hasUnits && `The units in ${place(top + 1)} are left out.`,
    long >= 0 && `There are more cells than headers, first in ${place(top + 1 + long)}.`,
    second !== undefined &&
      `Another table may start in ${unit} ${formatNumber(second)}, and is read under the headers of the first. \`where: line < ${second}\` leaves it out.`,
    totals.size > 0 && `The totals in ${places.join(", ")}${more} are left out.`,
    end < body.length && `The remarks from ${place(top + 1 + end)} on are left out.`,
    !totals.has(body.length - 1) &&
      endsWithTotal(body, textOf) &&
      `The total in ${place(-1)} is not the sum of those above it, and so counts as a row.`,
  ];
  return {
    kind: "grid",
    headers: Array.from({ length: width }, (_, column) => textOf(header[column])),
    rows,
    lines,
    notes: notes.filter((note) => note !== false),
  };
}

function textOf(cell: SheetCell | undefined): string {
  if (typeof cell !== "object") return String(cell ?? "").trim();
  return cell === null ? "" : "date" in cell ? cell.date : cell.error;
}

function isFilled(cell: SheetCell | undefined): boolean {
  return (cell ?? "") !== "";
}

function filledIn(row: Cells): number {
  return row.filter(isFilled).length;
}

function extentOf(row: Cells): number {
  return isFilled(row.at(-1)) ? row.length : row.findLastIndex(isFilled) + 1;
}

/** The index of the first row that is no title, no detail of an export and no row of group names. */
export function headerAmong(rows: readonly Cells[], numbers: readonly number[]): number {
  const counts = rows.slice(0, 10 * TOP_ROWS).map(filledIn);
  const usual = counts.toSorted((a, b) => a - b)[Math.floor(counts.length * 0.75)] ?? 0;
  const top = rows.slice(0, TOP_ROWS);
  const isNames = (index: number): boolean =>
    valueIn(top[index] ?? [], top.slice(index + 1)) === undefined &&
    top.slice(index + 1).some((row) => row.some((cell) => shapeOf(cell) !== "text"));
  const afterGap = top.findIndex(
    (_, index) =>
      (numbers[index] ?? 0) > (numbers[index - 1] ?? Number.NaN) + 1 && (counts[index] ?? 0) >= usual,
  );
  const isPreamble = (row: Cells, index: number): boolean => {
    // The column of row labels often has no name.
    const count = filledIn(row) + (isFilled(row[0]) || !isFilled(row[1]) ? 0 : 1);
    const next = top[index + 1] ?? [];
    const precedesNames = next.every((cell) => shapeOf(cell) === "text") && isNames(index + 1);
    // A comment's commas make cells of it too.
    if (textOf(row[0]).startsWith("# ") && precedesNames) return true;
    if (count >= usual) return false;
    if (2 * count <= usual) return true;
    if (afterGap > index && counts.slice(index, afterGap).every((each) => each < usual)) return true;
    return filledIn(next) >= usual && precedesNames;
  };
  const found = top.findIndex((row, index) => !isPreamble(row, index));
  return Math.max(found, 0);
}

function shapeOf(cell: SheetCell | undefined): "text" | "year" | "number" | "date" {
  const text = textOf(cell);
  if (/^(?:19|20)\d\d$/.test(text)) return "year";
  if (DATE.test(text)) return "date";
  return amountOf(text) ? "number" : "text";
}

/** A cell that is like those below it, and so is no name. Years, dates and 1, 2, 3 may head columns of figures. */
function valueIn(row: Cells, below: readonly Cells[]): string | undefined {
  const suspects = row.flatMap((cell, column) => {
    const shape = shapeOf(cell);
    const shapes = below.filter((other) => isFilled(other[column])).map((other) => shapeOf(other[column]));
    const isAlike = 2 * shapes.filter((other) => other === shape).length > shapes.length;
    return shape !== "text" && isAlike ? [textOf(cell)] : [];
  });
  const isCounting = suspects.length > 2 && suspects.every((text, index) => text === String(index + 1));
  return isCounting ? undefined : suspects[0];
}

/** Whether a row has a unit, and has words only where figures stand below. A record would have a name or a figure. */
function isUnits(row: Cells, below: readonly Cells[]): boolean {
  const texts = row.map((cell, column) =>
    column === 0 ? textOf(cell).replace(/^units?:?$/i, "") : textOf(cell),
  );
  const headsFigures = (text: string, column: number): boolean => {
    const cells = below.map((other) => other[column]).filter(isFilled);
    return (
      shapeOf(text) === "text" && 2 * cells.filter((cell) => shapeOf(cell) !== "text").length > cells.length
    );
  };
  return (
    // A first cell alone may name a record whose figures are missing, as the size `L` does.
    texts.slice(1).some(isUnit) &&
    texts.every((text, column) => text === "" || text === "-" || headsFigures(text, column))
  );
}

function isUnit(text: string): boolean {
  const bare = text.replace(/^[([](.+)[)\]]$/, "$1");
  return UNIT.test(text) || UNIT.test(bare) || amountOf(`1 ${bare}`)?.currency !== undefined;
}

/** The number of the first row that follows a gap, has only words, and has figures below them. */
function secondHeaderIn(rows: readonly Cells[], numbers: readonly number[]): number | undefined {
  return numbers.find((number, index) => {
    if (index === 0 || number === (numbers[index - 1] ?? 0) + 1) return false;
    const [row = [], next = []] = rows.slice(index, index + 2);
    const heads = (cell: SheetCell, column: number): boolean =>
      isFilled(cell) && shapeOf(next[column]) !== "text";
    return filledIn(row) > 1 && row.every((cell) => shapeOf(cell) === "text") && row.some(heads);
  });
}

/** Where the table ends. Lone cells below its last total are remarks, such as a source. */
function endOf(rows: readonly Cells[], totals: ReadonlySet<number>): number {
  const last = rows.findLastIndex((row) => filledIn(row) > 1);
  return totals.has(last) ? last + 1 : rows.length;
}
