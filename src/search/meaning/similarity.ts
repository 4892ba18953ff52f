import { maxBy } from "es-toolkit";
import type { SearchDocument } from "../document.js";
import type { Span } from "./chunks.js";
import { cosine, type Vector } from "./vector.js";

export interface EmbeddedChunk extends Span {
  readonly vector: Vector;
}

/** How close in meaning the caller's documents are to a search. */
export interface Similarities {
  /** By position, from 0 to 1. One that is not embedded yet has 0. */
  readonly scores: Float64Array;
  /** The score from which a document is about the search, and not near it by chance. */
  readonly threshold: number;
  /** Sentences on what could not be compared. */
  readonly notes: readonly string[];
  /** Where a document comes closest. */
  spanAt(position: number): Span | undefined;
}

/** Meaning, as a search sees it. */
export interface MeaningRanker {
  /** Embeds in the background those of a brain's documents, hidden ones too, that it lacks. */
  follow(documents: readonly SearchDocument[]): void;
  /** Never rejects, and waits for no document. */
  compare(
    to: readonly string[] | SearchDocument,
    documents: readonly SearchDocument[],
  ): Promise<Similarities>;
}

/**
 * Texts that mean nothing. A similarity is measured from that of the closest of these, since each model has a
 * range of its own, and nonsense is close to much. The other documents play no part, so hidden ones cannot.
 */
export const DECOYS: readonly string[] = [
  "xqzv jkwp fmbt grrlx",
  "asdf qwerty zxcv hjkl",
  "blorf snizzle wumpat florbix",
  "Lorem ipsum dolor sit amet",
  // To a model that does not know a script, all that is written in it is alike.
  "остравен подукасия мелитров",
  "الترمنة ويسعدبة قفحلام",
  "أإبجدة هوزية سعفصن",
  "τανοσερι πλυκαμος",
  "המשלות ירבנאים",
  "करसमान तिलेपद",
  "하는이가 지다리",
  "之乎者也のはに",
];

/** Unrelated texts come this close, even where the decoys happen not to. */
const MIN_FLOOR = 0.1;
/** The more documents there are, the closer one of them comes by chance. */
const THRESHOLD = { base: 0.04, forEachTenfold: 0.05 };

/** Each document counts with its closest chunk, to any of the queries. */
export function similaritiesOf(
  queries: readonly Vector[],
  decoys: readonly Vector[],
  documents: readonly (readonly EmbeddedChunk[] | undefined)[],
): Omit<Similarities, "notes"> {
  const measures = queries.map((query) => ({
    query,
    floor: Math.max(MIN_FLOOR, ...decoys.map((decoy) => cosine(query, decoy))),
  }));
  const scoreOf = ({ vector }: EmbeddedChunk): number => {
    let best = 0;
    for (const { query, floor } of measures)
      best = Math.max(best, (cosine(query, vector) - floor) / Math.max(1 - floor, 0.01));
    return best;
  };
  const scores = new Float64Array(documents.length);
  documents.forEach((chunks = [], position) => {
    for (const chunk of chunks) scores[position] = Math.max(scores[position] ?? 0, scoreOf(chunk));
  });
  const threshold = THRESHOLD.base + THRESHOLD.forEachTenfold * Math.log10(documents.length + 1);
  return { scores, threshold, spanAt: (position) => maxBy(documents[position] ?? [], scoreOf) };
}
