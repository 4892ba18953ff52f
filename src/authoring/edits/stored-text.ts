import type { Offsets } from "../../parser/ranges.js";

// An edit works on a file's text as stored, and leaves as much of it as it can untouched.

export const LINE_END = /\r\n?|\n/g;
/** A line end with the blanks before it, a word, or any other character with its accents. */
export const WORDS = /(?:(?<![ \t])[ \t]+)?(?:\r\n?|\n)|[\p{L}\p{M}\p{N}]+|.\p{M}*/gsu;
/** A diff takes time in proportion to this, and gives up past it. */
export const MAX_DIFFERENCES = 1_000;

export interface Splice extends Offsets {
  readonly text: string;
}

/** The splices must not overlap. */
export function spliced(stored: string, splices: readonly Splice[]): string {
  let result = "";
  let position = 0;
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += stored.slice(position, start) + text;
    position = end;
  }
  return result + stored.slice(position);
}

/** Each with its line end. The last has none, and may be empty. */
export function linesOf(stored: string): string[] {
  const lines = stored.split(/(?<=\n|\r(?!\n))/);
  return /[\r\n]$/.test(stored) ? [...lines, ""] : lines;
}

export function withLineEndsOf(stored: string, text: string): string {
  const ends = stored.match(LINE_END) ?? [];
  const crlf = ends.filter((end) => end === "\r\n").length;
  const usual = crlf > ends.length / 2 ? "\r\n" : ends.length > 0 && !stored.includes("\n") ? "\r" : "\n";
  return ends.length === 0 ? text : text.replace(LINE_END, usual);
}
