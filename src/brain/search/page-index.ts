import { sum } from "es-toolkit";
import MiniSearch from "minisearch";
import type { Query } from "./query.js";
import { runsOf, stemOf, type Word, wordsOf } from "./terms.js";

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
  readonly slots: readonly number[];
  readonly scores: Float64Array;
  readonly matched: readonly MatchedWord[];
  /** Words that no page has, for which near spellings were used. */
  readonly corrected: readonly string[];
}

export interface SavedIndex {
  readonly documents: readonly { slot: number; id: string; fieldLengths: number[] }[];
  readonly terms: readonly string[];
  /** For each term and each field: a number of slots, and then each slot with its count. */
  readonly postings: Uint32Array;
}

const FIELD_WEIGHTS = { title: 1, about: 1, body: 1 };
const FIELDS = Object.keys(FIELD_WEIGHTS) as (keyof typeof FIELD_WEIGHTS)[];
const WEIGHTS = Object.values(FIELD_WEIGHTS);
const SATURATION = 1.2;
const LENGTH_NORMALISATION = 0.75;
const JOINED_WEIGHT = 0.5;
const NEAR_WEIGHT = 0.5;
const MAX_CORRECTED_WORDS = 6;
const MAX_NEAR_TERMS = 12;

/** The pages that one search may see, with their statistics. */
interface Collection {
  readonly isMember: Uint8Array;
  /** For each field and slot, what one occurrence counts for: less in a long field, nothing outside. */
  readonly worths: readonly Float64Array[];
  readonly size: number;
}

/**
 * MiniSearch's index, ranked by BM25F. Its own `search` takes term statistics from every document,
 * which would let pages hidden from a caller show in the order of that caller's hits.
 * A slot is MiniSearch's short id for a document.
 */
export class PageIndex extends MiniSearch<SearchDocument> {
  #everything: Collection | undefined;

  constructor(saved?: SavedIndex) {
    super({ fields: FIELDS, autoVacuum: false });
    if (saved) this.#restore(saved);
  }

  /** MiniSearch's own JSON is objects with sparse numeric keys, which are slow and huge in V8. */
  toSaved(): SavedIndex {
    let length = 0;
    for (const fields of this._index.values()) {
      length += WEIGHTS.length;
      for (const counts of fields.values()) length += 2 * counts.size;
    }
    const postings = new Uint32Array(length);
    let end = 0;
    for (const fields of this._index.values()) {
      for (const field of WEIGHTS.keys()) {
        postings[end++] = fields.get(field)?.size ?? 0;
        fields.get(field)?.forEach((count, slot) => {
          postings[end++] = slot;
          postings[end++] = count;
        });
      }
    }
    const documents = [...this._idToShortId].map(([id, slot]) => ({
      slot,
      id,
      fieldLengths: this._fieldLength.get(slot) ?? [],
    }));
    return { documents, terms: [...this._index.keys()], postings };
  }

