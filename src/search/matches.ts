import { once } from "es-toolkit";
import { nameKey } from "../platform/text.js";
import type { Excerpt } from "./best-line.js";
import type { Corpus, Search, SearchDocument } from "./document.js";
import { lineOf, passagesWithin } from "./excerpts.js";
import { linkScores, nearCopyTest } from "./like.js";
import { addLinkText } from "./link-text.js";
import type { Similarities } from "./meaning/similarity.js";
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
  /** How many match by words, and how many of those have every word. */
  readonly total: number;
  readonly complete: number;
  /** How many more are hits by meaning alone. */
  readonly byMeaning: number;
}

/** The documents that match any wording of a search. */
export interface Matches<D extends SearchDocument = SearchDocument> {
  /** Sentences on exclusions, and on words that stand in for others. */
  readonly notes: readonly string[];
  /** The first `count` of those that are wanted. */
  best(count: number, isWanted: (document: D) => boolean): Hits<D>;
  /** Whether it has every word of some wording, as typed or inflected. */
  hasEveryWord(document: D): boolean;
  /** Whether a hit has none of the words. */
  isByMeaning(document: D): boolean;
  /** Whether its text is nearly that of the document that it is to be like. */
  isNearCopy(document: D): boolean;
  /** A hit's best line, in about `length` characters. */
  lineOf(document: D, length: number): Excerpt[];
  /** A hit's best passages, in about `length` characters. */
  passagesOf(document: D, length: number): Excerpt[];
}

/** What the rankers made of a search. */
interface Ranked {
  readonly rankings: readonly Ranking[];
  readonly similarities: Similarities | undefined;
}

const MEANING = {
  /** Of a similarity in the sum, where a score by words has 1. */
  weight: 1.5,
  /** What each passage of the closest chunk gets of the chunk's score, for being shown. */
  passageShare: 0.25,
  hitsWithoutWords: 10,
};
/** Most documents share some word, so one is alike if it has this share of the score at this rank. The first may be copies. */
const ALIKE = { share: 0.4, rank: 3 };
/** The hits that are ranked again by their best passage: this many at most, within reach of the best score. */
const RERANK = { documents: 20, bytes: 4_000_000, shareOfBest: 0.6 };
/** Far above any score, so that a document's own name picks it. */
const TIER = 1_000;
const TIERS = { exactTitle: 3, title: 2, alias: 1, other: 0, demoted: -1 };

export class RankedMatches<D extends SearchDocument> implements Matches<D> {
  readonly notes: readonly string[];
  readonly isNearCopy: (document: D) => boolean;
  /** None in a search for documents like another. */
  readonly #query: string | undefined;
  readonly #documents: readonly D[];
  readonly #corpus: Corpus<D>;
  readonly #wordings: readonly Wording[];
  readonly #finder: TermFinder;
  /** By position, over all wordings. */
  readonly #scores: Float64Array;
  readonly #isComplete: Uint8Array;
  readonly #similarities: Similarities | undefined;
  readonly #scans = new Map<D, Scan>();

