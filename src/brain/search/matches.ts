import { compareCodePoints, foldAccents, nameKey } from "../../parser/text.js";
import type { Page } from "../page.js";
import { bestLine, type Excerpt } from "./best-line.js";
import { phrasePattern, type Query } from "./query.js";
import { findableText, type ScoredPage, type Scores } from "./search-index.js";

export interface Matches {
  /** The best first. */
  readonly pages: readonly Page[];
  readonly corrected: readonly string[];
  excerptOf(page: Page): Excerpt | undefined;
}

const PHRASE_WEIGHT = 1000;

/** Puts scored pages in order, those that the query names ahead of all others. */
export function orderMatches(text: string, query: Query, scores: Scores, named: readonly Page[]): Matches {
  const patterns = query.phrases.map(phrasePattern);
  const hasPhrases = ({ page }: ScoredPage): boolean => {
    const folded = foldAccents([page.path, page.title, findableText(page)].join("\0"));
    return patterns.every((pattern) => pattern.test(folded));
  };
  const hits = patterns.length > 0 ? scores.pages.filter(hasPhrases) : scores.pages;
  hits.sort((a, b) => b.score - a.score || compareCodePoints(a.page.path, b.page.path));
  const ranked = hits.map(({ page }) => page);

  const key = nameKey(text);
  const closeness = (page: Page): number => (page.title === text ? 2 : Number(nameKey(page.title) === key));
  const isNamed = new Set(
    named.filter((page) => closeness(page) > 0 || page.aliases.some((alias) => nameKey(alias) === key)),
  );
  const first = ranked.filter((page) => isNamed.has(page)).sort((a, b) => closeness(b) - closeness(a));
  const words = [
    ...scores.matched,
    ...query.phrases.map((phrase) => ({ text: phrase, weight: PHRASE_WEIGHT })),
  ];
  return {
    pages: first.length > 0 ? [...new Set([...first, ...ranked])] : ranked,
    corrected: scores.corrected,
    excerptOf: (page) => bestLine(page, words),
  };
}
