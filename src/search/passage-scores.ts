import { lengthNorm, tfSaturation } from "./bm25.js";
import type { Occurrence } from "./occurrences.js";
import { AVERAGE_LENGTH, type Passage } from "./passages.js";
import type { Wording } from "./wording.js";

/** What a search found in each passage of a document. A passage with nothing is left out. */
export type Found = ReadonlyMap<Passage, readonly Occurrence[]>;

/** What two neighbours in the query add by standing together, as a share of the lesser one's weight. */
const PROXIMITY_BOOST = 0.25;
/** The gap, of about two words, at which they add half of that. */
const HALF_PROXIMITY_GAP = 12;

/**
 * BM25 for each passage in which something was found, plus how close the words stand. A word counts once more
 * if the passage is read under it: in the document's name, a heading, a table's header or a list's lead.
 */
export function scorePassages(
  found: Found,
  foundInName: readonly Occurrence[],
  wording: Wording,
): Map<Passage, number> {
  const contexts = new Map<Passage | undefined, ReadonlySet<number>>([
    [undefined, wording.wordsIn(foundInName)],
  ]);
  const contextUnder = (passage: Passage | undefined): ReadonlySet<number> => {
    const context =
      contexts.get(passage) ??
      new Set([...contextUnder(passage?.parent), ...wording.wordsIn((passage && found.get(passage)) ?? [])]);
    contexts.set(passage, context);
    return context;
  };
  const scores = new Map<Passage, number>();
  for (const [passage, occurrences] of found) {
    const score = scoreOf(passage, occurrences, contextUnder(passage.parent), wording);
    if (score > 0) scores.set(passage, score);
  }
  return scores;
}

function scoreOf(
  passage: Passage,
  occurrences: readonly Occurrence[],
  context: ReadonlySet<number>,
  wording: Wording,
): number {
  const { weights } = wording;
  const counts: number[] = [];
  const lastEnds: number[] = [];
  /** For each word, how close it comes to the one before it in the query. */
  const proximity: number[] = [];
  for (const occurrence of occurrences) {
    const word = wording.indexOf(occurrence);
    if (word === undefined) continue;
    const { start, length } = occurrence;
    counts[word] = (counts[word] ?? 0) + 1;
    if (word > 0) proximity[word] = Math.max(proximity[word] ?? 0, proximityOf(lastEnds[word - 1], start));
    // In the other order they count for half.
    proximity[word + 1] = Math.max(proximity[word + 1] ?? 0, proximityOf(lastEnds[word + 1], start) / 2);
    lastEnds[word] = start + length;
  }
  if (counts.length === 0) return 0;
  const norm = lengthNorm((passage.end - passage.start) / AVERAGE_LENGTH);
  let score = 0;
  let weightBefore = 0;
  weights.forEach((weight, word) => {
    score += weight * tfSaturation(norm * (counts[word] ?? 0) + (context.has(word) ? 1 : 0));
    score += PROXIMITY_BOOST * Math.min(weight, weightBefore) * (proximity[word] ?? 0);
    weightBefore = weight;
  });
  return score;
}

function proximityOf(end: number | undefined, start: number): number {
  return end === undefined ? 0 : 1 / (1 + (Math.max(0, start - end - 1) / HALF_PROXIMITY_GAP) ** 2);
}
