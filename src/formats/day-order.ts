import type { Cell, Grid } from "./records.js";

/** `15/01/2026`, `1/15/2026 2:30 PM` and `15.01.2026`, as a spreadsheet saves them. */
const LOCAL_DATE = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?:,? (\d\d?)(:\d\d(?::\d\d)?)(?:\s?([AP])M)?)?$/i;
/** A column is looked at only if it has such a date among so many rows. */
const SAMPLE_ROWS = 200;

/** Reads the dates of each column in which one of them shows whether the day or the month comes first. */
export function settleDayOrder(grid: Grid): Grid {
  const sample = grid.rows.slice(0, SAMPLE_ROWS);
  const orders = grid.headers.map((_, column) =>
    sample.some((row) => partsOf(row[column])) ? isDayFirst(grid, column) : undefined,
  );
  if (orders.every((order) => order === undefined)) return grid;
  return { ...grid, rows: grid.rows.map((row) => row.map((cell, column) => dateIn(cell, orders[column]))) };
}

function partsOf(cell: Cell | undefined): RegExpExecArray | null {
  return typeof cell === "string" ? LOCAL_DATE.exec(cell) : null;
}

/** Nothing if no date shows it, or if they disagree. With dots, the day is first everywhere. */
function isDayFirst({ rows }: Grid, column: number): boolean | undefined {
  const shown = new Set<boolean>();
  for (const row of rows) {
    const [, first, mark, second] = partsOf(row[column]) ?? [];
    if (Number(second) > 12) shown.add(false);
    else if (Number(first) > 12 || mark === ".") shown.add(true);
  }
  return shown.size === 1 ? shown.has(true) : undefined;
}

function dateIn(cell: Cell, dayIsFirst: boolean | undefined): Cell {
  const parts = dayIsFirst === undefined ? null : partsOf(cell);
  if (!parts) return cell;
  const [typed, first = "", , second = "", year, hour, minutes, half] = parts;
  const [day, month] = (dayIsFirst ? [first, second] : [second, first]).map((part) => part.padStart(2, "0"));
  const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === "P" ? 12 : 0) : hour;
  const time = hour ? `T${String(hours).padStart(2, "0")}${minutes}` : "";
  return { typed, reading: `${year}-${month}-${day}${time}` };
}
