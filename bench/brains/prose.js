import { upperFirst } from "es-toolkit";

const COMMON_WORDS = `the to and of a in we for is that on it with this be as are by not will from at have or
was can but they our has if all when new team customer should more one after next need about which project
work before time week so there plan data also than into release review each now only service issue change
meeting user support design first two other test because still product cost report process update order
account price contract invoice risk decision question budget launch feature request server problem quarter
schedule owner partner delivery payment estimate migration incident policy training feedback agreed blocked
delayed shipped failed approved discussed expected proposed measured renewal forecast supplier security backup
latency warehouse onboarding dashboard deadline priority customers changes reports tests orders payments
planning testing billing hiring pricing monitoring reviewing running early late monthly manual internal
urgent stable simple larger faster between during without against until across`.split(/\s+/);

const SYLLABLES = [..."bcdfghklmnprstvw"].flatMap((consonant) =>
  ["a", "e", "i", "o", "u", "ar", "en", "il"].map((vowel) => consonant + vowel),
);
const ENDINGS = ["", "", "", "s", "ed", "ing", "tion", "ly", "ment"];

/** English for the commonest words, and ever longer invented ones after those. */
function wordAt(rank) {
  if (rank < COMMON_WORDS.length) return COMMON_WORDS[rank];
  let word = "";
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length];
  return word + ENDINGS[rank % ENDINGS.length];
}

/** Choices and text that are the same for the same seed. */
export class Prose {
  #state;

  constructor(seed) {
    this.#state = seed;
  }

  /** Between 0 and 1, by the Lehmer generator. */
  fraction() {
    this.#state = (this.#state * 48_271) % 2_147_483_647;
    return this.#state / 2_147_483_647;
  }

  between(least, most) {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  several(least, most, make) {
    return Array.from({ length: this.between(least, most) }, make);
  }

  /** Ranks follow the Zipf-Mandelbrot law, so the vocabulary goes on growing with the text, as a real one does. */
  word(leastRank = 0) {
    return wordAt(leastRank + Math.floor(25 * (this.fraction() ** (-1 / 0.6) - 1)));
  }

  /** Words that carry meaning, as in a title or a query. */
  keywords(least, most) {
    return this.several(least, most, () => this.word(60)).join(" ");
  }

  sentence() {
    return `${upperFirst(this.several(6, 22, () => this.word()).join(" "))}.`;
  }
}
