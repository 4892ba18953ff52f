import { quote } from "../platform/text.js";
import type { Cell, Grid } from "./records.js";

/** `1,234` and `1.234` are each a thousand to some, and little over one to others. */
const TWO_READINGS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const COMMA_NUMBER = /^[+-]?(?:\d+|\d{1,3}(?:\.\d{3})+),\d+$|^[+-]?\d{1,3}(?:\.\d{3}){2,}$/;
const POINT_NUMBER = /^[+-]?(?:\d+|\d{1,3}(?:,\d{3})+)\.\d+$|^[+-]?\d{1,3}(?:,\d{3}){2,}$/;
const CURRENCY = /^\p{Sc}\s?|\s?(?:\p{Sc}|[A-Z]{3})$/u;

interface Column {
  commas: number;
  points: number;
  /** The first cell with two readings. */
  unclear?: string;
}

/**
 * Reads `1,234` and `1.234` as the clear numbers of their column are written, or else those of the file. Semicolons
 * are what a spreadsheet puts between cells where the comma is the decimal mark.
 */
export function settleDecimalMarks(grid: Grid, hasSemicolons: boolean): Grid {
  const columns = grid.headers.map((_, index) => surveyOf(grid, index));
  const lead = columns.reduce((sum, { commas, points }) => sum + commas - points, 0);
  const notes = [...grid.notes];
  const withComma = columns.flatMap(({ commas, points, unclear }, index) => {
    const evidence = commas - points || lead;
    if (evidence !== 0) return evidence > 0 && (unclear || commas > 0) ? [index] : [];
    if (!unclear || !hasSemicolons) return [];
    const name = quote(grid.headers[index] || `column ${index + 1}`);
    notes.push(`${quote(unclear)} in ${name} has two readings, and is taken to have decimals.`);
    return unclear.includes(",") ? [index] : [];
  });
  const rows = grid.rows.map((row) =>
    withComma.length > 0
      ? row.map((cell, index) => (withComma.includes(index) ? numberIn(cell) : cell))
      : row,
  );
  return { ...grid, rows, notes };
}

function surveyOf({ rows }: Grid, index: number): Column {
  const column: Column = { commas: 0, points: 0 };
  for (const row of rows) {
    const typed = row[index];
    if (typeof typed !== "string") continue;
    const cell = typed.replace(CURRENCY, "");
    if (TWO_READINGS.test(cell)) column.unclear ??= cell;
    // `2718,2930` is rather a list.
    else if (COMMA_NUMBER.test(cell)) column.commas += /\d{3},\d{3}/.test(cell) ? 0 : 1;
    else if (POINT_NUMBER.test(cell)) column.points++;
  }
  return column;
}

function numberIn(cell: Cell): Cell {
  if (typeof cell !== "string") return cell;
  const digits = cell.replace(CURRENCY, "");
  const number = Number(digits.replaceAll(".", "").replace(",", "."));
  // `192.168.100.200` stays as typed. Where it is a number, a query reads it as one.
  if (digits === cell)
    return (cell.includes(",") && COMMA_NUMBER.test(cell)) || TWO_READINGS.test(cell) ? number : cell;
  // With three decimals, it would have two readings again.
  return TWO_READINGS.test(digits) ? { typed: cell, reading: cell.replace(digits, number.toFixed(4)) } : cell;
}
