import { saturated, worthAt } from "./bm25.js";
import { FIELDS, type PageIndex } from "./page-index.js";

/** The documents that one search may see. All statistics are taken from these alone. */
export class Collection {
  readonly index: PageIndex;
  readonly slots: Uint32Array;
  /** By slot, or -1 for a document that is not in the collection. */
  readonly #positions: Int32Array;
  /** By position and then field, what one occurrence counts for. */
  readonly #worths: Float64Array;
  /** By position. All zero between uses. */
  readonly #frequencies: Float64Array;

  constructor(index: PageIndex, slots: Uint32Array) {
    this.index = index;
    this.slots = slots;
    this.#positions = new Int32Array(index.slotCount).fill(-1);
    this.#frequencies = new Float64Array(slots.length);
    const lengths = new Float64Array(slots.length * FIELDS.length);
    const totals = FIELDS.map(() => 0);
    slots.forEach((slot, position) => {
      this.#positions[slot] = position;
      index.fieldLengths(slot).forEach((length, field) => {
        lengths[position * FIELDS.length + field] = length;
        totals[field] = (totals[field] ?? 0) + length;
      });
    });
    this.#worths = lengths.map((length, cell) => {
      const average = (totals[cell % FIELDS.length] ?? 0) / slots.length || 1;
      return worthAt(length / average);
    });
  }

  has(term: string): boolean {
    return this.positionsOf(term).length > 0;
  }

  /** The positions of the documents that have the term, each once. */
  positionsOf(term: string): number[] {
    const found: number[] = [];
    this.index.forEachPosting(term, (slot) => {
      const position = this.#positions[slot] ?? -1;
      if (position >= 0 && position !== found.at(-1)) found.push(position);
    });
    return found;
  }

  /** Adds to each document's score what BM25F gives for these terms, taken as one. Returns their weight. */
  addScores(terms: readonly string[], share: number, scores: Float64Array): number {
    const frequencies = this.#frequencies;
    const found: number[] = [];
    for (const term of terms) {
      this.index.forEachPosting(term, (slot, field, count) => {
        const position = this.#positions[slot] ?? -1;
        if (position < 0) return;
        const before = frequencies[position] ?? 0;
        if (before === 0) found.push(position);
        frequencies[position] = before + count * (this.#worths[position * FIELDS.length + field] ?? 0);
      });
    }
    const weight = share * Math.log(1 + (this.slots.length - found.length + 0.5) / (found.length + 0.5));
    for (const position of found) {
      const frequency = frequencies[position] ?? 0;
      scores[position] = (scores[position] ?? 0) + weight * saturated(frequency);
      frequencies[position] = 0;
    }
    return weight;
  }
}
