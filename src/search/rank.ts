import { uniq, uniqBy } from "es-toolkit";
import type { Collection, TermMatch } from "./collection.js";
import { nearMatches, shortestFirst } from "./near-terms.js";
import { parseQuery, type Query } from "./query.js";
import { stemOf } from "./stem.js";
import type { Word } from "./tokenize.js";

interface WeightedWord {
  /** As typed, folded. */
  readonly text: string;
  /** Its forms in the collection, or those of the words that stand in for it. */
  readonly terms: readonly string[];
  readonly weight: number;
  /** The words that were searched in its place, if no document has it. */
  readonly standIns: readonly string[];
}

/** The documents that have every word of a query, as far as the index can tell. */
interface Conjunction {
  /** By position in the collection, 1 or 0. */
  readonly hasEveryWord: Uint8Array;
  /** Only a document's text can show whether it has these. */
  readonly phrases: readonly string[];
}

export interface Ranking extends Conjunction {
  /** By position in the collection. A document that does not match has 0. */
  readonly scores: Float64Array;
  readonly words: readonly WeightedWord[];
  readonly exclusions: readonly (Conjunction & { readonly typed: string })[];
  readonly flags: readonly string[];
}

const JOINED_BOOST = 0.5;
const STAND_IN_BOOST = 0.5;
const MAX_REPLACED_WORDS = 6;

/** Scores every document by BM25F. */
export function rank(typed: string, collection: Collection): Ranking {
  const query = parseQuery(typed, (flag) => collection.match(collection.formsOf(flag)).forms.length > 0);
  const scores = new Float64Array(collection.size);
  let replacementsLeft = MAX_REPLACED_WORDS;
  const words = matchWords(query, collection).map(({ word: { text, term, kind }, match }): WeightedWord => {
    const isMissing = kind === "word" && match.forms.length === 0 && !query.phraseTerms.includes(term);
    const near = isMissing && replacementsLeft-- > 0 ? nearMatches(term, collection) : [];
    const used = near.length > 0 ? collection.match(near.flatMap(({ forms }) => forms)) : match;
    const boost = isMissing ? STAND_IN_BOOST : kind === "joined" ? JOINED_BOOST : 1;
    return {
      text,
      terms: termsIn(used),
      weight: collection.addScores(used, boost, scores),
      standIns: near.flatMap((each) => termsIn(each).sort(shortestFirst).slice(0, 1)),
    };
  });
  if (query.phraseTerms.length > 0) {
    const mayHavePhrases = collection.havingAll(query.phraseTerms.map((term) => collection.formsOf(term)));
    for (const [position, may] of mayHavePhrases.entries()) if (!may) scores[position] = 0;
  }
  const exclusions = uniq(query.exclusions).map((excluded) => ({
    typed: excluded,
    ...conjunctionOf(
      parseQuery(excluded, () => false),
      collection,
    ),
  }));
  return { scores, words, exclusions, flags: query.flags, ...conjunctionOf(query, collection) };
}

/** Each stem once. A camelCase name that no document has is looked for in its parts. */
function matchWords(
  { words, phraseTerms }: Query,
  collection: Collection,
): { word: Word; match: TermMatch }[] {
  const matchOf = (word: Word) => ({ word, match: collection.match(collection.variantsOf(word)) });
  const matches = uniqBy(words, ({ term }) => term)
    .map(matchOf)
    .flatMap(({ word, match }) => {
      const isSplit = match.forms.length === 0 && word.humps.length > 0 && !phraseTerms.includes(word.term);
      return isSplit ? word.humps.map(matchOf) : { word, match };
    });
  return uniqBy(matches, ({ word }) => stemOf(word.term));
}

function conjunctionOf({ clauses, phrases }: Query, collection: Collection): Conjunction {
  // A query with no words is met by nothing.
  const groups =
    clauses.length > 0
      ? clauses.map((words) => words.flatMap((word) => collection.inflectionsOf(word)))
      : [[]];
  return { hasEveryWord: collection.havingAll(groups), phrases };
}

function termsIn({ forms }: TermMatch): string[] {
  return forms.map(({ term }) => term);
}
