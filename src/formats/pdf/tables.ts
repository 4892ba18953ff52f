import type { Line, Phrase } from "./lines.js";

const MIN_ROWS = 3;
const MAX_COLUMNS = 50;
/** In font sizes. */
const ROW_GAP = 3;
/** A bullet in a font of symbols, or the letter of a list item. */
const MARKER = /^(?:[a-z]|\(?(?:\w|[ivx]+)[.)])$/;

/**
 * The rows of a table that starts at this line: each phrase of the lines below stands under one of its own.
 * Anything less regular is left as lines of text, as a value under the wrong header would mislead.
 */
export function tableAt(lines: readonly Line[], start: number): string[][] | undefined {
  const header = lines[start]?.phrases ?? [];
  if (header.length < 2 || header.length > MAX_COLUMNS) return undefined;
  // A row of figures, or one below another row, is from the middle of a table.
  if (!header.every(({ text }) => /\p{L}/u.test(text)) || MARKER.test(header[0]?.text ?? ""))
    return undefined;
  if (isNextTo(lines[start - 1], lines[start]) && lines[start - 1]?.phrases[1]) return undefined;
  const rows = [header.map(({ text }) => text)];
  for (let at = start + 1; ; at++) {
    const row = isNextTo(lines[at - 1], lines[at]) && rowUnder(header, lines[at]?.phrases ?? []);
    if (!row) return rows.length >= MIN_ROWS ? rows : undefined;
    rows.push(row);
  }
}

function isNextTo(above: Line | undefined, line: Line | undefined): boolean {
  return above !== undefined && line !== undefined && Math.abs(above.y - line.y) <= line.size * ROW_GAP;
}

function rowUnder(header: readonly Phrase[], phrases: readonly Phrase[]): string[] | undefined {
  if (phrases.length < 2) return undefined;
  const row = header.map(() => "");
  for (const { text, left, right } of phrases) {
    const overlaps = (column: Phrase): boolean => column.left < right && left < column.right;
    const column = header.findIndex(overlaps);
    if (row[column] !== "" || header.findLastIndex(overlaps) !== column) return undefined;
    row[column] = text;
  }
  return row;
}
