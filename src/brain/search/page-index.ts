import MiniSearch, { type AsPlainObject, type Options } from "minisearch";
import type { Query } from "./query.js";
import { indexTerms, stemOf, type Word } from "./terms.js";

export interface SearchDocument {
  /** Changes whenever any of the fields does. */
  readonly id: string;
  readonly title: string;
  readonly about: string;
  readonly body: string;
}

export interface MatchedWord {
  /** What to look for in the text of a hit. */
  readonly text: string;
  readonly weight: number;
}

export interface Ranking {
  readonly slots: Int32Array;
  readonly scores: Float64Array;
  readonly matched: readonly MatchedWord[];
  /** Words that no page has, for which near spellings were used. */
  readonly corrected: readonly string[];
}

const FIELD_WEIGHTS = { title: 1, about: 1, body: 1 };
const WEIGHTS = Object.values(FIELD_WEIGHTS);
const SATURATION = 1.2;
const LENGTH_NORMALISATION = 0.75;
const JOINED_WEIGHT = 0.5;
const NEAR_WEIGHT = 0.5;
const MAX_CORRECTED_WORDS = 6;
const MAX_NEAR_TERMS = 12;

const OPTIONS: Options<SearchDocument> = {
  fields: Object.keys(FIELD_WEIGHTS),
  tokenize: indexTerms,
  processTerm: (term) => term,
  autoVacuum: false,
};

/** The pages that one search may see, with their statistics. */
interface Collection {
  /** By slot, the length of each field. */
  readonly lengths: readonly (readonly number[] | undefined)[];
  readonly size: number;
  readonly averageLengths: readonly number[];
}

/**
 * MiniSearch's index, ranked by BM25F. Its own `search` takes term statistics from every document,
 * which would let pages hidden from a caller show in the order of that caller's hits.
 * A slot is MiniSearch's short id for a document.
 */
export class PageIndex extends MiniSearch<SearchDocument> {
  #everything: Collection | undefined;

  constructor(saved?: AsPlainObject) {
    super(OPTIONS);
    if (saved) Object.assign(this, MiniSearch.loadJS(saved, OPTIONS));
  }

  slots(): Map<string, number> {
    return this._idToShortId;
  }

  /** Returns the slots of the added documents. */
  update(removed: readonly string[], added: readonly SearchDocument[]): number[] {
    this.#everything = undefined;
    this.discardAll(removed);
    this.addAll(added);
    return added.map(({ id }) => this._idToShortId.get(id) ?? -1);
  }

  /** Frees what discarded documents left behind, in one go so that no update comes between. */
  async compact(): Promise<void> {
    if (this.dirtFactor > 0.1) await this.vacuum({ batchSize: Number.MAX_SAFE_INTEGER });
  }

  rank({ words, required }: Query, visibleSlots: Int32Array | undefined): Ranking {
    this.#everything ??= this.#collect(this._documentIds.keys());
    const collection = visibleSlots ? this.#collect(visibleSlots) : this.#everything;
    const scores = new Float64Array(this._nextId);
    const requiredFound = new Uint16Array(this._nextId);
    const matched: MatchedWord[] = [];
    const corrected: string[] = [];
    let correctionsLeft = MAX_CORRECTED_WORDS;
    for (const word of words) {
      const isRequired = required.includes(word.term);
      const isExact = this.#occurs(word.term, collection);
      const mayCorrect = !isExact && !isRequired && word.kind === "word" && correctionsLeft-- > 0;
      const terms = mayCorrect ? this.#nearTerms(word, collection) : [word.term];
      if (mayCorrect && terms.length > 0) corrected.push(word.text);
      const frequencies = this.#frequencies(terms, collection);
      const rarity = Math.log(1 + (collection.size - frequencies.size + 0.5) / (frequencies.size + 0.5));
      const weight = rarity * (word.kind === "joined" ? JOINED_WEIGHT : isExact ? 1 : NEAR_WEIGHT);
      for (const [slot, frequency] of frequencies) {
        scores[slot] = (scores[slot] ?? 0) + (weight * frequency) / (frequency + SATURATION);
        if (isRequired) requiredFound[slot] = (requiredFound[slot] ?? 0) + 1;
      }
      if (frequencies.size === 0) continue;
      for (const text of word.kind === "word" ? terms : [word.text]) matched.push({ text, weight });
    }
    const hits: number[] = [];
    scores.forEach((score, slot) => {
      if (score > 0 && requiredFound[slot] === required.length) hits.push(slot);
    });
    return {
      slots: new Int32Array(hits),
      scores: new Float64Array(hits.map((slot) => scores[slot] ?? 0)),
      matched,
      corrected,
    };
  }

  #collect(slots: Iterable<number>): Collection {
    const lengths: (number[] | undefined)[] = new Array(this._nextId).fill(undefined);
    const totals = WEIGHTS.map(() => 0);
    let size = 0;
    for (const slot of slots) {
      const fieldLengths = this._fieldLength.get(slot) ?? [];
      lengths[slot] = fieldLengths;
      for (let field = 0; field < totals.length; field++)
        totals[field] = (totals[field] ?? 0) + (fieldLengths[field] ?? 0);
      size++;
    }
    return { lengths, size, averageLengths: totals.map((total) => total / size || 1) };
  }

  #occurs(term: string, { lengths }: Collection): boolean {
    for (const counts of this._index.get(term)?.values() ?? []) {
      for (const slot of counts.keys()) if (lengths[slot]) return true;
    }
    return false;
  }

  /** By slot, how often the terms occur, weighted by field and by its length. */
  #frequencies(terms: readonly string[], { lengths, averageLengths }: Collection): Map<number, number> {
    const frequencies = new Map<number, number>();
    for (const term of terms) {
      const fields = this._index.get(term);
      for (const [field, weight] of WEIGHTS.entries()) {
        const perWord = LENGTH_NORMALISATION / (averageLengths[field] ?? 1);
        fields?.get(field)?.forEach((count, slot) => {
          const length = lengths[slot]?.[field];
          if (length === undefined) return;
          const frequency = (weight * count) / (1 - LENGTH_NORMALISATION + perWord * length);
          frequencies.set(slot, (frequencies.get(slot) ?? 0) + frequency);
        });
      }
    }
    return frequencies;
  }

  /** Stand-ins for a word that no page has: its completions and slips. A number has none. */
  #nearTerms({ text, term }: Word, collection: Collection): string[] {
    if (text.length < 3 || /\d/.test(text)) return [];
    const usable = (terms: Iterable<string>): string[] =>
      [...new Set(terms)]
        .filter((near) => this.#occurs(near, collection))
        .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
        .slice(0, MAX_NEAR_TERMS);
    const slips =
      text.length < 5 ? [] : [...slipsOf(text).map(stemOf), ...this._index.fuzzyGet(term, 1).keys()];
    return usable([...this._index.atPrefix(text).keys(), ...slips]);
  }
}

/** English words one slip away. They are stemmed afterwards, since a slip can change the stem. */
function slipsOf(word: string): string[] {
  if (!/^[a-z]{1,24}$/.test(word)) return [];
  return [...word, ""].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const swapped = before + after.charAt(0) + letter + after.slice(1);
    // The fuzzy look-up already covers other slips ahead of the ending.
    const others = at < word.length - 6 ? [] : [..."abcdefghijklmnopqrstuvwxyz"];
    return [
      swapped,
      before + after,
      ...others.flatMap((other) => [before + other + after, before + other + letter + after]),
    ];
  });
}
