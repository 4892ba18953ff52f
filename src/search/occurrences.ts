import { MAYBE_OTHER_LETTER, termsOf, tokenize } from "./tokenize.js";

export interface Occurrence {
  readonly term: string;
  /** Of the token that has the term. */
  readonly start: number;
  readonly length: number;
}

const MAX_LEAD = 100;
const MAX_TAIL = 1_000;
const PREFIX_LENGTH = 5;
const SPACE = 32;
const [HYPHEN, BACKSLASH, UNDERSCORE] = [0x2d, 0x5c, 0x5f];
/** A trigram is three characters as one number: five bits of each, which are the same in either case. */
const TRIGRAMS = 1 << 15;

/** Finds a search's terms in text, just where the index would. */
export class TermFinder {
  readonly #terms: ReadonlySet<string>;
  /** What each term starts with, as far as it is ASCII letters and digits. */
  readonly #prefixes: readonly string[];
  /**
   * The trigrams with which a term may start. Only words with one are tokenized.
   * A regular expression of the terms is four times slower on long pages, and takes milliseconds to compile.
   */
  readonly #startsTerm = new Uint8Array(TRIGRAMS);
  readonly #foundInWord = new Map<string, readonly Occurrence[]>();

  constructor(terms: readonly string[]) {
    this.#terms = new Set(terms);
    const prefixes = terms.flatMap((term) => /^[a-z\d]+/.exec(term) ?? []);
    this.#prefixes = [...new Set(prefixes.map((prefix) => prefix.slice(0, PREFIX_LENGTH)))];
    for (const prefix of this.#prefixes) {
      const codes = [...prefix.slice(0, 3)].map((character) => character.charCodeAt(0));
      for (let trigram = codes.reduce(shiftIn, 0); trigram < TRIGRAMS; trigram += 32 ** codes.length)
        this.#startsTerm[trigram] = 1;
    }
  }

  /** In the order of the text. */
  find(text: string): Occurrence[] {
    const found: Occurrence[] = [];
    let end = 0;
    for (let at = this.#nextCandidate(text, 0); at < text.length; at = this.#nextCandidate(text, end)) {
      const earliest = Math.max(end, at - MAX_LEAD);
      let wordStart = at;
      while (wordStart > earliest && text.charCodeAt(wordStart - 1) > SPACE) wordStart--;
      const latest = Math.min(text.length, at + MAX_TAIL);
      end = at + 1;
      while (end < latest && text.charCodeAt(end) > SPACE) end++;
      for (const { term, start, length } of this.#findInWord(text.slice(wordStart, end)))
        found.push({ term, start: wordStart + start, length });
    }
    return found;
  }

  #nextCandidate(text: string, from: number): number {
    const startsTerm = this.#startsTerm;
    let trigram = 0;
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      // `email` is also found in `e-mail`.
      if (code === HYPHEN || code === BACKSLASH || code === UNDERSCORE) continue;
      trigram = shiftIn(trigram, code);
      if (startsTerm[trigram] === 1 || code > 0x7f) return at;
    }
    return text.length;
  }

  #findInWord(word: string): readonly Occurrence[] {
    const known = this.#foundInWord.get(word);
    if (known) return known;
    const found: Occurrence[] = [];
    const joined = word.toLowerCase().replace(/[-\\_]/g, "");
    const mayHaveTerm =
      this.#prefixes.some((prefix) => joined.includes(prefix)) || MAYBE_OTHER_LETTER.test(word);
    let start = -1;
    for (const token of mayHaveTerm ? tokenize(word) : []) {
      start = word.indexOf(token, start + 1);
      for (const term of termsOf(token))
        if (this.#terms.has(term)) found.push({ term, start, length: token.length });
    }
    this.#foundInWord.set(word, found);
    return found;
  }
}

function shiftIn(trigram: number, code: number): number {
  return ((trigram << 5) | (code & 31)) & (TRIGRAMS - 1);
}
