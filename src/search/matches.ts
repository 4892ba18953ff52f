import { once } from "es-toolkit";
import { nameKey } from "../platform/text.js";
import type { Excerpt } from "./best-line.js";
import type { Corpus, SearchDocument } from "./document.js";
import { lineOf, passagesWithin } from "./excerpts.js";
import { addLinkText } from "./link-text.js";
import { notesOn } from "./notes.js";
import { TermFinder } from "./occurrences.js";
import { hasPhrases, phrasePattern } from "./phrases.js";
import type { Ranking } from "./rank.js";
import { type Scan, scanDocument } from "./scan.js";
import { byScore, topK } from "./top-k.js";
import { Wording } from "./wording.js";

export interface Hits<D> {
  /** The best first. */
  readonly pages: D[];
  /** How many match in all, and how many of those have every word. */
  readonly total: number;
  readonly complete: number;
}

/** The documents that match any wording of a search. */
export interface Matches<D extends SearchDocument = SearchDocument> {
  /** Sentences on exclusions, and on words that stand in for others. */
  readonly notes: readonly string[];
  /** The first `count` of those that are wanted. */
  best(count: number, isWanted: (document: D) => boolean): Hits<D>;
  /** Whether it has every word of some wording, as typed or inflected. */
  hasEveryWord(document: D): boolean;
  /** A hit's best line, in about `length` characters. */
  lineOf(document: D, length: number): Excerpt[];
  /** A hit's best passages, in about `length` characters. */
  passagesOf(document: D, length: number): Excerpt[];
}

/** The hits that are ranked again by their best passage: this many at most, within reach of the best score. */
const RERANK = { documents: 20, bytes: 4_000_000, shareOfBest: 0.6 };
/** Far above any score, so that a document's own name picks it. */
const TIER = 1_000;
const TIERS = { exactTitle: 3, title: 2, alias: 1, other: 0, demoted: -1 };

export class RankedMatches<D extends SearchDocument> implements Matches<D> {
  readonly notes: readonly string[];
  readonly #query: string;
  readonly #documents: readonly D[];
  readonly #corpus: Corpus<D>;
  readonly #wordings: readonly Wording[];
  readonly #finder: TermFinder;
  /** By position, over all wordings. */
  readonly #scores: Float64Array;
  readonly #isComplete: Uint8Array;
  readonly #scans = new Map<D, Scan>();

  /** `documents` are those that the caller sees. A ranking knows each by its position among them. */
  constructor(query: string, documents: readonly D[], rankings: readonly Ranking[], corpus: Corpus<D>) {
    this.notes = notesOn(rankings);
    this.#query = query;
    this.#documents = documents;
    this.#corpus = corpus;
    this.#wordings = rankings.map((ranking) => new Wording(ranking));
    this.#finder = new TermFinder(this.#wordings.flatMap(({ terms }) => terms));
    this.#scores = new Float64Array(documents.length);
    this.#isComplete = new Uint8Array(documents.length);
    for (const wording of this.#wordings) this.#addWording(wording);

    const exclusions = rankings.flatMap((ranking) => ranking.exclusions);
    if (exclusions.length > 0 && rankings.every(({ words }) => words.length === 0)) {
      this.#scores.fill(1);
      this.#isComplete.fill(1);
    }
    for (const { hasEveryWord, phrases } of exclusions)
      this.#exclude(hasEveryWord, phrases.map(phrasePattern));
  }

  best(count: number, isWanted: (document: D) => boolean): Hits<D> {
    const documents = this.#documents;
    const scores = this.#scores.slice();
    let total = 0;
    let complete = 0;
    for (let position = 0; position < scores.length; position++) {
      const score = scores[position] ?? 0;
      const document = documents[position] as D;
      if (score > 0 && isWanted(document)) {
        if (this.#corpus.isDemoted(document)) scores[position] = score + TIER * TIERS.demoted;
        total++;
        complete += this.#isComplete[position] ?? 0;
      } else scores[position] = 0;
    }
    for (const document of this.#corpus.named) {
      const position = documents.indexOf(document);
      const score = scores[position] ?? 0;
      if (score > 0) scores[position] = score + TIER * this.#tierOf(document);
    }
    // The same hits are ranked again whatever the count, and they only gain, so a cursor neither skips nor repeats.
    const best = topK(scores, Math.max(count, RERANK.documents));
    this.#addPassageScores(best.slice(0, RERANK.documents), scores);
    const ordered = byScore(best, scores).slice(0, count);
    return { pages: ordered.map((position) => documents[position] as D), total, complete };
  }

  hasEveryWord(document: D): boolean {
    return this.#complete().has(document);
  }

  lineOf(document: D, length: number): Excerpt[] {
    return lineOf(this.#scan(document), length, (name) => this.#corpus.headingFor(document, name));
  }

  passagesOf(document: D, length: number): Excerpt[] {
    return passagesWithin(this.#scan(document), length, (name) => this.#corpus.headingFor(document, name));
  }

  readonly #complete = once(
    () => new Set(this.#documents.filter((_, position) => this.#isComplete[position])),
  );

  /** Fuses as `fused` does, for all documents at once. */
  #addWording(wording: Wording): void {
    const { scores, phrases, hasEveryWord, totalWeight } = wording;
    if (phrases.length > 0) {
      for (const [position, document] of this.#documents.entries())
        if (scores[position] && !hasPhrases(document, phrases)) scores[position] = 0;
    }
    addLinkText(wording, this.#documents, this.#finder, this.#corpus);
    for (let position = 0; position < scores.length; position++) {
      const score = (scores[position] ?? 0) / totalWeight;
      if (score === 0) continue;
      this.#scores[position] = Math.sqrt((this.#scores[position] ?? 0) ** 2 + score ** 2);
      this.#isComplete[position] ||= hasEveryWord[position] ?? 0;
    }
  }

  #exclude(hasEveryWord: Uint8Array, phrases: readonly RegExp[]): void {
    for (const [position, document] of this.#documents.entries()) {
      if (!this.#scores[position] || !hasEveryWord[position] || !hasPhrases(document, phrases)) continue;
      this.#scores[position] = 0;
      this.#isComplete[position] = 0;
    }
  }

  #addPassageScores(positions: readonly number[], scores: Float64Array): void {
    const scoreAt = (position: number): number => this.#scores[position] ?? 0;
    const threshold = RERANK.shareOfBest * Math.max(...positions.map(scoreAt));
    let bytesLeft = RERANK.bytes;
    for (const position of positions) {
      if (scoreAt(position) < threshold || bytesLeft <= 0) continue;
      const document = this.#documents[position] as D;
      const scan = this.#scan(document);
      this.#scans.set(document, scan);
      scores[position] = (scores[position] ?? 0) + scan.bestScore;
      bytesLeft -= document.size;
    }
  }

  #scan(document: D): Scan {
    return this.#scans.get(document) ?? scanDocument(document, this.#wordings, this.#finder);
  }

  #tierOf({ title, aliases }: D): number {
    const isQuery = (name: string): boolean => nameKey(name) === nameKey(this.#query);
    if (title === this.#query) return TIERS.exactTitle;
    if (isQuery(title)) return TIERS.title;
    return aliases.some(isQuery) ? TIERS.alias : TIERS.other;
  }
}
