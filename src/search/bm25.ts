const K1 = 1.2;
const B = 0.75;
/** As in BM25+: a term scores at least this much, however long the text around it is. */
const DELTA = 0.2;

export function idf(documentFrequency: number, documentCount: number): number {
  return Math.log(1 + (documentCount - documentFrequency + 0.5) / (documentFrequency + 0.5));
}

/** From 0 towards 1: each further occurrence of a term adds less than the one before. */
export function tfSaturation(termFrequency: number): number {
  return termFrequency > 0 ? DELTA + ((1 - DELTA) * termFrequency) / (termFrequency + K1) : 0;
}

/** The weight of one occurrence in a text that is this many times the average length. */
export function lengthNorm(relativeLength: number): number {
  return 1 / (1 + B * (relativeLength - 1));
}
