const SATURATION = 1.2;
/** As in BM25+: a word counts for this much however long the text around it is. */
const FLOOR = 0.2;
const LENGTH_NORMALISATION = 0.75;

/** BM25's curve, from 0 towards 1: each further occurrence of a word says less than the one before. */
export function saturated(frequency: number): number {
  return frequency > 0 ? FLOOR + ((1 - FLOOR) * frequency) / (frequency + SATURATION) : 0;
}

/** What one occurrence counts for in a text that is this many times as long as the usual one. */
export function worthAt(relativeLength: number): number {
  return 1 / (1 + LENGTH_NORMALISATION * (relativeLength - 1));
}
