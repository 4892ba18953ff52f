import { superscript } from "../spans.js";
import type { Box, TextPage } from "./text-page.js";

/** Words with no wide gap between them, such as a table's cell. Positions are in points. */
export interface Phrase {
  readonly text: string;
  readonly left: number;
  readonly right: number;
}

export interface Line {
  readonly text: string;
  readonly phrases: readonly Phrase[];
  /** Of the font. */
  readonly size: number;
  readonly isBold: boolean;
  /** From the foot of the page. */
  readonly y: number;
}

/** The indexes of a word's characters on its page. */
type Word = number[];

/** Stands for a hyphen at the end of a line, which may or may not belong to the word. */
export const LINE_END_HYPHEN = "\ufffe";
/** PDFium's code for that hyphen. */
const HYPHEN = 2;
const TAB = 9;
const LINE_FEED = 10;
const SPACE = 32;
/** In font sizes. Justified text has narrower gaps. */
const COLUMN_GAP = 0.9;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** In the order in which the page draws them, which is nearly always the order of reading. */
export function linesOf(page: TextPage): Line[] {
  const lines: Line[] = [];
  let words: Word[] = [];
  let word: Word = [];
  for (let index = 0; index <= page.length; index++) {
    const code = index < page.length ? page.codeAt(index) : LINE_FEED;
    if (code > SPACE || code === HYPHEN) word.push(index);
    if (code !== SPACE && code !== LINE_FEED && code !== HYPHEN && code !== TAB) continue;
    if (word.length > 0) words.push(word);
    word = [];
    if (words.length === 0 || (code !== LINE_FEED && code !== HYPHEN)) continue;
    if (code === LINE_FEED && goesOnAt(page, words.at(-1)?.at(-1) ?? 0, index + 1)) continue;
    lines.push(lineOf(page, words));
    words = [];
  }
  return lines;
}

/** PDFium also breaks a line before some narrow pieces of text, such as a digit in a table, and after raised ones. */
function goesOnAt(page: TextPage, last: number, next: number): boolean {
  if (next >= page.length) return false;
  const [before, after] = [page.boxAt(last), page.boxAt(next)];
  return after.left >= before.right - 1 && Math.abs(after.bottom - before.bottom) < page.sizeAt(next) * 0.7;
}

function lineOf(page: TextPage, words: readonly Word[]): Line {
  const samples = [0, words.length >> 1, words.length - 1].map((at) => words[at]?.[0] ?? 0);
  const middle = samples[1] ?? 0;
  const size = page.sizeAt(middle);
  const phrases: Phrase[] = [];
  for (const word of words) {
    const [first, last] = [page.boxAt(word[0] ?? 0), page.boxAt(word.at(-1) ?? 0)];
    const [left, right] = [Math.min(first.left, last.left), Math.max(first.right, last.right)];
    const text = textOf(page, word);
    const open = phrases.at(-1);
    if (!open || Math.max(left - open.right, open.left - right) > size * COLUMN_GAP) {
      phrases.push({ text, left, right });
      continue;
    }
    // PDFium takes a vowel sign for the start of a word, and puts it before its letter.
    const goesOn = RIGHT_TO_LEFT.test(text) && /^\p{M}/u.test(text);
    phrases[phrases.length - 1] = {
      text: open.text + (goesOn ? text.replace(/^(\p{M}+)(\p{L}?)/u, "$2$1") : ` ${text}`),
      left: Math.min(open.left, left),
      right: Math.max(open.right, right),
    };
  }
  return {
    text: phrases.map(({ text }) => text).join(" "),
    phrases,
    size,
    isBold: samples.every((index) => page.isBoldAt(index)),
    y: page.boxAt(middle).bottom,
  };
}

function textOf(page: TextPage, word: Word): string {
  const letters = word.map((index) => {
    const code = page.codeAt(index);
    const letter = code === HYPHEN ? LINE_END_HYPHEN : String.fromCodePoint(Math.min(code, 0x10ffff));
    return letter >= "0" && letter <= "9" && isRaised(page, index, word[0] ?? 0)
      ? superscript(letter)
      : letter;
  });
  const text = letters.join("");
  return RIGHT_TO_LEFT.test(text) ? mendRightToLeft(letters, word.map(page.boxAt)) : text;
}

function isRaised(page: TextPage, index: number, base: number): boolean {
  const size = page.sizeAt(base);
  return page.sizeAt(index) < size * 0.9 && page.boxAt(index).bottom > page.boxAt(base).bottom + size * 0.2;
}

/**
 * PDFium puts right-to-left text in order by reversing it. That also reverses the letters of a ligature, which share
 * one box, and moves the blank after a Latin word to its other side.
 */
function mendRightToLeft(letters: readonly string[], boxes: readonly Box[]): string {
  const glyphs: string[] = [];
  letters.forEach((letter, at) => {
    const isSameGlyph = boxes[at]?.left === boxes[at - 1]?.left && boxes[at]?.right === boxes[at - 1]?.right;
    glyphs.push(isSameGlyph && RIGHT_TO_LEFT.test(letter) ? letter + glyphs.pop() : letter);
  });
  return glyphs.join("").replace(/(?<=[a-z])(?=\p{L})(?=[\u0590-\u08ff])/giu, " ");
}
