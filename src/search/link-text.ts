import type { LinkGraph } from "../brain/links/link-graph.js";
import type { Page } from "../brain/page.js";
import { saturated } from "./bm25.js";
import { highest } from "./highest.js";
import type { TermFinder } from "./occurrences.js";
import type { Wording } from "./wording.js";

/** How many of the best matches have their links looked at. */
const SOURCES = 24;
/** How much of a search a label must say to count as a name for what it leads to. */
const LEAST_SHARE = 0.5;
/** What words count for in a label, against the same in the page. */
const LABEL_SHARE = 0.5;

/**
 * Raises the pages that others call by the words of a search. A label is part of its own page's text,
 * so the best matches are where such labels are found, and no index of labels is needed.
 */
export function addLinkText(
  wording: Wording,
  pages: readonly Page[],
  finder: TermFinder,
  graph: LinkGraph,
): void {
  const { scores, phrases } = wording;
  const sources = highest(scores, SOURCES).map((position) => pages[position] as Page);
  for (const [target, { callers, weight }] of calledPages(sources, wording, finder, graph)) {
    const position = pages.indexOf(target);
    const own = scores[position] ?? 0;
    // A phrase must be the page's own.
    if (own > 0 || phrases.length === 0)
      scores[position] = own + LABEL_SHARE * weight * saturated(callers.size);
  }
}

interface Calling {
  readonly callers: Set<Page>;
  /** Of the label that says most. */
  readonly weight: number;
}

function calledPages(
  sources: readonly Page[],
  wording: Wording,
  finder: TermFinder,
  graph: LinkGraph,
): Map<Page, Calling> {
  const called = new Map<Page, Calling>();
  for (const source of sources) {
    for (const link of source.links) {
      const found = finder.find(link.label);
      if (found.length === 0 || wording.weightIn(found) < LEAST_SHARE * wording.totalWeight) continue;
      const [target] = graph.targetsOf(link, source);
      if (!target || target === source) continue;
      // A table of contents only repeats the titles, which have been counted.
      const inTitle = new Set(finder.find(target.title).map(({ term }) => term));
      const weight = wording.weightIn(found.filter(({ term }) => !inTitle.has(term)));
      if (weight === 0) continue;
      const before = called.get(target) ?? { callers: new Set(), weight };
      called.set(target, { callers: before.callers.add(source), weight: Math.max(weight, before.weight) });
    }
  }
  return called;
}
