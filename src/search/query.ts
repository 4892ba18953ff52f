import { uniq } from "es-toolkit";
import { oneLine } from "../platform/text.js";
import { flagsIn, fold, tokenize, type Word, wordsOf } from "./tokenize.js";

const QUOTES = /["“”]/g;
/** A phrase with or without a dash before it, or a word with one. */
const OPERATORS = /((?<!\S)-)?["“”]([^"“”]*)["“”]|(?<!\S)-([^\s!-/:-@[-`{-~“”][^\s"“”]*)/g;
/** As in `OPS-142`, `max_retry`, `C++`, `--force`, `refreshInvoices` and `config.yaml`. */
const IDENTIFIER = /[\d_]|\w[+#]|^--|\p{Ll}\p{Lu}|\w\w[./]\w/u;

export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have how i if in into is
  it its me my of on or our s should so such t than that the their them then there these they this those to
  us was we were what when where which who whom why will with would you your`.split(/\s+/),
);

export interface Query {
  /** As typed, less the exclusions. */
  readonly text: string;
  /** What is scored. */
  readonly words: readonly Word[];
  /** A document has every word if it has one word of each of these. */
  readonly clauses: readonly (readonly Word[])[];
  /** Folded. */
  readonly phrases: readonly string[];
  /** Terms that a document must have, because they are part of a phrase. */
  readonly phraseTerms: readonly string[];
  /** The words and quoted phrases that had a dash before them, each a query itself. */
  readonly exclusions: readonly string[];
  /** Words that had a dash before them, and are searched with it. */
  readonly flags: readonly string[];
}

/** Text that is searched as words, whatever quotes and dashes it has. A phrase takes a hyphen for a dash. */
export function asPlainWords(text: string): string {
  return text.replace(QUOTES, " ").replace(/(?<![^\s-])-/g, "‐");
}

/** `isFlag` tells whether a document has a word with its dash, as in `find -name`. */
export function parseQuery(typed: string, isFlag: (flag: string) => boolean): Query {
  const phrases: string[] = [];
  const exclusions: string[] = [];
  const flags: string[] = [];
  const text = typed.replace(OPERATORS, (whole, dash?: string, phrase?: string, word?: string) => {
    if (phrase?.trim() === "") return " ";
    const flag = word && flagsIn(whole)[0];
    if (flag && isFlag(flag)) flags.push(flag);
    else if (phrase && !dash) phrases.push(fold(phrase).trim());
    else {
      exclusions.push(whole.slice(1));
      return " ";
    }
    return whole;
  });
  const phraseTerms = uniq(phrases.flatMap(termsOfPhrase));
  // `IT` and `US` in capitals are names, and a query of nothing but stop words means them.
  const capitals = new Set(/[a-z]/.test(text) ? text.match(/\b[A-Z]{2,}\b/g)?.map(fold) : []);
  const isKeyword = ({ term }: Word): boolean =>
    !STOP_WORDS.has(term) || capitals.has(term) || phraseTerms.includes(term);
  const tokens = tokenize(text).map(wordsOf);
  const isKept = tokens.flat().some(isKeyword) ? isKeyword : () => true;
  const flagWords = flags.map(
    (flag): Word => ({ text: flag, accented: flag, term: flag, kind: "joined", humps: [] }),
  );
  return {
    text,
    words: [...tokens.flat().filter(isKept), ...flagWords],
    clauses: [
      ...tokens.filter((words) => words.some(isKept)).flatMap(clausesOf),
      ...flagWords.map((flag) => [flag]),
    ],
    phrases,
    phraseTerms,
    exclusions,
    flags,
  };
}

/** What a wording asks for by meaning. Nothing if it is after exact text: a phrase, a flag, or mostly identifiers. */
export function proseOf(typed: string): string | undefined {
  const { text, phrases } = parseQuery(typed, () => false);
  const keywords = text
    .split(/\s+/)
    .filter((word) => tokenize(word).some((token) => !STOP_WORDS.has(fold(token))));
  const identifiers = keywords.filter((word) => IDENTIFIER.test(word));
  return phrases.length === 0 && identifiers.length < keywords.length / 2 ? oneLine(text) : undefined;
}

/** `OPS-142` and `max_retry` must be there whole. `sign-in` may also be two words, and `e-mail` one. */
function clausesOf(words: readonly Word[]): Word[][] {
  const whole = words.find(({ kind }) => kind === "joined");
  if (!whole) return words.map((word) => [word]);
  if (/[\d_+#]/.test(whole.text)) return [[whole]];
  return words.filter((word) => word !== whole).map((part) => [part, whole]);
}

function termsOfPhrase(phrase: string): string[] {
  return (
    tokenize(phrase)
      .flatMap(wordsOf)
      .filter(({ kind }) => kind !== "joined")
      // Markup may stand between any two characters of a script without spaces.
      .flatMap((word) => (word.kind === "unspaced" ? [...word.text].flatMap(wordsOf) : word))
      .map(({ term }) => term)
  );
}
