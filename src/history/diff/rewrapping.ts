import { commonItems } from "./align.js";
import type { Line } from "./lines.js";

interface Word {
  readonly text: string;
  readonly line: Line;
}

// Chinese and Japanese have no blanks, and wrap between any two characters.
const WORD = /[\u3000-\u9fff\uff00-\uffef]|[^\s\u3000-\u9fff\uff00-\uffef]+/g;
const UNSPACED_BREAK = /(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])/g;

/** Each line with those that it wraps onto. */
export function blocksOf(lines: readonly Line[]): Line[][] {
  const blocks: Line[][] = [];
  for (const line of lines) {
    if (line.kind === "wrapped") blocks.at(-1)?.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

/** A block as it would stand on one line. */
export function unwrapped(block: readonly Line[]): string {
  if (block.length === 1) return block[0]?.text ?? "";
  const texts = block.map(({ text }, index) => (index === 0 ? text : text.replace(/^[ \t>]*/, "")));
  return texts.join("\n").replace(UNSPACED_BREAK, "").replaceAll("\n", " ");
}

/** Of the lines that a stretch lost and gained, those in which more changed than where they break. */
export function withoutRewrapping(removed: Line[], added: Line[]): [Line[], Line[]] {
  if (![...removed, ...added].some(({ kind }) => kind === "wrapped")) return [removed, added];
  const [before, after] = [removed.flatMap(wordsOf), added.flatMap(wordsOf)];
  const changed = new Set<Line | undefined>();
  let [lastA, lastB] = [-1, -1];
  const end = [before.length, after.length] as const;
  for (const [a, b] of [...commonItems(before, after, ({ text }) => text), end]) {
    if (a > lastA + 1 || b > lastB + 1) {
      for (const { line } of [...before.slice(lastA + 1, a), ...after.slice(lastB + 1, b)]) changed.add(line);
      // A change within a line is shown with the other side's line at that point, though that lost no word.
      if (goesOn(before, lastA, a) || goesOn(after, lastB, b))
        changed.add(before[lastA]?.line).add(after[lastB]?.line);
      else if (goesOn(before, a, lastA) || goesOn(after, b, lastB))
        changed.add(before[a]?.line).add(after[b]?.line);
    }
    [lastA, lastB] = [a, b];
  }
  return [removed.filter((line) => changed.has(line)), added.filter((line) => changed.has(line))];
}

/** Whether the line of the common word at `from` goes on into the changed words between it and `to`. */
function goesOn(words: readonly Word[], from: number, to: number): boolean {
  const next = from + Math.sign(to - from);
  return next !== to && words[from]?.line === words[next]?.line;
}

/** The first word of a block carries its indentation, so that only a line break within a paragraph is free. */
function wordsOf(line: Line): Word[] {
  const { kind, text } = line;
  if (kind === "heading" || kind === "verbatim") return [{ text: `\n${text}`, line }];
  const margin = /^[ \t>]*/.exec(text)?.[0] ?? "";
  const words = text.slice(margin.length).match(WORD) ?? [];
  return words.map((word, index) => ({
    text: kind === "start" && index === 0 ? `\n${margin}${word}` : word,
    line,
  }));
}
