import { plainText } from "../parser/plain-text.js";
import { type SearchDocument, searchablePath, searchableText } from "./document.js";
import type { Span } from "./meaning/chunks.js";
import type { Occurrence, TermFinder } from "./occurrences.js";
import { type Found, scorePassages } from "./passage-scores.js";
import { type Passage, passagesOf } from "./passages.js";
import { fused, type Wording } from "./wording.js";

/** A document in passages, with how well each meets a search. */
export interface Scan {
  readonly document: SearchDocument;
  readonly wordings: readonly Wording[];
  /** The document's plain text, in which the passages and occurrences lie. */
  readonly text: string;
  readonly passages: readonly Passage[];
  readonly found: Found;
  /** For the passages in which something was found. */
  readonly scores: ReadonlyMap<Passage, number>;
  readonly bestScore: number;
  /** Where it comes closest to the search in meaning, and what a passage there gains for being shown. */
  readonly closest?: Span & { readonly score: number };
}

export function scanDocument(
  document: SearchDocument,
  wordings: readonly Wording[],
  finder: TermFinder,
): Scan {
  const text = plainText(searchableText(document), document.dialect);
  const passages = passagesOf(document, text);
  const found = byPassage(finder.find(text), passages);
  const foundInName = finder.find(`${document.title} ${searchablePath(document)}`);
  const byWording = wordings.map((wording) => scorePassages(found, foundInName, wording));
  const scores = new Map<Passage, number>();
  let bestScore = 0;
  for (const passage of found.keys()) {
    const score = fused(wordings, (_, index) => byWording[index]?.get(passage) ?? 0);
    scores.set(passage, score);
    bestScore = Math.max(bestScore, score);
  }
  return { document, wordings, text, passages, found, scores, bestScore };
}

function byPassage(occurrences: readonly Occurrence[], passages: readonly Passage[]): Found {
  const found = new Map<Passage, Occurrence[]>();
  let index = 0;
  for (const occurrence of occurrences) {
    while (occurrence.start >= (passages[index + 1]?.start ?? Number.POSITIVE_INFINITY)) index++;
    const passage = passages[index] as Passage;
    const inPassage = found.get(passage);
    if (inPassage) inPassage.push(occurrence);
    else found.set(passage, [occurrence]);
  }
  return found;
}
