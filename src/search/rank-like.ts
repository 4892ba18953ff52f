import { orderBy } from "es-toolkit";
import { idf } from "./bm25.js";
import type { Collection } from "./collection.js";
import { STOP_WORDS } from "./query.js";
import type { Ranking } from "./rank.js";
import { stemOf } from "./stem.js";
import { tokenize, type Word, wordsOf } from "./tokenize.js";

/** Of a document's most frequent words, the most telling stand for it. */
const WORDS = { frequent: 150, telling: 25 };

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
