import { MAYBE_OTHER_LETTER, runsOf, termsOf } from "./terms.js";

export interface Occurrence {
  readonly term: string;
  /** The run that has the term, as it is written. */
  readonly run: string;
  readonly start: number;
}

const MAX_LEAD = 100;
const MAX_TAIL = 1_000;
const SPACE = 32;
const [HYPHEN, BACKSLASH, UNDERSCORE] = [0x2d, 0x5c, 0x5f];
/** Three characters in a row as one number: five bits of each, which are the same in either case. */
const TRIPLES = 1 << 15;

/** Finds a search's terms in text, just where the index would. */
export class TermFinder {
  readonly #terms: ReadonlySet<string>;
  readonly #starts: readonly string[];
  /**
   * Stemming every word would be slow, so only those are looked at in which one of the starts may begin.
   * A regular expression would do that too, but takes longer to compile than a search may.
   */
  readonly #isStart = new Uint8Array(TRIPLES);
  readonly #foundInWord = new Map<string, readonly Occurrence[]>();

  constructor(terms: readonly string[]) {
    this.#terms = new Set(terms);
    this.#starts = terms.filter((term) => /^[a-z\d]/.test(term)).map(startOf);
    for (const start of this.#starts) {
      const codes = [...start.slice(0, 3)].map((character) => character.charCodeAt(0));
      for (let triple = codes.reduce(shiftIn, 0); triple < TRIPLES; triple += 32 ** codes.length)
        this.#isStart[triple] = 1;
    }
  }

  /** In the order of the text. */
  find(text: string, enough = Number.POSITIVE_INFINITY): Occurrence[] {
    const found: Occurrence[] = [];
    let end = 0;
    for (let at = this.#nextCandidate(text, 0); at < text.length; at = this.#nextCandidate(text, end)) {
      const least = Math.max(end, at - MAX_LEAD);
      let wordStart = at;
      while (wordStart > least && text.charCodeAt(wordStart - 1) > SPACE) wordStart--;
      const most = Math.min(text.length, at + MAX_TAIL);
      end = at + 1;
      while (end < most && text.charCodeAt(end) > SPACE) end++;
      for (const { term, run, start } of this.#findInWord(text.slice(wordStart, end)))
        found.push({ term, run, start: wordStart + start });
      if (found.length >= enough) break;
    }
    return found;
  }

  #nextCandidate(text: string, from: number): number {
    const isStart = this.#isStart;
    let triple = 0;
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === HYPHEN || code === BACKSLASH || code === UNDERSCORE) continue;
      triple = shiftIn(triple, code);
      if (isStart[triple] === 1 || code > 0x7f) return at;
    }
    return text.length;
  }

  #findInWord(word: string): readonly Occurrence[] {
    let found = this.#foundInWord.get(word);
    if (!found) {
      let start = -1;
      const joined = word.toLowerCase().replace(/[-\\_]/g, "");
      const mayHaveTerm = this.#starts.some((each) => joined.includes(each)) || MAYBE_OTHER_LETTER.test(word);
      found = (mayHaveTerm ? runsOf(word) : []).flatMap((run) => {
        start = word.indexOf(run, start + 1);
        return termsOf(run).flatMap((term) => (this.#terms.has(term) ? { term, run, start } : []));
      });
      this.#foundInWord.set(word, found);
    }
    return found;
  }
}

/** What every word with this term holds. A stem's end may not be in it: `happi`, `hope` for hoping, `possibl`. */
function startOf(term: string): string {
  return term.replace(/[^a-z\d].*|(?<=.b)le?$|(?<=..)[ie]$/, "");
}

function shiftIn(triple: number, code: number): number {
  return ((triple << 5) | (code & 31)) & (TRIPLES - 1);
}
