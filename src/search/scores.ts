import type { Corpus, SearchDocument } from "./document.js";
import { linkScores } from "./like.js";
import type { Similarities } from "./meaning/similarity.js";
import { hasPhrases } from "./phrases.js";
import { topK } from "./top-k.js";
import type { Wording } from "./wording.js";

/** Of a similarity in the sum, where a score by words has 1. */
const MEANING_WEIGHT = 1.5;
/** Most documents share some word, so one is alike if it has this share of the score at this rank. The first may be copies. */
const ALIKE = { share: 0.4, rank: 3 };

/** What all rankers together make of each document that the caller sees, by its position among them. */
export class Scores<D extends SearchDocument> {
  /** Over all wordings. 0 for a document that does not match. */
  readonly byWords: Float64Array;
  readonly hasEveryWord: Uint8Array;
  readonly similarities: Similarities | undefined;
  readonly #documents: readonly D[];

  constructor(documents: readonly D[], similarities: Similarities | undefined) {
    this.#documents = documents;
    this.byWords = new Float64Array(documents.length);
    this.hasEveryWord = new Uint8Array(documents.length);
    this.similarities = similarities;
  }

  /** Neither part is scaled by the other documents' scores. */
  at(position: number): number {
    return (this.byWords[position] ?? 0) + this.byMeaningAt(position);
  }

  byMeaningAt(position: number): number {
    return MEANING_WEIGHT * (this.similarities?.scores[position] ?? 0);
  }

  isClose(position: number): boolean {
    return (this.similarities?.scores[position] ?? 0) >= (this.similarities?.threshold ?? 1);
  }

  /** Fuses as `fused` does, for all documents at once. */
  add({ scores, hasEveryWord, totalWeight }: Wording): void {
    for (let position = 0; position < scores.length; position++) {
      const score = (scores[position] ?? 0) / totalWeight;
      if (score === 0) continue;
      const before = this.byWords[position] ?? 0;
      this.byWords[position] = Math.sqrt(before * before + score * score);
      this.hasEveryWord[position] ||= hasEveryWord[position] ?? 0;
    }
  }

  matchAll(): void {
    this.byWords.fill(1);
    this.hasEveryWord.fill(1);
  }

  exclude(hasEveryWord: Uint8Array, phrases: readonly RegExp[]): void {
    for (const [position, document] of this.#documents.entries()) {
      const isHit = this.byWords[position] || this.isClose(position);
      if (isHit && hasEveryWord[position] && hasPhrases(document, phrases)) this.drop(position);
    }
  }

  keepAlike(source: D, corpus: Corpus<D>): void {
    const byLinks = linkScores(source, corpus);
    const fused = Float64Array.from(this.#documents, (document, position) => {
      if (document.path === source.path) this.drop(position);
      else this.byWords[position] = (this.byWords[position] ?? 0) + (byLinks.get(document) ?? 0);
      return this.at(position);
    });
    const least = ALIKE.share * (fused[topK(fused, ALIKE.rank).at(-1) ?? 0] ?? 0);
    for (const [position, document] of this.#documents.entries())
      if ((fused[position] ?? 0) < least && !byLinks.has(document)) this.drop(position);
  }

  drop(position: number): void {
    this.byWords[position] = 0;
    this.hasEveryWord[position] = 0;
    this.similarities?.scores.fill(0, position, position + 1);
  }
}