  #restore({ documents, terms, postings }: SavedIndex): void {
    for (const { slot, id, fieldLengths } of documents) {
      this._documentIds.set(slot, id);
      this._idToShortId.set(id, slot);
      this._fieldLength.set(slot, fieldLengths);
      this._nextId = Math.max(this._nextId, slot + 1);
    }
    this._documentCount = documents.length;
    this._avgFieldLength = WEIGHTS.map(() => 0);
    let next = 0;
    for (const term of terms) {
      const fields = new Map<number, Map<number, number>>();
      for (const field of WEIGHTS.keys()) {
        const counts = new Map<number, number>();
        for (let left = postings[next++] ?? 0; left > 0; left--, next += 2) {
          const slot = postings[next] ?? 0;
          // What a discarded document left behind must not pass to the next one in its slot.
          if (this._documentIds.has(slot)) counts.set(slot, postings[next + 1] ?? 0);
        }
        if (counts.size > 0) fields.set(field, counts);
      }
      if (fields.size > 0) this._index.set(term, fields);
    }
  }

  slots(): Map<string, number> {
    return this._idToShortId;
  }

  /** Returns the slots of the added documents. */
  update(removed: readonly string[], added: readonly SearchDocument[]): number[] {
    this.#everything = undefined;
    this.discardAll(removed);
    // MiniSearch gives each document its slot, and takes the words once they are grouped.
    this.addAll(added.map(({ id }) => ({ id, title: "", about: "", body: "" })));
    const slots = added.map(({ id }) => this._idToShortId.get(id) ?? -1);
    for (const [field, name] of FIELDS.entries())
      this.#addField(
        field,
        added.map((document) => document[name]),
        slots,
      );
    return slots;
  }

  /** Word by word rather than page by page, so each is stemmed and looked up once for all the pages. */
  #addField(field: number, texts: readonly string[], slots: readonly number[]): void {
    const slotsByRun = new Map<string, number[]>();
    for (const [index, slot] of slots.entries()) {
      for (const run of runsOf(texts[index] ?? "")) {
        const found = slotsByRun.get(run);
        if (found) found.push(slot);
        else slotsByRun.set(run, [slot]);
      }
    }
    const lengths = new Uint32Array(this._nextId);
    for (const [run, found] of slotsByRun) {
      for (const { term } of wordsOf(run, "index")) {
        const fields = this._index.fetch(term, () => new Map());
        const counts = fields.get(field) ?? new Map<number, number>();
        fields.set(field, counts);
        for (const slot of found) {
          counts.set(slot, (counts.get(slot) ?? 0) + 1);
          lengths[slot] = (lengths[slot] ?? 0) + 1;
        }
      }
    }
    for (const slot of slots) this._fieldLength.get(slot)?.splice(field, 1, lengths[slot] ?? 0);
  }

  /** Frees what discarded documents left behind, in one go so that no update comes between. */
  async compact(): Promise<void> {
    if (this.dirtFactor > 0.1) await this.vacuum({ batchSize: Number.MAX_SAFE_INTEGER });
  }

  rank({ words, required }: Query, visibleSlots: readonly number[] | undefined): Ranking {
    this.#everything ??= this.#collect([...this._documentIds.keys()]);
    const collection = visibleSlots ? this.#collect(visibleSlots) : this.#everything;
    const scores = new Float64Array(this._nextId);
    const frequencies = new Float64Array(this._nextId);
    const hits: number[] = [];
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
      const found = this.#addFrequencies(terms, collection, frequencies);
      const rarity = Math.log(1 + (collection.size - found.length + 0.5) / (found.length + 0.5));
      const weight = rarity * (word.kind === "joined" ? JOINED_WEIGHT : isExact ? 1 : NEAR_WEIGHT);
      for (const slot of found) {
        const frequency = frequencies[slot] ?? 0;
        frequencies[slot] = 0;
        if (scores[slot] === 0) hits.push(slot);
        scores[slot] = (scores[slot] ?? 0) + (weight * frequency) / (frequency + SATURATION);
        if (isRequired) requiredFound[slot] = (requiredFound[slot] ?? 0) + 1;
      }
      if (found.length === 0) continue;
      for (const text of word.kind === "word" ? terms : [word.text]) matched.push({ text, weight });
    }
    const slots = hits.filter((slot) => requiredFound[slot] === required.length);
    return { slots, scores: new Float64Array(slots.map((slot) => scores[slot] ?? 0)), matched, corrected };
  }

  #collect(slots: readonly number[]): Collection {
    const isMember = new Uint8Array(this._nextId);
    for (const slot of slots) isMember[slot] = 1;
    const worths = WEIGHTS.map((weight, field) => {
      const lengths = slots.map((slot) => this._fieldLength.get(slot)?.[field] ?? 0);
      const average = sum(lengths) / slots.length || 1;
      const worth = new Float64Array(this._nextId);
      slots.forEach((slot, index) => {
        worth[slot] = weight / (1 + LENGTH_NORMALISATION * ((lengths[index] ?? 0) / average - 1));
      });
      return worth;
    });
    return { isMember, worths, size: slots.length };
  }

  #occurs(term: string, { isMember }: Collection): boolean {
    for (const counts of this._index.get(term)?.values() ?? []) {
      for (const slot of counts.keys()) if (isMember[slot]) return true;
    }
    return false;
  }

  /** Adds up by slot what the terms' occurrences are worth, and returns the slots that have any. */
  #addFrequencies(terms: readonly string[], { worths }: Collection, frequencies: Float64Array): number[] {
    const found: number[] = [];
    for (const term of terms) {
      const fields = this._index.get(term);
      for (const [field, worth] of worths.entries()) {
        fields?.get(field)?.forEach((count, slot) => {
          const frequency = count * (worth[slot] ?? 0);
          if (frequency > 0 && frequencies[slot] === 0) found.push(slot);
          frequencies[slot] = (frequencies[slot] ?? 0) + frequency;
        });
      }
    }
    return found;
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
