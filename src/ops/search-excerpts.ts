import { sum, sumBy } from "es-toolkit";
import { headingFor } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import { isPartHeading } from "../formats/kinds.js";
import { isPageName } from "../platform/paths.js";
import { headingAt } from "../query/find-lines.js";
import { renderExcerpts } from "../results/text/listing.js";
import type { Excerpt } from "../search/best-line.js";
import type { Matches } from "../search/matches.js";

/** How the first hits share what is left for passages. */
const PASSAGE_SHARES = [5, 3, 2];
const MAX_PASSAGES_LENGTH = 2_000;
const LINE_LENGTH = 140;

/** One line, as a hit has that is not among the first. */
export function lineFor(page: Page, matches: Matches<Page>): Excerpt[] {
  return placed(matches.lineOf(page, LINE_LENGTH), page);
}

/** What to show of the best hits, in `room` characters for all. What one does not need goes to those above it. */
export function excerptsFor(hits: readonly Page[], matches: Matches<Page>, room: number): Excerpt[][] {
  const shown = hits.slice(PASSAGE_SHARES.length).map((page) => lineFor(page, matches));
  let left = room - sumBy(shown, lengthOf);
  for (const [rank, page] of [...hits.slice(0, PASSAGE_SHARES.length).entries()].reverse()) {
    const share = (PASSAGE_SHARES[rank] ?? 0) / sum(PASSAGE_SHARES.slice(0, rank + 1));
    const passages = passagesWithin(Math.min(left * share, MAX_PASSAGES_LENGTH), page, matches);
    shown.unshift(passages);
    left -= lengthOf(passages);
  }
  // Long names can leave too little for a line of each. The last hits then go without.
  for (let rank = shown.length - 1; left < 0 && rank >= 0; rank--) {
    left += lengthOf(shown[rank] ?? []);
    shown[rank] = [];
  }
  return shown;
}

/** Passages are chosen by an estimate of their length, so a choice that is too long is made again. */
function passagesWithin(room: number, page: Page, matches: Matches<Page>): Excerpt[] {
  const passages = placed(matches.passagesOf(page, room), page);
  const length = lengthOf(passages);
  return length <= room ? passages : placed(matches.passagesOf(page, 0.9 * room * (room / length)), page);
}

/** People cite a document by its page or slide, so that goes before the name of a section. */
export function placed(excerpts: Excerpt[], page: Page): Excerpt[] {
  if (isPageName(page.path)) return excerpts;
  return excerpts.map((excerpt) => {
    const part = page.headings.findLast(({ depth, line }) => depth === 1 && line <= excerpt.line);
    const heading = headingAt(page, excerpt.line);
    if (!part || !heading || !isPartHeading(part.text)) return excerpt;
    const name = `${part.text}#${heading.text}`;
    return { ...excerpt, section: headingFor(page, name) === heading ? name : part.text };
  });
}

function lengthOf(excerpts: readonly Excerpt[]): number {
  return renderExcerpts(excerpts).length;
}
