import { sum, sumBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { renderExcerpts } from "../results/text/listing.js";
import type { Excerpt } from "../search/best-line.js";
import type { Matches } from "../search/matches.js";

/** How the first hits share what is left for passages. */
const PASSAGE_SHARES = [5, 3, 2];
const MAX_PASSAGES_LENGTH = 2_000;
const LINE_LENGTH = 140;

/** One line, as a hit has that is not among the first. */
export function lineFor(page: Page, matches: Matches): Excerpt[] {
  return matches.lineOf(page, LINE_LENGTH);
}

/** What to show of the best hits, in `room` characters for all. What one does not need goes to those above it. */
export function excerptsFor(hits: readonly Page[], matches: Matches, room: number): Excerpt[][] {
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
function passagesWithin(room: number, page: Page, matches: Matches): Excerpt[] {
  const passages = matches.passagesOf(page, room);
  const length = lengthOf(passages);
  return length <= room ? passages : matches.passagesOf(page, 0.9 * room * (room / length));
}

function lengthOf(excerpts: readonly Excerpt[]): number {
  return renderExcerpts(excerpts).length;
}
