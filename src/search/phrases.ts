import { escapeRegExp } from "es-toolkit";
import { plainText } from "../parser/plain-text.js";
import { type SearchDocument, searchableText } from "./document.js";
import { fold, SPACED_LETTER } from "./tokenize.js";

/** Signs that editors put for one another. */
const LOOK_ALIKES = ["'‘’ʼ", "-‐‑–—"];

/** Finds a phrase in folded text as whole words, also across a line break. */
export function phrasePattern(phrase: string): RegExp {
  const edge = `(?:(?<!${SPACED_LETTER})|(?!${SPACED_LETTER}))`;
  return new RegExp(edge + phrase.replace(/\s+|./gsu, patternFor) + edge, "v");
}

function patternFor(typed: string): string {
  // A line may end with a hard break's backslash, and the next may start with a quotation's `>`.
  if (/\s/.test(typed)) return String.raw`\\?\s[\s>]*`;
  const alike = LOOK_ALIKES.find((signs) => signs.includes(typed));
  return alike ? `(?:${[...alike].join("|")})` : escapeRegExp(typed);
}

/** A phrase may stand in a document as it is typed, or as it is read. */
export function hasPhrases(document: SearchDocument, phrases: readonly RegExp[]): boolean {
  if (phrases.length === 0) return true;
  const text = searchableText(document);
  const typed = fold([document.path, document.title, text].join("\0"));
  const missing = phrases.filter((phrase) => !phrase.test(typed));
  const read = missing.length > 0 ? fold(plainText(text, document.dialect)) : "";
  return missing.every((phrase) => phrase.test(read));
}