  /** `documents` are those that the caller sees. The rankers know each by its position among them. */
  constructor(
    search: Search<D>,
    documents: readonly D[],
    { rankings, similarities }: Ranked,
    corpus: Corpus<D>,
  ) {
    this.#query = "like" in search ? undefined : search.wordings[0]?.trim();
    this.isNearCopy = "like" in search ? nearCopyTest(search.like) : () => false;
    this.#documents = documents;
    this.#corpus = corpus;
    this.#wordings = rankings.map((ranking) => new Wording(ranking));
    this.#finder = new TermFinder(this.#wordings.flatMap(({ terms }) => terms));
    this.#scores = new Float64Array(documents.length);
    this.#isComplete = new Uint8Array(documents.length);
    for (const wording of this.#wordings) this.#addWording(wording);
    // Only the index can tell a flag, which is exact text, from an exclusion.
    this.#similarities = rankings[0]?.flags.length ? undefined : similarities;
    this.notes = [...notesOn(rankings), ...(this.#similarities?.notes ?? [])];

    const exclusions = rankings.flatMap((ranking) => ranking.exclusions);
    if (exclusions.length > 0 && rankings.every(({ words }) => words.length === 0)) {
      this.#scores.fill(1);
      this.#isComplete.fill(1);
    }
    for (const { hasEveryWord, phrases } of exclusions)
      this.#exclude(hasEveryWord, phrases.map(phrasePattern));
    if ("like" in search) this.#keepAlike(search.like);
  }

  best(count: number, isWanted: (document: D) => boolean): Hits<D> {
    const documents = this.#documents;
    const scores = new Float64Array(documents.length);
    const withoutWords = new Float64Array(documents.length);
    let total = 0;
    let complete = 0;
    for (let position = 0; position < scores.length; position++) {
      const hasWords = (this.#scores[position] ?? 0) > 0;
      if (!(hasWords || this.#isClose(position)) || !isWanted(documents[position] as D)) continue;
      (hasWords ? scores : withoutWords)[position] = this.#fusedAt(position);
      total += Number(hasWords);
      complete += this.#isComplete[position] ?? 0;
    }
    const byMeaning = topK(withoutWords, MEANING.hitsWithoutWords);
    for (const position of byMeaning) scores[position] = this.#fusedAt(position);
    for (let position = 0; position < scores.length; position++) {
      const score = scores[position] ?? 0;
      if (score > 0 && this.#corpus.isDemoted(documents[position] as D))
        scores[position] = score + TIER * TIERS.demoted;
    }
    for (const document of this.#query ? this.#corpus.named(this.#query) : []) {
      const position = documents.indexOf(document);
      const score = scores[position] ?? 0;
      if (score > 0) scores[position] = score + TIER * this.#tierOf(document);
    }
    // The same hits are ranked again whatever the count, and they only gain, so a cursor neither skips nor repeats.
    const best = topK(scores, Math.max(count, RERANK.documents));
    if (this.#query) this.#addPassageScores(best.slice(0, RERANK.documents), scores);
    const ordered = byScore(best, scores).slice(0, count);
    const pages = ordered.map((position) => documents[position] as D);
    return { pages, total, complete, byMeaning: byMeaning.length };
  }

  isByMeaning(document: D): boolean {
    return this.#similarities !== undefined && !this.#scores[this.#documents.indexOf(document)];
  }

  hasEveryWord(document: D): boolean {
    return this.#complete().has(document);
  }

  lineOf(document: D, length: number): Excerpt[] {
    return lineOf(this.#scanToShow(document), length, (name) => this.#corpus.headingFor(document, name));
  }

  passagesOf(document: D, length: number): Excerpt[] {
    return passagesWithin(this.#scanToShow(document), length, (name) =>
      this.#corpus.headingFor(document, name),
    );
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
      const isHit = this.#scores[position] || this.#isClose(position);
      if (isHit && hasEveryWord[position] && hasPhrases(document, phrases)) this.#drop(position);
    }
  }

  #keepAlike(source: D): void {
    const byLinks = linkScores(source, this.#corpus);
    const fused = Float64Array.from(this.#documents, (document, position) => {
      if (document.path === source.path) this.#drop(position);
      else this.#scores[position] = (this.#scores[position] ?? 0) + (byLinks.get(document) ?? 0);
      return this.#fusedAt(position);
    });
    const least = ALIKE.share * (fused[topK(fused, ALIKE.rank).at(-1) ?? 0] ?? 0);
    for (const [position, document] of this.#documents.entries())
      if ((fused[position] ?? 0) < least && !byLinks.has(document)) this.#drop(position);
  }

  #drop(position: number): void {
    this.#scores[position] = 0;
    this.#isComplete[position] = 0;
    this.#similarities?.scores.fill(0, position, position + 1);
  }

  #isClose(position: number): boolean {
    return (this.#similarities?.scores[position] ?? 0) >= (this.#similarities?.threshold ?? 1);
  }

  /** Neither part is scaled by the other documents' scores. */
  #fusedAt(position: number): number {
    return (this.#scores[position] ?? 0) + MEANING.weight * (this.#similarities?.scores[position] ?? 0);
  }

  #addPassageScores(positions: readonly number[], scores: Float64Array): void {
    const scoreAt = (position: number): number => this.#fusedAt(position);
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

  #scanToShow(document: D): Scan {
    const scan = this.#scan(document);
    const position = this.#similarities ? this.#documents.indexOf(document) : -1;
    const span = this.#isClose(position) && this.#similarities?.spanAt(position);
    if (!span) return scan;
    const score = MEANING.passageShare * MEANING.weight * (this.#similarities?.scores[position] ?? 0);
    return { ...scan, closest: { start: span.start, end: span.end, score } };
  }

  #tierOf({ title, aliases }: D): number {
    const isQuery = (name: string): boolean => nameKey(name) === nameKey(this.#query ?? "");
    if (title === this.#query) return TIERS.exactTitle;
    if (isQuery(title)) return TIERS.title;
    return aliases.some(isQuery) ? TIERS.alias : TIERS.other;
  }
}
