import { randomInt } from "node:crypto";
import { MAY_BE_IN_TOKEN } from "./tokenize.js";

const MAX_WORDS = 1 << 18;
const SLOTS = 2 * MAX_WORDS;
const MAX_CODES = 16 * MAX_WORDS;
const FNV_PRIME = 0x01000193;
/** So that no text can be written whose words all collide. */
const SEED = randomInt(2 ** 31);
const IS_IN_WORD = Uint8Array.from({ length: 0x80 }, (_, code) =>
  Number(MAY_BE_IN_TOKEN.test(String.fromCharCode(code))),
);

/**
 * Counts the words of texts, and works out a value once for each distinct word. A word is a stretch that no token
 * crosses. It is a hash table of character codes, since making a string of each word takes most of indexing.
 */
export class WordCounter<Value> {
  readonly #valueFor: (word: string) => Value;
  /** A word's number, from 1, or 0 in a free slot. */
  readonly #slots = new Uint32Array(SLOTS);
  /** The words side by side. */
  readonly #codes = new Uint16Array(MAX_CODES);
  // These three go by a word's number.
  readonly #ends = new Uint32Array(MAX_WORDS + 1);
  readonly #counts = new Uint32Array(MAX_WORDS + 1);
  readonly #values: (Value | undefined)[] = [undefined];

  constructor(valueFor: (word: string) => Value) {
    this.#valueFor = valueFor;
  }

  /** A word may be visited more than once, and its counts then add up. */
  count(text: string, visit: (value: Value, count: number) => void): void {
    const met: number[] = [];
    const counts = this.#counts;
    let isFull = false;
    for (let start = 0, end = 0; start < text.length; start = ++end) {
      let hash = SEED;
      for (; end < text.length; end++) {
        const code = text.charCodeAt(end);
        if (code < 0x80 && IS_IN_WORD[code] === 0) break;
        hash = Math.imul(hash ^ code, FNV_PRIME);
      }
      if (end === start) continue;
      const word = this.#numberOf(text, start, end, hash);
      if (word === 0) {
        visit(this.#valueFor(text.slice(start, end)), 1);
        isFull = true;
      } else if ((counts[word] as number)++ === 0) met.push(word);
    }
    for (const word of met) {
      visit(this.#values[word] as Value, counts[word] ?? 0);
      counts[word] = 0;
    }
    if (!isFull) return;
    this.#slots.fill(0);
    this.#values.length = 1;
  }

  /** Adds the word if it is new. 0 if the table is full. */
  #numberOf(text: string, start: number, end: number, hash: number): number {
    let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1);
    for (let word = this.#slots[slot]; word; word = this.#slots[slot]) {
      if (this.#isWord(word, text, start, end)) return word;
      slot = (slot + 1) & (SLOTS - 1);
    }
    const word = this.#values.length;
    const offset = (this.#ends[word - 1] ?? 0) - start;
    if (word > MAX_WORDS || offset + end > MAX_CODES) return 0;
    for (let at = start; at < end; at++) this.#codes[offset + at] = text.charCodeAt(at);
    this.#ends[word] = offset + end;
    this.#slots[slot] = word;
    this.#values.push(this.#valueFor(text.slice(start, end)));
    return word;
  }

  #isWord(word: number, text: string, start: number, end: number): boolean {
    const offset = (this.#ends[word - 1] ?? 0) - start;
    if (this.#ends[word] !== offset + end) return false;
    for (let at = start; at < end; at++) if (this.#codes[offset + at] !== text.charCodeAt(at)) return false;
    return true;
  }
}
