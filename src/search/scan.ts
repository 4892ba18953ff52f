import type { Page } from "../brain/page.js";
import { findablePath, findableText } from "./document.js";
import type { Occurrence, TermFinder } from "./occurrences.js";
import { type Found, scorePassages } from "./passage-scores.js";
import { type Passage, passagesOf } from "./passages.js";
import { plainText } from "./plain-text.js";
import { fused, type Wording } from "./wording.js";

/** A page in passages, with how well each meets a search. */
export interface Scan {
  readonly page: Page;
  readonly wordings: readonly Wording[];
  /** The page's plain text, in which the passages and occurrences lie. */
  readonly text: string;
  readonly passages: readonly Passage[];
  readonly found: Found;
  /** For the passages in which something was found. */
  readonly scores: ReadonlyMap<Passage, number>;
  readonly bestScore: number;
}

export function scanPage(page: Page, wordings: readonly Wording[], finder: TermFinder): Scan {
  const text = plainText(findableText(page), page.dialect);
  const passages = passagesOf(page, text);
  const found = byPassage(finder.find(text), passages);
  const foundInName = finder.find(`${page.title} ${findablePath(page)}`);
  const byWording = wordings.map((wording) => scorePassages(found, foundInName, wording));
  const scores = new Map<Passage, number>();
  let bestScore = 0;
  for (const passage of found.keys()) {
    const score = fused(wordings, (_, index) => byWording[index]?.get(passage) ?? 0);
    scores.set(passage, score);
    bestScore = Math.max(bestScore, score);
  }
  return { page, wordings, text, passages, found, scores, bestScore };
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
