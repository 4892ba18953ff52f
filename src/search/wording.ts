import { sumBy } from "es-toolkit";
import type { Occurrence } from "./occurrences.js";
import { phrasePattern } from "./phrases.js";
import type { Ranking } from "./rank.js";

/** One way of putting a search: its words, each known by its index, and what the index made of them. */
export class Wording {
  /** By position among the caller's documents. One that does not match has 0. */
  readonly scores: Float64Array;
  readonly hasEveryWord: Uint8Array;
  readonly weights: readonly number[];
  readonly totalWeight: number;
  readonly phrases: readonly RegExp[];
  readonly #indexByTerm = new Map<string, number>();

  constructor({ words, scores, hasEveryWord, phrases }: Ranking) {
    this.scores = scores;
    this.hasEveryWord = hasEveryWord;
    this.weights = words.map(({ weight }) => weight);
    // With no words nothing is scored, and any divisor will do.
    this.totalWeight = sumBy(words, ({ weight }) => weight) || 1;
    this.phrases = phrases.map(phrasePattern);
    for (const [index, { terms }] of words.entries())
      for (const term of terms) this.#indexByTerm.set(term, index);
  }

  get terms(): string[] {
    return [...this.#indexByTerm.keys()];
  }

  indexOf({ term }: Occurrence): number | undefined {
    return this.#indexByTerm.get(term);
  }

  wordsIn(occurrences: readonly Occurrence[]): Set<number> {
    return new Set(
      occurrences.map((occurrence) => this.indexOf(occurrence)).filter((index) => index !== undefined),
    );
  }

  weightIn(occurrences: readonly Occurrence[]): number {
    return sumBy([...this.wordsIn(occurrences)], (index) => this.weights[index] ?? 0);
  }
}

/** One score from all. Each wording counts alike, and meeting one well is worth more than meeting several a little. */
export function fused(
  wordings: readonly Wording[],
  scoreFor: (wording: Wording, index: number) => number,
): number {
  let squares = 0;
  for (let index = 0; index < wordings.length; index++) {
    const wording = wordings[index] as Wording;
    const share = scoreFor(wording, index) / wording.totalWeight;
    squares += share * share;
  }
  return Math.sqrt(squares);
}
