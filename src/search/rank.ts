import { uniqBy } from "es-toolkit";
import type { Collection } from "./collection.js";
import { nearTerms } from "./near-terms.js";
import type { Query } from "./query.js";
import type { Word } from "./terms.js";

export interface WeightedWord {
  readonly word: Word;
  /** The word's own term, or those that stand in for it. None if it leads to no page. */
  readonly terms: readonly string[];
  readonly weight: number;
  /** If no page has the word: for each of the terms, the position of a page that has it. */
  readonly examples?: readonly number[];
}

export interface Ranking {
  /** By position in the collection. A page that does not match has 0. */
  readonly scores: Float64Array;
  readonly words: readonly WeightedWord[];
  /** The query's, which the index cannot check. */
  readonly phrases: readonly string[];
}

const JOINED_SHARE = 0.5;
const NEAR_SHARE = 0.5;
const MAX_REPLACED_WORDS = 6;

/** Scores every page by BM25F. */
export function rank({ words, required, phrases }: Query, collection: Collection): Ranking {
  const scores = new Float64Array(collection.slots.length);
  const isKept = ({ term }: Word): boolean => required.includes(term) || collection.has(term);
  const missing = new Set(words.filter((word) => !isKept(word)));
  // A camelCase name that no page has is looked for in its parts.
  const searched = words.flatMap((word) => (missing.has(word) && word.humps.length > 0 ? word.humps : word));
  let replacementsLeft = MAX_REPLACED_WORDS;
  const weighted = uniqBy(searched, ({ term }) => term).map((word): WeightedWord => {
    if (word.kind === "word" && missing.has(word) && replacementsLeft-- > 0) {
      const terms = nearTerms(word, collection);
      const examples = terms.map((term) => collection.positionsOf(term).reduce((a, b) => Math.min(a, b)));
      return { word, terms, examples, weight: collection.addScores(terms, NEAR_SHARE, scores) };
    }
    const share = word.kind === "joined" ? JOINED_SHARE : 1;
    return { word, terms: [word.term], weight: collection.addScores([word.term], share, scores) };
  });
  for (const term of required) keepOnly(scores, collection.positionsOf(term));
  return { scores, words: weighted, phrases };
}

function keepOnly(scores: Float64Array, positions: readonly number[]): void {
  const kept = positions.map((position) => scores[position] ?? 0);
  scores.fill(0);
  for (const [index, position] of positions.entries()) scores[position] = kept[index] ?? 0;
}
