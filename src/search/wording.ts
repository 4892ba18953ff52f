import { sumBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { findableText } from "./document.js";
import type { Occurrence } from "./occurrences.js";
import { plainText } from "./plain-text.js";
import { phrasePattern } from "./query.js";
import type { Ranking } from "./rank.js";
import { fold } from "./terms.js";

/** One way of putting a search: its words, each known by its index, and what the index made of them. */
export class Wording {
  /** By position among the caller's pages. A page that does not match has 0. */
  readonly scores: Float64Array;
  readonly weights: readonly number[];
  readonly totalWeight: number;
  readonly phrases: readonly RegExp[];
  readonly #indexByTerm = new Map<string, number>();

  constructor({ words, scores, phrases }: Ranking) {
    this.scores = scores;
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
    return new Set(occurrences.flatMap((occurrence) => this.indexOf(occurrence) ?? []));
  }

  weightIn(occurrences: readonly Occurrence[]): number {
    return sumBy([...this.wordsIn(occurrences)], (index) => this.weights[index] ?? 0);
  }

  dropWithoutPhrases(pages: readonly Page[]): void {
    if (this.phrases.length === 0) return;
    for (const [position, page] of pages.entries())
      if (this.scores[position] !== 0 && !this.#hasPhrases(page)) this.scores[position] = 0;
  }

  /** A phrase may stand in the page as it is typed, or as it is read. */
  #hasPhrases(page: Page): boolean {
    const text = findableText(page);
    const typed = fold([page.path, page.title, text].join("\0"));
    const missing = this.phrases.filter((phrase) => !phrase.test(typed));
    const read = missing.length > 0 ? fold(plainText(text, page.dialect)) : "";
    return missing.every((phrase) => phrase.test(read));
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
