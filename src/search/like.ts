import { plainText } from "../parser/plain-text.js";
import { type Corpus, type SearchDocument, searchableText } from "./document.js";
import { fold, tokenize, wordsOf } from "./tokenize.js";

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
