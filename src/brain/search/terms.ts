import { stemmer } from "stemmer";
import { foldAccents } from "../../parser/text.js";

/** Scripts written without spaces between words, or with particles joined on. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
export const SPACED_LETTER = `[${LETTER}--${UNSPACED}]`;

const wordPattern = (letter: string): string =>
  String.raw`${letter}{1,64}(?:(?:[\-_]|(?<=\d)\.(?=\d))${letter}{1,64}){0,8}`;
const ASCII_WORDS = new RegExp(wordPattern("[a-z0-9]"), "g");
let anyWords: RegExp | undefined;

const MAX_REMEMBERED_STEMS = 200_000;
const stems = new Map<string, string>();

export interface Word {
  /** As typed, in lower case and without accents. */
  readonly text: string;
  readonly term: string;
  /** `joined` is an identifier such as `max_retry` taken whole; its parts are words too. */
  readonly kind: "word" | "joined" | "unspaced";
}

export function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
    stem = /^[a-z]+$/.test(word) ? stemmer(word) : word;
    stems.set(word, stem);
  }
  return stem;
}

/** Thousands of distinct first characters would make the index's radix tree wide and slow. */
function encodeUnspaced(text: string): string {
  return `~${Buffer.from(text, "utf16le").toString("hex")}`;
}

type Emit = (text: string, term: string, kind: Word["kind"]) => void;

function forEachWord(text: string, purpose: "index" | "query", emit: Emit): void {
  const folded = foldAccents(text);
  let pattern = ASCII_WORDS;
  if (/[\u0080-\uffff]/.test(folded)) {
    anyWords ??= new RegExp(`([${LETTER}&&${UNSPACED}]{1,1000})|${wordPattern(SPACED_LETTER)}`, "gv");
    pattern = anyWords;
  }
  for (const [word, unspaced] of folded.matchAll(pattern)) {
    if (unspaced) {
      forEachGram([...unspaced], purpose, (gram) => emit(gram, encodeUnspaced(gram), "unspaced"));
    } else if (/[-_.]/.test(word)) {
      for (const part of word.split(/[-_.]/)) emit(part, stemOf(part), "word");
      emit(word, stemOf(word.replace(/[-_]/g, "")), "joined");
    } else {
      emit(word, stemOf(word), "word");
    }
  }
}

/** The index holds single characters and pairs. A query uses pairs wherever it has any. */
function forEachGram(
  characters: readonly string[],
  purpose: "index" | "query",
  emit: (gram: string) => void,
): void {
  for (const [index, character] of characters.entries()) {
    if (purpose === "index" || characters.length === 1) emit(character);
    if (index > 0) emit(characters[index - 1] + character);
  }
}

export function indexTerms(text: string): string[] {
  const terms: string[] = [];
  forEachWord(text, "index", (_, term) => terms.push(term));
  return terms;
}

export function queryWords(query: string): Word[] {
  const words: Word[] = [];
  forEachWord(query, "query", (text, term, kind) => words.push({ text, term, kind }));
  return words;
}
