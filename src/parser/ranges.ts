import { cleanText, composed } from "../platform/text.js";
import { byPosition, type Position, type Range } from "./diagnostic.js";

/** Indexes in a string, from `start` up to but not including `end`. */
export interface Offsets {
  readonly start: number;
  readonly end: number;
}

/** From `line` to `lastLine`, both included. */
export interface LineRange {
  readonly line: number;
  readonly lastLine: number;
}

interface Stored {
  /** A page's text as it is in its file, less any byte-order mark. */
  readonly stored: string;
}

/** A character with whatever NFC can join to it: accents, and the vowels and finals of Hangul. */
const COMPOSABLE = /.[\p{M}\u1160-\u11ff]*/gsu;

/**
 * Parsers read clean text, and ranges are in the stored text. The two have the same lines, and the same
 * columns up to the first decomposed accent in a line.
 */
export class Locator {
  readonly #lineStarts: readonly number[];
  /** Empty if no column differs. */
  readonly #storedLines: readonly string[];
  readonly #columnsByLine = new Map<number, number[]>();

  constructor(text: string, stored: string) {
    this.#lineStarts = lineStartsOf(text);
    const mayDiffer = stored !== text && (stored.startsWith("\uFEFF") || composed(stored) !== stored);
    this.#storedLines = mayDiffer ? stored.split(/\r\n?|\n/) : [];
  }

  lineAt(offset: number): number {
    return countWhile(this.#lineStarts, (start) => start <= offset);
  }

  /** The stored range of the clean text between two offsets. */
  range(start: number, end: number): Range {
    const line = this.lineAt(start);
    const endLine = end >= start && end < (this.#lineStarts[line] ?? 0) ? line : this.lineAt(end);
    return {
      line,
      column: this.#storedColumn(line, start - (this.#lineStarts[line - 1] ?? 0) + 1),
      endLine,
      endColumn: this.#storedColumn(endLine, end - (this.#lineStarts[endLine - 1] ?? 0) + 1),
    };
  }

  /** The same for something whose columns were counted in the clean text. */
  toStored<T extends Range>(clean: T): T {
    const column = this.#storedColumn(clean.line, clean.column);
    return { ...clean, column, endColumn: this.#storedColumn(clean.endLine, clean.endColumn) };
  }

  #storedColumn(line: number, column: number): number {
    const stored = this.#storedLines[line - 1];
    if (stored === undefined) return column;
    const columns = this.#columnsByLine.get(line) ?? storedColumns(stored, line);
    this.#columnsByLine.set(line, columns);
    return columns[column - 1] ?? stored.length + 1;
  }
}

/** For each column of a clean line, its column as stored. */
function storedColumns(stored: string, line: number): number[] {
  const columns: number[] = [];
  for (const { 0: character, index } of stored.matchAll(COMPOSABLE)) {
    if (line === 1 && index === 0 && character === "\uFEFF") continue;
    const { length } = composed(character);
    for (let unit = 0; unit < length; unit++) columns.push(index + Math.min(unit, character.length - 1) + 1);
  }
  return columns;
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  // A lone CR ends a line too. Every character keeps its index.
  const lines = text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
  for (let end = lines.indexOf("\n"); end >= 0; end = lines.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
}

/** Keeps the last text's lines. Without that, going through all links of a page would take quadratic time. */
function rememberingLineStarts(): (text: string) => readonly number[] {
  let last = { text: "", starts: [0] };
  return (text) => {
    if (last.text !== text) last = { text, starts: lineStartsOf(text) };
    return last.starts;
  };
}

const storedLineStarts = rememberingLineStarts();
const cleanLineStarts = rememberingLineStarts();

/** Where a range lies in a page's stored text. A position past the last line is the text's end. */
export function offsetsOf({ stored }: Stored, { line, column, endLine, endColumn }: Range): Offsets {
  const starts = storedLineStarts(stored);
  const offsetAt = (line: number, column: number): number =>
    Math.min((starts[line - 1] ?? stored.length) + column - 1, stored.length);
  return { start: offsetAt(line, column), end: offsetAt(endLine, endColumn) };
}

/** Where a range lies in a page's clean text. */
export function cleanOffsetsOf(page: Stored & { readonly text: string }, range: Range): Offsets {
  const { text, stored } = page;
  if (text === stored) return offsetsOf(page, range);
  const starts = cleanLineStarts(text);
  const offsetAt = (line: number, column: number): number => {
    const { start, end } = offsetsOf(page, { line, column: 1, endLine: line, endColumn: column });
    const { length } = composed(stored.slice(start, end).replace(/^\uFEFF/, ""));
    return Math.min((starts[line - 1] ?? text.length) + length, text.length);
  };
  return { start: offsetAt(range.line, range.column), end: offsetAt(range.endLine, range.endColumn) };
}

/** The clean text in a range. */
export function textIn(page: Stored, range: Range): string {
  const { start, end } = offsetsOf(page, range);
  return cleanText(page.stored.slice(start, end));
}

/** Whole lines as a range, with the last one's line end. */
export function rangeOfLines({ line, lastLine }: LineRange): Range {
  return { line, column: 1, endLine: lastLine + 1, endColumn: 1 };
}

/** Those of a page's links, items or inline fields that start in a range. */
export function within<T extends Position>(inOrder: readonly T[], range: Range): T[] {
  const countBefore = (position: Position): number =>
    countWhile(inOrder, (node) => byPosition(node, position) < 0);
  return inOrder.slice(countBefore(range), countBefore({ line: range.endLine, column: range.endColumn }));
}

/** The index of the stretch that holds an offset, or -1. They are in order, and none overlaps another. */
export function indexAround(stretches: readonly Offsets[], offset: number): number {
  if (stretches.length === 0) return -1;
  const index = countWhile(stretches, ({ start }) => start <= offset) - 1;
  return offset < (stretches[index]?.end ?? 0) ? index : -1;
}

/** A binary search for the length of the run at the start of a list that passes a test. */
export function countWhile<T>(list: readonly T[], test: (item: T) => boolean): number {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(list[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A range in a text that starts at `origin` of a page, and whose further lines start in the same column. */
export function placedAt(origin: Position, { line, column, endLine, endColumn }: Range): Range {
  const [down, right] = [origin.line - 1, origin.column - 1];
  return { line: line + down, column: column + right, endLine: endLine + down, endColumn: endColumn + right };
}
