import { uniqBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { documentOf } from "./document.js";
import { TermFinder } from "./occurrences.js";
import type { Scores } from "./search-index.js";
import { queryWords } from "./terms.js";

/** A word that no page has, and the words that were searched in its place. */
export interface Replacement {
  readonly typed: string;
  readonly used: readonly string[];
}

export function replacementsIn({ pages, rankings }: Scores): Replacement[] {
  const replacements = rankings
    .flatMap(({ words }) => words)
    .flatMap(({ word, terms, examples = [] }) => {
      const used = examples.map((position, index) => spellingOf(terms[index] ?? "", pages[position] as Page));
      return used.length > 0 ? { typed: word.text, used } : [];
    });
  return uniqBy(replacements, ({ typed }) => typed);
}

/** A term is mostly a stem, so the word is taken from a page that has it. */
function spellingOf(term: string, page: Page): string {
  const { title, about, body } = documentOf(page);
  const [first] = new TermFinder([term]).find([title, about, body].join("\n"), 1);
  const words = queryWords(first?.run ?? "").flatMap((word) => [word, ...word.humps]);
  return words.find((word) => word.term === term)?.text ?? term;
}
