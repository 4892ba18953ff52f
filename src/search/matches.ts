import { nameKey } from "../platform/text.js";
import type { Excerpt } from "./best-line.js";
import type { Corpus, Search, SearchDocument } from "./document.js";
import { lineOf, passagesWithin } from "./excerpts.js";
import { nearCopyTest } from "./like.js";
import { addLinkText } from "./link-text.js";
import type { Similarities } from "./meaning/similarity.js";
import { notesOn } from "./notes.js";
import { TermFinder } from "./occurrences.js";
import { hasPhrases, phrasePattern } from "./phrases.js";
import type { Ranking } from "./rank.js";
import { type Scan, scanDocument } from "./scan.js";
import { Scores } from "./scores.js";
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

/** What the rankers made of a search. */
interface Ranked {
  readonly rankings: readonly Ranking[];
  readonly similarities: Similarities | undefined;
}

const MEANING = {
  /** What each passage of the closest chunk gets of the chunk's score, for being shown. */
  passageShare: 0.25,
  hitsWithoutWords: 10,
};
/** The hits that are ranked again by their best passage: this many at most, within reach of the best score. */
const RERANK = { documents: 20, bytes: 4_000_000, shareOfBest: 0.6 };
/** Far above any score, so that a document's own name picks it. */
const TIER = 1_000;
const TIERS = { exactTitle: 3, title: 2, alias: 1, other: 0, demoted: -1 };

