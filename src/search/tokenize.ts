import { once } from "es-toolkit";
import { foldAccents } from "../platform/text.js";

/** Scripts written without spaces between words, or with particles joined on. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
export const SPACED_LETTER = `[${LETTER}--${UNSPACED}]`;
/** Anything but ASCII, Latin-1's signs and the general punctuation that English text has too. */
export const MAYBE_OTHER_LETTER = /[\u00aa\u00b2-\u1fff\u2070-\uffff]/;

/** No other character is part of a token, or decides where one ends. */
export const MAY_BE_IN_TOKEN = /[\w\\.+#\u0080-\uffff-]/;

const JOINER = String.raw`\\?[\-_]|(?<=\d)\\?\.(?=\d)`;
const SIGN = String.raw`\\?\+\\?\+(?![+A-Za-z])|\\?[+#](?![+#\w])`;
const tokenPattern = (letter: string): string =>
  `${letter}{1,64}(?:(?:${JOINER})${letter}{1,64}){0,8}(?:${SIGN})?`;
const ASCII_TOKENS = new RegExp(tokenPattern("[A-Za-z0-9]"), "g");
// These take milliseconds to compile, and many brains never need them.
const anyTokens = once(
  () => new RegExp(`[${LETTER}&&${UNSPACED}]{1,1000}|${tokenPattern(SPACED_LETTER)}`, "gv"),
);
const unspacedStart = once(() => new RegExp(`^(?!\\p{M})${UNSPACED}`, "v"));
const FIRST_UNSPACED = 0x0e00;

/** The vowel and chant marks of Hebrew, Arabic and Syriac, which most text leaves out, and Arabic's stretch. */
const OPTIONAL_MARKS = /(?=\p{M})[\u0591-\u074a]|\u0640/gu;
const CAMEL_HUMP = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** One dash and a name, as in `find -name`. The dash comes first in the pattern, which makes it quick to find. */
const FLAGS = /-(?<=(?:^|[\s`"'([|*])\\?-)[a-z\d][\w-]{0,64}/gi;

export interface Word {
  /** As typed, folded. */
  readonly text: string;
  /** In lower case with its accents, which the stemmers of other languages need. */
  readonly accented: string;
  /** As the index holds it. It is not stemmed. */
  readonly term: string;
  /**
   * `joined` is a name such as `max_retry` or `Notepad++` taken whole; its parts are words too.
   * `sign` is a name such as `C++`, whose letter alone means something else.
   */
  readonly kind: "word" | "joined" | "sign" | "unspaced";
  /** The parts of a camelCase word. */
  readonly humps: readonly Word[];
}

/** Lower case, without accents or optional marks. */
export function fold(text: string): string {
  return foldAccents(/[\u0591-\u074a\ufb1d-\ufefc]/.test(text) ? withoutMarks(text) : text);
}

function withoutMarks(text: string): string {
  return text.normalize("NFKD").replace(OPTIONAL_MARKS, "");
}

/** Cuts text into words, names such as `max_retry`, and stretches of a script without spaces. */
export function tokenize(text: string): string[] {
  return text.match(MAYBE_OTHER_LETTER.test(text) ? anyTokens() : ASCII_TOKENS) ?? [];
}

/** Each with its dash, in lower case. */
export function flagsIn(text: string): string[] {
  return (text.match(FLAGS) ?? []).map((flag) => flag.toLowerCase());
}

/** Every term by which a token in a document is found. */
export function termsOf(token: string): string[] {
  if (/^[A-Za-z][a-z]*$/.test(token)) return [token.toLowerCase()];
  if (isUnspaced(token)) {
    const characters = [...fold(token)];
    return [...characters, ...bigramsOf(characters)].map(encodeUnspaced);
  }
  const terms: string[] = [];
  for (const { text, term, kind, humps } of spacedWords(token)) {
    terms.push(term, ...humps.map((hump) => hump.term));
    if (kind === "sign") terms.push(text.charAt(0));
  }
  return terms;
}

/** The words of a token in a query. A joined name comes after its parts. */
export function wordsOf(token: string): Word[] {
  return isUnspaced(token) ? unspacedWords(token) : spacedWords(token);
}

function spacedWords(token: string): Word[] {
  const typed = token.replaceAll("\\", "");
  const text = fold(typed);
  if (/^[a-z][+#]/.test(text)) return [{ text, accented: text, term: text, kind: "sign", humps: [] }];
  const parts = typed.split(/[-_.+#]/);
  const words = parts.map((part) => wordOf(part, humpsOf(part))).filter((word) => word.text !== "");
  if (parts.length === 1) return words;
  return [...words, { text, accented: text, term: text.replace(/[-_]/g, ""), kind: "joined", humps: [] }];
}

function wordOf(typed: string, humps: readonly Word[]): Word {
  const text = fold(typed);
  return {
    text,
    accented: MAYBE_OTHER_LETTER.test(typed) ? withoutMarks(typed).toLowerCase().normalize() : text,
    term: text,
    kind: "word",
    humps,
  };
}

function humpsOf(word: string): Word[] {
  const humps = /^.[a-z]*$/.test(word) ? [] : word.split(CAMEL_HUMP);
  return humps.length < 2 ? [] : humps.filter((hump) => hump.length > 1).map((hump) => wordOf(hump, []));
}

function isUnspaced(token: string): boolean {
  return token.charCodeAt(0) >= FIRST_UNSPACED && unspacedStart().test(token);
}

/** The index holds single characters and bigrams. A query uses bigrams wherever it has any. */
function unspacedWords(token: string): Word[] {
  const characters = [...fold(token)];
  const grams = characters.length > 1 ? bigramsOf(characters) : characters;
  return grams.map((text) => ({
    text,
    accented: text,
    term: encodeUnspaced(text),
    kind: "unspaced",
    humps: [],
  }));
}

function bigramsOf(characters: readonly string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** Thousands of distinct first characters would make the index's radix tree wide and slow. */
function encodeUnspaced(text: string): string {
  return `~${Buffer.from(text, "utf16le").toString("hex")}`;
}
