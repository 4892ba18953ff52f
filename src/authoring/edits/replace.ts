import { diffArrays } from "diff";
import { sumBy } from "es-toolkit";
import type { Offsets } from "../../parser/ranges.js";
import { RequestError } from "../../platform/errors.js";
import { cleanText, composed } from "../../platform/text.js";
import { LINE_END, linesOf, MAX_DIFFERENCES, WORDS, withLineEndsOf } from "./stored-text.js";

const LINES = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

export function replaceWhole(stored: string, content: string): string {
  const text = content.replace(/^\uFEFF/, "");
  return text.replace(LINE_END, "\n") === stored.replace(LINE_END, "\n")
    ? stored
    : withLineEndsOf(stored, text);
}

/** `old` may be copied from a raw read or from a clean one, and must be in the page just once. */
export function replaceOnce(stored: string, old: string, replacement: string): string {
  const [found, other] = occurrencesOf(stored, old);
  if (other) throw new RequestError("`old` is in the page more than once. Add some of the text around it.");
  if (!found)
    throw new RequestError("`old` is not in the page. Read it again with `raw`, and copy the text exactly.");
  const [from, to] = [withLineEndsOf(stored, old), withLineEndsOf(stored, replacement)];
  const part = stored.slice(found.start, found.end);
  const changed =
    part === from
      ? to
      : (withStoredSpelling(part, from, to, WORDS) ?? withStoredSpelling(part, from, to, LINES) ?? to);
  return stored.slice(0, found.start) + changed + stored.slice(found.end);
}

/** The first two places in the stored text that `old` can mean. */
export function occurrencesOf(stored: string, old: string): Offsets[] {
  const exact = withLineEndsOf(stored, old);
  const inStored = indexesOf(stored, exact).map((start) => ({ start, end: start + exact.length }));
  // The bar keeps blanks at the end of `old`, which may stand in the middle of a line.
  const cleanOld = cleanText(`${old}|`).slice(0, -1);
  const clean = cleanText(stored);
  const inClean = indexesOf(clean, cleanOld).map((index) => ({
    start: storedIndex(stored, clean, index),
    end: storedIndex(stored, clean, index + cleanOld.length),
  }));
  return inStored.length > inClean.length ? inStored : inClean;
}

/** The first two, overlapping or not. */
function indexesOf(text: string, part: string): number[] {
  const first = text.indexOf(part);
  return first < 0 ? [] : [first, text.indexOf(part, first + 1)].filter((index) => index >= 0);
}

function storedIndex(stored: string, clean: string, cleanIndex: number): number {
  const before = clean.slice(0, cleanIndex).split("\n");
  const lines = linesOf(stored);
  let index = sumBy(lines.slice(0, before.length - 1), (line) => line.length);
  let left = before.at(-1)?.length ?? 0;
  // What NFC can join: a character with its accents, or the letters of a Hangul syllable.
  for (const [letter] of (lines[before.length - 1] ?? "").matchAll(/.[\p{M}\u1160-\u11ff]*/gsu)) {
    if (left <= 0) break;
    const { length } = composed(letter);
    index += length <= left ? letter.length : left;
    left -= length;
  }
  return index;
}

/** `to`, in which each piece that it shares with `from` is spelled as in `stored`. */
function withStoredSpelling(stored: string, from: string, to: string, piece: RegExp): string | undefined {
  const [kept = [], before = [], after = []] = [stored, from, to].map((text) => text.match(piece) ?? []);
  const differences =
    kept.length === before.length && diffArrays(before, after, { maxEditLength: MAX_DIFFERENCES });
  if (!differences) return undefined;
  let result = "";
  let position = 0;
  for (const { added, removed, value } of differences) {
    if (!removed) result += (added ? value : kept.slice(position, position + value.length)).join("");
    if (!added) position += value.length;
  }
  return result;
}
