import { escapeRegExp, uniqBy } from "es-toolkit";
import { fold, queryWords, SPACED_LETTER, type Word } from "./terms.js";

export const PHRASE_QUOTES = /["“”]/g;

/** Signs that editors put for one another. */
const LOOK_ALIKES = ["'‘’ʼ", "-‐‑–—"];

const STOP_WORDS = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have how i if in into is
  it its me my of on or our s should so such t than that the their them then there these they this those to
  us was we were what when where which who whom why will with would you your`.split(/\s+/),
);

export interface Query {
  readonly words: readonly Word[];
  /** Terms that a page must have, because they are part of a phrase. */
  readonly required: readonly string[];
  /** Folded. */
  readonly phrases: readonly string[];
}

export function parseQuery(query: string): Query {
  const pieces = query.split(PHRASE_QUOTES);
  const phrases = pieces
    .filter((piece, index) => index % 2 === 1 && index < pieces.length - 1 && piece.trim() !== "")
    .map((phrase) => fold(phrase).trim());
  const required = phrases
    .flatMap(queryWords)
    .filter(({ kind }) => kind !== "joined")
    // Markup may stand between any two characters of a script without spaces.
    .flatMap((word) => (word.kind === "unspaced" ? [...word.text].flatMap(queryWords) : word))
    .map(({ term }) => term);
  // `IT` and `US` in capitals are names, and a query of nothing but small words means them.
  const capitals = new Set(/[a-z]/.test(query) ? query.match(/\b[A-Z]{2,}\b/g)?.map(fold) : []);
  const words = queryWords(query);
  const telling = words.filter(
    ({ text, term }) => !STOP_WORDS.has(text) || capitals.has(text) || required.includes(term),
  );
  return {
    words: uniqBy(telling.length > 0 ? telling : words, ({ term }) => term),
    required: [...new Set(required)],
    phrases,
  };
}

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
