import type { LinkGraph } from "../brain/links/link-graph.js";
import type { Page } from "../brain/page.js";
import { nameKey } from "../platform/text.js";
import type { Excerpt } from "./best-line.js";
import { lineOf, passagesWithin } from "./excerpts.js";
import { byPoints, highest } from "./highest.js";
import { addLinkText } from "./link-text.js";
import { TermFinder } from "./occurrences.js";
import { type Replacement, replacementsIn } from "./replacements.js";
import { type Scan, scanPage } from "./scan.js";
import type { Scores } from "./search-index.js";
import { fused, Wording } from "./wording.js";

/** What a search goes by, besides the words of the pages. */
export interface Surroundings {
  readonly links: LinkGraph;
  /** Every page that has the query as a name. */
  readonly named: ReadonlySet<Page>;
  isExcluded(page: Page): boolean;
}

/** The pages that are read for their passages: this many at most, within reach of the best score. */
const READ = { pages: 40, bytes: 4_000_000, shareOfBest: 0.6 };
/** Far above any score, so that a page's own name picks the page. */
const TIER = 1_000;
const TIERS = { exactTitle: 3, title: 2, alias: 1, other: 0, excluded: -1 };

/** The pages that match any wording of a search. */
export class Matches {
  readonly replacements: readonly Replacement[];
  readonly #text: string;
  readonly #around: Surroundings;
  readonly #pages: readonly Page[];
  readonly #wordings: readonly Wording[];
  readonly #finder: TermFinder;
  readonly #scans = new Map<Page, Scan>();

  /** `text` is the first wording, as it was typed. */
  constructor(text: string, scores: Scores, around: Surroundings) {
    this.replacements = replacementsIn(scores);
    this.#text = text;
    this.#around = around;
    this.#pages = scores.pages;
    this.#wordings = scores.rankings.map((ranking) => new Wording(ranking));
    this.#finder = new TermFinder(this.#wordings.flatMap(({ terms }) => terms));
    for (const wording of this.#wordings) {
      wording.dropWithoutPhrases(this.#pages);
      addLinkText(wording, this.#pages, this.#finder, around.links);
    }
  }

  /** The first `count` matches that are wanted, the best first, and how many are wanted in all. */
  best(count: number, isWanted: (page: Page) => boolean): { pages: Page[]; total: number } {
    const pages = this.#pages;
    const scoreAt = (position: number): number =>
      fused(this.#wordings, ({ scores }) => scores[position] ?? 0);
    const points = new Float64Array(pages.length);
    let total = 0;
    pages.forEach((page, position) => {
      const score = scoreAt(position);
      if (score === 0 || !isWanted(page)) return;
      points[position] = score + TIER * this.#tierOf(page);
      total++;
    });
    // The same pages are read whatever the count, and they only gain, so a cursor neither skips nor repeats.
    const best = highest(points, Math.max(count, READ.pages));
    const contenders = best.slice(0, READ.pages);
    const least = READ.shareOfBest * Math.max(...contenders.map(scoreAt));
    let bytesLeft = READ.bytes;
    for (const position of contenders) {
      if (scoreAt(position) < least || bytesLeft <= 0) continue;
      const page = pages[position] as Page;
      const scan = this.#scan(page);
      this.#scans.set(page, scan);
      points[position] = (points[position] ?? 0) + scan.bestScore;
      bytesLeft -= page.size;
    }
    const ordered = byPoints(best, points).slice(0, count);
    return { pages: ordered.map((position) => pages[position] as Page), total };
  }

  /** A hit's best line, in about `length` characters. */
  lineOf(page: Page, length: number): Excerpt[] {
    return lineOf(this.#scan(page), length);
  }

  /** A hit's best passages, in about `length` characters. */
  passagesOf(page: Page, length: number): Excerpt[] {
    return passagesWithin(this.#scan(page), length);
  }

  #scan(page: Page): Scan {
    return this.#scans.get(page) ?? scanPage(page, this.#wordings, this.#finder);
  }

  #tierOf(page: Page): number {
    if (this.#around.isExcluded(page)) return TIERS.excluded;
    if (this.#around.named.size === 0 || !this.#around.named.has(page)) return TIERS.other;
    const isSame = (name: string): boolean => nameKey(name) === nameKey(this.#text);
    if (page.title === this.#text) return TIERS.exactTitle;
    if (isSame(page.title)) return TIERS.title;
    return page.aliases.some(isSame) ? TIERS.alias : TIERS.other;
  }
}
