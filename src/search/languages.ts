import { maxBy } from "es-toolkit";
import { fold, type Word } from "./tokenize.js";

interface Definition {
  readonly script: RegExp;
  /** Its commonest short words, by which it is told from other languages of the script. */
  readonly stopWords?: ReadonlySet<string>;
  load(): Promise<{ stemmer(word: string): string }>;
}

/** The languages besides English that have a Snowball stemmer. Each is loaded when a document first needs it. */
const LANGUAGES: Readonly<Record<Language, Definition>> = {
  ar: { script: /[\u0621-\u064a]/, load: () => import("@orama/stemmers/arabic") },
  el: { script: /[\u03b1-\u03c9]{3}/, load: () => import("@orama/stemmers/greek") },
  hy: { script: /[\u0561-\u0586]/, load: () => import("@orama/stemmers/armenian") },
  ru: { script: /[\u0430-\u044f]/, load: () => import("@orama/stemmers/russian") },
  ta: { script: /[\u0b85-\u0bb9]/, load: () => import("@orama/stemmers/tamil") },
  da: latin(
    "og er det til af på ikke med som har jeg en blev efter hvad",
    () => import("@orama/stemmers/danish"),
  ),
  de: latin(
    "der die das und ist nicht mit von den für ein eine im zu auf werden wird sind bei wir",
    () => import("@orama/stemmers/german"),
  ),
  es: latin(
    "el la los las de y en que es por para con una del se son está",
    () => import("@orama/stemmers/spanish"),
  ),
  fi: latin("ja ei että ovat oli kun mutta myös tai joka tämä ole", () => import("@orama/stemmers/finnish")),
  fr: latin(
    "le la les de des et est un une du dans pour que en sont pas sur nous au",
    () => import("@orama/stemmers/french"),
  ),
  hu: latin("az és hogy nem egy van meg ez csak vagy volt", () => import("@orama/stemmers/hungarian")),
  id: latin(
    "yang dan di dengan untuk tidak ini itu dari akan pada",
    () => import("@orama/stemmers/indonesian"),
  ),
  it: latin(
    "il la le di che è e per non un una sono del della con gli nel",
    () => import("@orama/stemmers/italian"),
  ),
  nl: latin(
    "de het een en van niet dat zijn voor met op wordt worden te",
    () => import("@orama/stemmers/dutch"),
  ),
  no: latin(
    "og er det til av på ikke med som har jeg en ble etter hva å",
    () => import("@orama/stemmers/norwegian"),
  ),
  pt: latin(
    "o os de e que da em não um uma para com é são dos das foi",
    () => import("@orama/stemmers/portuguese"),
  ),
  ro: latin("și şi în de la este sunt cu pe nu pentru din să", () => import("@orama/stemmers/romanian")),
  sv: latin(
    "och är det att till av på inte med som har jag en ett för",
    () => import("@orama/stemmers/swedish"),
  ),
  tr: latin("ve bir bu için ile değil çok olarak daha gibi olan", () => import("@orama/stemmers/turkish")),
};

/** An ISO 639-1 code. */
export type Language = string;

const ENGLISH = "the and of to is that for with are this be it you was from or by not";
/** From the middle of a text, where front matter and titles do not crowd out the prose. */
const SAMPLE_LENGTH = 1_000;
/** One in this many of the sample's words must be a stop word of the language. */
const MAX_WORDS_PER_STOP_WORD = 16;

const DEFINITIONS = Object.entries(LANGUAGES);
const ENGLISH_STOP_WORDS = new Set(ENGLISH.split(" "));

function latin(stopWords: string, load: Definition["load"]): Definition {
  return { script: /[a-z]/, stopWords: new Set(stopWords.split(" ")), load };
}

/** One for each other script that the text has, and that of its Latin words unless it is English or unclear. */
export function languagesOf(text: string): Language[] {
  const byScript = /[\u0370-\u0bff]/.test(text)
    ? DEFINITIONS.filter(([, { script, stopWords }]) => !stopWords && script.test(text))
    : [];
  return [...byScript.map(([language]) => language), ...latinLanguageOf(text)];
}

function latinLanguageOf(text: string): Language[] {
  const start = Math.max(0, (text.length - SAMPLE_LENGTH) >> 1);
  const words =
    text
      .slice(start, start + SAMPLE_LENGTH)
      .toLowerCase()
      .match(/[a-z\u00df-\u021b]+/g) ?? [];
  const isEnough = (hits: readonly string[]): boolean =>
    hits.length * MAX_WORDS_PER_STOP_WORD >= words.length;
  const english = words.filter((word) => ENGLISH_STOP_WORDS.has(word));
  // Most texts are plainly English, and counting the others' words would slow a cold start.
  if (english.length * MAX_WORDS_PER_STOP_WORD > 2 * words.length) return [];
  const votes = DEFINITIONS.map(([language, { stopWords }]) => ({
    language,
    hits: words.filter((word) => stopWords?.has(word)),
  }));
  // Different words, since a table or a formula may repeat an `e` or a `de`.
  const best = maxBy(votes, ({ hits }) => new Set(hits).size);
  return best && isEnough(best.hits) && new Set(best.hits).size > new Set(english).size
    ? [best.language]
    : [];
}

/** The stemmers of the languages that an index has met. */
export class Stemmers {
  readonly #loaded = new Map<Language, (word: string) => string>();

  get languages(): Language[] {
    return [...this.#loaded.keys()].sort();
  }

  async load(languages: readonly Language[]): Promise<void> {
    for (const [language, { load }] of DEFINITIONS)
      if (languages.includes(language) && !this.#loaded.has(language))
        this.#loaded.set(language, (await load()).stemmer);
  }

  /** A word's stem in each of the languages that has its script, marked with the language: `de:rechnung`. */
  stemsOf({ kind, accented }: Word, languages: readonly Language[] = this.languages): string[] {
    return languages.flatMap((language) => {
      const stem =
        kind === "word" &&
        LANGUAGES[language]?.script.test(accented) &&
        this.#loaded.get(language)?.(accented);
      return stem ? `${language}:${fold(stem)}` : [];
    });
  }
}
