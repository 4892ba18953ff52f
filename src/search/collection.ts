import { uniq } from "es-toolkit";
import { compareCodePoints } from "../platform/text.js";
import { idf, lengthNorm, tfSaturation } from "./bm25.js";
import { NAME_FIELDS } from "./name-fields.js";
import { isInflection, stemOf } from "./stem.js";
import type { TermIndex, WordForm } from "./term-index.js";
import type { Word } from "./tokenize.js";

/** Where some word forms occur, taken as one term. */
export interface TermMatch {
  /** Those of the forms that are in the collection. */
  readonly forms: readonly WordForm[];
  readonly positions: readonly number[];
  /** For each of the positions, BM25F's frequency over all fields. */
  readonly frequencies: readonly number[];
}

const FIELD_COUNT = NAME_FIELDS.length + 1;
const TEXT_FIELD = NAME_FIELDS.length;

/**
 * The documents that one search may see, each known by its position among them.
 * All statistics are taken from these alone.
 */
export class Collection {
  readonly index: TermIndex;
  readonly docIds: Uint32Array;
  /** By document id, or -1 for one that is not in the collection. */
  readonly #positions: Int32Array;
  /** By position and then field. */
  readonly #lengthNorms: Float64Array;
  /** By position. All zero between uses. */
  readonly #accumulators: Float64Array;

  constructor(index: TermIndex, docIds: Uint32Array) {
    this.index = index;
    this.docIds = docIds;
    this.#positions = new Int32Array(index.docIdLimit).fill(-1);
    this.#accumulators = new Float64Array(docIds.length);
    docIds.forEach((docId, position) => {
      this.#positions[docId] = position;
    });
    const lengths = new Float64Array(docIds.length * FIELD_COUNT);
    const totals = new Float64Array(FIELD_COUNT);
    for (const document of index.documents.values()) {
      const position = this.#positions[document.docId] ?? -1;
      if (position < 0) continue;
      document.lengths.forEach((length, field) => {
        lengths[position * FIELD_COUNT + field] = length;
        totals[field] = (totals[field] ?? 0) + length;
      });
    }
    this.#lengthNorms = lengths.map((length, cell) => {
      const average = (totals[cell % FIELD_COUNT] ?? 0) / docIds.length || 1;
      return lengthNorm(length / average);
    });
  }

  get size(): number {
    return this.docIds.length;
  }

  /** The forms that share a term's English stem, also those that only hidden documents have. */
  formsOf(term: string): readonly WordForm[] {
    return this.index.stems.get(stemOf(term)) ?? [];
  }

  /** The same for a word, in every language. An exact match in another language is listed twice, and counts so. */
  variantsOf(word: Word): WordForm[] {
    return [...this.formsOf(word.term), ...this.#foreignFormsOf(word)];
  }

  /** Those of a word's variants that are the same word. */
  inflectionsOf(word: Word): WordForm[] {
    const english = this.formsOf(word.term).filter(({ term }) => isInflection(term, word.term));
    return [...english, ...this.#foreignFormsOf(word)];
  }

  #foreignFormsOf(word: Word): WordForm[] {
    const { stemmers, stems } = this.index;
    return stemmers.stemsOf(word).flatMap((stem) => stems.get(stem) ?? []);
  }

  forEachWith(form: WordForm, visit: (position: number, frequency: number) => void): void {
    this.index.forEachPosting(form, (docId, frequency) => {
      const position = this.#positions[docId] ?? -1;
      if (position >= 0) visit(position, frequency);
    });
  }

  match(candidates: readonly WordForm[]): TermMatch {
    const accumulators = this.#accumulators;
    const positions: number[] = [];
    const add = (position: number, field: number, frequency: number): void => {
      const before = accumulators[position] ?? 0;
      if (before === 0) positions.push(position);
      accumulators[position] = before + frequency * (this.#lengthNorms[position * FIELD_COUNT + field] ?? 0);
    };
    // In a fixed order, since the order of a sum changes its last digits, and hidden documents change that of the index.
    const forms = candidates
      .toSorted((a, b) => compareCodePoints(a.term, b.term))
      .filter((form) => {
        let isPresent = false;
        this.forEachWith(form, (position, frequency) => {
          isPresent = true;
          add(position, TEXT_FIELD, frequency);
        });
        return isPresent;
      });
    const stems = uniq(forms.map(({ stem }) => stem));
    for (const [field, name] of stems.length > 0 ? NAME_FIELDS.entries() : []) {
      this.index.names.forEachMatch(stems, name, (docId) => {
        const position = this.#positions[docId] ?? -1;
        if (position >= 0) add(position, field, 1);
      });
    }
    const frequencies = positions.map((position) => accumulators[position] ?? 0);
    for (const position of positions) accumulators[position] = 0;
    return { forms, positions, frequencies };
  }

  /** Adds what BM25F gives for a term to each document's score. Returns the term's weight. */
  addScores({ positions, frequencies }: TermMatch, boost: number, scores: Float64Array): number {
    const weight = boost * idf(positions.length, this.size);
    positions.forEach((position, index) => {
      scores[position] = (scores[position] ?? 0) + weight * tfSaturation(frequencies[index] ?? 0);
    });
    return weight;
  }

  /** By position, 1 for each document that has a form of every group. */
  havingAll(groups: readonly (readonly WordForm[])[]): Uint8Array {
    let having = new Uint8Array(this.size).fill(1);
    for (const forms of groups) {
      const [before, next] = [having, new Uint8Array(this.size)];
      for (const form of forms) {
        this.forEachWith(form, (position) => {
          next[position] = before[position] ?? 0;
        });
      }
      having = next;
      if (!having.includes(1)) break;
    }
    return having;
  }
}
