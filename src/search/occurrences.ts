import { MAYBE_OTHER_LETTER, termsOf, tokenize } from "./tokenize.js";

export interface Occurrence {
  readonly term: string;
  /** Of the token that has the term. */
  readonly start: number;
  readonly length: number;
}

const MAX_LEAD = 100;
const MAX_TAIL = 1_000;
const SPACE = 32;
/** A term's start in this many characters rules out most other words. */
const PREFIX_LENGTH = 5;

/** Finds a search's terms in text, just where the index would. */
export class TermFinder {
  readonly #terms: ReadonlySet<string>;
  /** Where a term may be. Tokenizing all the rest would take most of a search's time. */
  readonly #candidates: RegExp;
  readonly #foundInWord = new Map<string, readonly Occurrence[]>();

  constructor(terms: readonly string[]) {
    this.#terms = new Set(terms);
    const prefixes = new Set(
      terms.flatMap((term) => /^[a-z\d]+/.exec(term)?.[0].slice(0, PREFIX_LENGTH) ?? []),
    );
    // `email` is also found in `e-mail`.
    const patterns = [...prefixes].map((prefix) => [...prefix].join(String.raw`[-\\_]{0,2}`));
    this.#candidates = new RegExp([...patterns, MAYBE_OTHER_LETTER.source].join("|"), "gi");
  }

  /** In the order of the text. */
  find(text: string): Occurrence[] {
    const found: Occurrence[] = [];
    const candidates = this.#candidates;
    let end = 0;
    for (candidates.lastIndex = 0; candidates.test(text); candidates.lastIndex = end) {
      const at = candidates.lastIndex - 1;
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

  #findInWord(word: string): readonly Occurrence[] {
    const known = this.#foundInWord.get(word);
    if (known) return known;
    const found: Occurrence[] = [];
    let start = -1;
    for (const token of tokenize(word)) {
      start = word.indexOf(token, start + 1);
      for (const term of termsOf(token))
        if (this.#terms.has(term)) found.push({ term, start, length: token.length });
    }
    this.#foundInWord.set(word, found);
    return found;
  }
}
