import { orderBy } from "es-toolkit";
import { plainText } from "../parser/plain-text.js";
import { idf } from "./bm25.js";
import type { Collection } from "./collection.js";
import { type Corpus, type SearchDocument, searchableText } from "./document.js";
import { STOP_WORDS } from "./query.js";
import type { Ranking } from "./rank.js";
import { stemOf } from "./stem.js";
import { fold, tokenize, type Word, wordsOf } from "./tokenize.js";

/** Of a document's most frequent words, the most telling stand for it. */
const WORDS = { frequent: 150, telling: 25 };
/** So many characters say what a document is about. */
const SAMPLE_LENGTH = 100_000;
const MAX_LINKS = 50;
/** On the scale of a score by words, where a document that has them all gets about 0.6. */
const LINK_SCORES = { direct: 0.15, shared: 0.15 };
const SHINGLE_WORDS = 3;
/** The share of their runs of words that two near copies have in common. */
const MIN_RESEMBLANCE = 0.6;

export function sampleOf(document: SearchDocument): string {
  return [document.title, ...document.tags, bodyOf(document).slice(0, SAMPLE_LENGTH)].join("\n");
}

/** Scores every document by the words that are frequent in a text and rare elsewhere. */
export function rankLike(sample: string, collection: Collection): Ranking {
  const counts = new Map<string, { word: Word; count: number }>();
  for (const word of tokenize(sample).flatMap(wordsOf)) {
    if (STOP_WORDS.has(word.term)) continue;
    const stem = stemOf(word.term);
    counts.set(stem, { word, count: (counts.get(stem)?.count ?? 0) + 1 });
  }
  const shared = orderBy([...counts.values()], ["count"], ["desc"])
    .slice(0, WORDS.frequent)
    .flatMap(({ word, count }) => {
      const match = collection.match(collection.variantsOf(word));
      const boost = 1 + Math.log(count);
      const weight = boost * idf(match.positions.length, collection.size);
      // A word that only the document itself has finds nothing.
      return match.positions.length > 1 ? { word, match, boost, weight } : [];
    });
  const scores = new Float64Array(collection.size);
  const words = orderBy(shared, ["weight"], ["desc"])
    .slice(0, WORDS.telling)
    .map(({ word, match, boost }) => ({
      text: word.text,
      terms: match.forms.map(({ term }) => term),
      weight: collection.addScores(match, boost, scores),
      standIns: [],
    }));
  const hasEveryWord = new Uint8Array(collection.size);
  return { scores, words, hasEveryWord, phrases: [], exclusions: [], flags: [] };
}

/** For the documents that link to one, that it links to, or that link to the same as it does. */
export function linkScores<D extends SearchDocument>(source: D, corpus: Corpus<D>): Map<D, number> {
  const targets = new Set(corpus.linksIn(source, () => true).map(({ target }) => target));
  targets.delete(source);
  const linked = [...targets, ...corpus.backlinksOf(source)];
  const scores = new Map(linked.map((document) => [document, LINK_SCORES.direct]));
  const sample = [...targets].slice(0, MAX_LINKS);
  for (const target of sample) {
    const citing = corpus.backlinksOf(target);
    // A page that all link to says little about any of them.
    const share = LINK_SCORES.shared / Math.sqrt(sample.length * Math.max(1, citing.length - 1));
    for (const document of citing) scores.set(document, (scores.get(document) ?? 0) + share);
  }
  return scores;
}

/** Tells whether another document's text is nearly the same, whatever its front matter and markup. */
export function nearCopyTest(source: SearchDocument): (other: SearchDocument) => boolean {
  const own = shinglesOf(source);
  return (other) => {
    const theirs = shinglesOf(other);
    const common = [...theirs].filter((shingle) => own.has(shingle)).length;
    return common > 0 && common / (own.size + theirs.size - common) >= MIN_RESEMBLANCE;
  };
}

function shinglesOf(document: SearchDocument): Set<string> {
  const text = plainText(bodyOf(document).slice(0, SAMPLE_LENGTH), document.dialect);
  const words = tokenize(fold(text))
    .flatMap(wordsOf)
    .map(({ term }) => term);
  const starts = words.slice(0, Math.max(1, words.length - SHINGLE_WORDS + 1));
  return new Set(starts.map((_, start) => words.slice(start, start + SHINGLE_WORDS).join(" ")));
}

function bodyOf(document: SearchDocument): string {
  return searchableText(document).slice(document.bodyOffset);
}
