import { tfSaturation } from "./bm25.js";
import type { Corpus, SearchDocument } from "./document.js";
import type { TermFinder } from "./occurrences.js";
import { topK } from "./top-k.js";
import type { Wording } from "./wording.js";

/** How many of the best matches have their links looked at. */
const SOURCES = 24;
/** The share of a query's weight that a label must have to count as a name for what it leads to. */
const MIN_COVERAGE = 0.5;
/** What words count for in a label, against the same in the document. */
const LABEL_BOOST = 0.5;

/**
 * Raises the documents that others link to with the words of a search. A label is part of its own document's
 * text, so the best matches are where such labels are found, and no index of labels is needed.
 */
export function addLinkText<D extends SearchDocument>(
  wording: Wording,
  documents: readonly D[],
  finder: TermFinder,
  corpus: Corpus<D>,
): void {
  const { scores, phrases, totalWeight } = wording;
  const coversQuery = (label: string): boolean =>
    wording.weightIn(finder.find(label)) >= MIN_COVERAGE * totalWeight;
  /** The weight is that of the label that says most. */
  const linked = new Map<D, { sources: Set<D>; weight: number }>();
  for (const source of topK(scores, SOURCES).map((position) => documents[position] as D)) {
    for (const { label, target } of corpus.linksIn(source, coversQuery)) {
      // A table of contents only repeats the titles, which have been counted.
      const inTitle = wording.wordsIn(finder.find(target.title));
      const weight = wording.weightIn(
        finder.find(label).filter((found) => !inTitle.has(wording.indexOf(found) ?? -1)),
      );
      if (weight === 0 || target === source) continue;
      const before = linked.get(target) ?? { sources: new Set<D>(), weight };
      linked.set(target, { sources: before.sources.add(source), weight: Math.max(weight, before.weight) });
    }
  }
  for (const [target, { sources, weight }] of linked) {
    const position = documents.indexOf(target);
    const own = scores[position] ?? 0;
    // A phrase must be the document's own.
    if (own > 0 || phrases.length === 0)
      scores[position] = own + LABEL_BOOST * weight * tfSaturation(sources.size);
  }
}
