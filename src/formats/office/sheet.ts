import { checkCells, checkLength } from "../check-limits.js";
import type { Sheet } from "../document.js";
import { type Shown, shownDate, shownNumber } from "./number-formats.js";
import type { Part } from "./package.js";
import { child, type Element, findAll, isTrue } from "./xml.js";

/** What the sheets of a workbook share. */
export interface Workbook {
  readonly strings: readonly string[];
  /** By the index of a cell's style. */
  readonly formats: readonly string[];
  readonly is1904: boolean;
  cells: number;
  /** Formulas that the program which wrote the file did not compute. */
  uncomputed: number;
}

/** By row number, and then by column number. */
type Grid = Map<number, Map<number, Shown>>;

/** The sheet, and the text of each of its cells. */
export function readSheet(name: string, part: Part, workbook: Workbook): { sheet: Sheet; texts: string[][] } {
  const grid: Grid = new Map();
  let rowNumber = 0;
  let filled = 0;
  const take = (row: Element): void => {
    rowNumber = Number(row.attributes.r ?? rowNumber + 1);
    let column = 0;
    for (const cell of findAll(row, "c")) {
      column = cell.attributes.r ? placeOf(cell.attributes.r).column : column + 1;
      const shown = readCell(cell, workbook);
      if (!shown) continue;
      grid.set(rowNumber, (grid.get(rowNumber) ?? new Map()).set(column, shown));
      checkCells(workbook.cells + ++filled);
    }
  };
  const root = part.read({ name: "row", take });
  const used = new Set<number>();
  for (const row of grid.values()) for (const column of row.keys()) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  workbook.cells += columns.length * grid.size;
  checkCells(workbook.cells);
  for (const merged of findAll(root, "mergeCell")) fillDown(grid, merged.attributes.ref ?? "");
  const ordered = [...grid].sort(([a], [b]) => a - b);
  const texts = ordered.map(([, row]) => columns.map((column) => row.get(column)?.text ?? ""));
  checkLength(texts.flat());
  const rows = ordered.map(([number, row]) => ({
    number,
    cells: columns.map((column) => row.get(column)?.value ?? null),
  }));
  return { sheet: { name, columns: columns.map(columnLetters), rows }, texts };
}

/** A string with or without runs of formatting. Its phonetic guide is left out. */
export function richText(element: Element | undefined): string {
  const runs = findAll(element, "t", "rPh").filter(({ name }) => name === "t");
  return withoutEscapes(runs.map(({ text }) => text).join(""));
}

/** What XML cannot hold is written as `_x000D_`. */
export function withoutEscapes(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

function readCell(cell: Element, workbook: Workbook): Shown | undefined {
  const { t: type, s: style = 0 } = cell.attributes;
  const stored = child(cell, "v")?.text ?? "";
  if (type === "inlineStr") return shownText(richText(child(cell, "is")) || stored);
  if (stored.trim() === "") {
    if (child(cell, "f") && !(type === "str" && child(cell, "v"))) workbook.uncomputed++;
    return undefined;
  }
  if (type === "s") return shownText(workbook.strings[Number(stored)] ?? "");
  if (type === "b") return { value: isTrue(stored), text: isTrue(stored) ? "TRUE" : "FALSE" };
  if (type === "e") return { value: { error: stored }, text: stored };
  if (type === "d" && /^\d{4}-/.test(stored)) return shownDate(stored);
  if (type === "str" || !Number.isFinite(Number(stored))) return shownText(withoutEscapes(stored));
  return shownNumber(Number(stored), workbook.formats[Number(style)] ?? "General", workbook.is1904);
}

function shownText(typed: string): Shown | undefined {
  const text = typed.trim();
  return text === "" ? undefined : { value: text, text };
}

/** A cell that spans rows belongs to each of them. An amount is not repeated, as a sum would count it again. */
function fillDown(grid: Grid, range: string): void {
  const [first, last] = range.split(":").map(placeOf);
  const shown = first && grid.get(first.row)?.get(first.column);
  if (!first || !last || !shown || typeof shown.value === "number") return;
  const end = Math.min(last.row, first.row + grid.size);
  for (let row = first.row + 1; row <= end; row++) grid.get(row)?.set(first.column, shown);
}

function placeOf(reference: string): { row: number; column: number } {
  const [, letters = "", digits] = /([A-Z]+)\$?(\d*)/.exec(reference.toUpperCase()) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits), column };
}

function columnLetters(column: number): string {
  if (column < 1) return "";
  return columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}