/** The documents that match any wording of a search. A hit is one that `best` has given. */
export class Matches<D extends SearchDocument> {
  /** Sentences on exclusions, and on words that stand in for others. */
  readonly notes: readonly string[];
  /** Whether a text is nearly that of the document that it is to be like. */
  readonly isNearCopy: (document: D) => boolean;
  /** None in a search for documents like another. */
  readonly #query: string | undefined;
  readonly #documents: readonly D[];
  readonly #corpus: Corpus<D>;
  readonly #wordings: readonly Wording[];
  readonly #finder: TermFinder;
  readonly #scores: Scores<D>;
  readonly #positionsOfHits = new Map<D, number>();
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
    // Only the index can tell a flag, which is exact text, from an exclusion.
    this.#scores = new Scores(documents, rankings[0]?.flags.length ? undefined : similarities);
    this.notes = [...notesOn(rankings), ...(this.#scores.similarities?.notes ?? [])];

    for (const wording of this.#wordings) {
      requirePhrases(wording, documents);
      addLinkText(wording, documents, this.#finder, corpus);
      this.#scores.add(wording);
    }
    const exclusions = rankings.flatMap((ranking) => ranking.exclusions);
    if (exclusions.length > 0 && rankings.every(({ words }) => words.length === 0)) this.#scores.matchAll();
    for (const { hasEveryWord, phrases } of exclusions)
      this.#scores.exclude(hasEveryWord, phrases.map(phrasePattern));
    if ("like" in search) this.#scores.keepAlike(search.like, corpus);
  }

  /** Takes documents in the corpus's order. It is quicker than a test in `best`, which would look at every match. */
  leaveOut(documents: readonly D[]): void {
    let next = 0;
    for (let position = 0; position < this.#documents.length && next < documents.length; position++) {
      if (this.#documents[position] !== documents[next]) continue;
      this.#scores.drop(position);
      next++;
    }
  }

  /** The first `count` of those that are wanted. */
  best(count: number, isWanted: (document: D, hasEveryWord: boolean) => boolean): Hits<D> {
    const documents = this.#documents;
    const { byWords, hasEveryWord } = this.#scores;
    const scores = new Float64Array(documents.length);
    const withoutWords: number[] = [];
    let total = 0;
    let complete = 0;
    for (let position = 0; position < scores.length; position++) {
      const document = documents[position] as D;
      const hasWords = byWords[position] !== 0;
      if (!(hasWords || this.#scores.isClose(position))) continue;
      if (!isWanted(document, hasEveryWord[position] === 1)) continue;
      scores[position] = this.#scores.at(position);
      if (hasWords) total++;
      else withoutWords.push(position);
      complete += hasEveryWord[position] ?? 0;
    }
    for (const position of byScore(withoutWords, scores).slice(MEANING.hitsWithoutWords))
      scores[position] = 0;
    this.#addTiers(scores);
    // The same hits are ranked again whatever the count, and they only gain, so a cursor neither skips nor repeats.
    const best = topK(scores, Math.max(count, RERANK.documents));
    if (this.#query) this.#addPassageScores(best.slice(0, RERANK.documents), scores);
    const ordered = byScore(best, scores).slice(0, count);
    for (const position of ordered) this.#positionsOfHits.set(documents[position] as D, position);
    const pages = ordered.map((position) => documents[position] as D);
    return { pages, total, complete, byMeaning: Math.min(withoutWords.length, MEANING.hitsWithoutWords) };
  }

  /** Whether it has none of the words. */
  isByMeaning(hit: D): boolean {
    return this.#scores.byWords[this.#positionOf(hit)] === 0;
  }

  /** Whether it has every word of some wording, as typed or inflected. */
  hasEveryWord(hit: D): boolean {
    return this.#scores.hasEveryWord[this.#positionOf(hit)] === 1;
  }

  /** Its best line, in about `length` characters. */
  lineOf(hit: D, length: number): Excerpt[] {
    return lineOf(this.#scanToShow(hit), length, (name) => this.#corpus.headingFor(hit, name));
  }

  /** Its best passages, in about `length` characters. */
  passagesOf(hit: D, length: number): Excerpt[] {
    return passagesWithin(this.#scanToShow(hit), length, (name) => this.#corpus.headingFor(hit, name));
  }

  #positionOf(hit: D): number {
    return this.#positionsOfHits.get(hit) ?? -1;
  }

  #addTiers(scores: Float64Array): void {
    const documents = this.#documents;
    for (let position = 0; position < scores.length; position++) {
      const score = scores[position] ?? 0;
      if (score > 0 && this.#corpus.isDemoted(documents[position] as D))
        scores[position] = score + TIER * TIERS.demoted;
    }
    for (const document of this.#corpus.named) {
      const position = documents.indexOf(document);
      const score = scores[position] ?? 0;
      if (score > 0) scores[position] = score + TIER * this.#tierOf(document);
    }
  }

  #tierOf({ title, aliases }: D): number {
    const isQuery = (name: string): boolean => nameKey(name) === nameKey(this.#query ?? "");
    if (title === this.#query) return TIERS.exactTitle;
    if (isQuery(title)) return TIERS.title;
    return aliases.some(isQuery) ? TIERS.alias : TIERS.other;
  }

  #addPassageScores(positions: readonly number[], scores: Float64Array): void {
    const threshold = RERANK.shareOfBest * Math.max(...positions.map((at) => this.#scores.at(at)));
    let bytesLeft = RERANK.bytes;
    for (const position of positions) {
      if (this.#scores.at(position) < threshold || bytesLeft <= 0) continue;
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

  #scanToShow(hit: D): Scan {
    const scan = this.#scan(hit);
    const position = this.#positionOf(hit);
    const span = this.#scores.isClose(position) && this.#scores.similarities?.spanAt(position);
    if (!span) return scan;
    const score = MEANING.passageShare * this.#scores.byMeaningAt(position);
    return { ...scan, closest: { start: span.start, end: span.end, score } };
  }
}

/** The index knows only which documents have a phrase's words. */
function requirePhrases({ scores, phrases }: Wording, documents: readonly SearchDocument[]): void {
  if (phrases.length === 0) return;
  for (const [position, document] of documents.entries())
    if (scores[position] && !hasPhrases(document, phrases)) scores[position] = 0;
}
