import { distance } from "fastest-levenshtein";
import { quote, quoteAll } from "./text.js";

/** What was probably meant in place of a mistake. */
interface Suggestion {
  readonly suggestion: string;
}

/** How to mend a mistake: advice in words, or the text to put in its place. */
export type Hint = string | Suggestion;

const SHORT_NAME = 3;

/** The candidates that `typed` may be a typo for, the likeliest first. Another number is no typo. */
export function nearest(typed: string, candidates: Iterable<string>): string[] {
  const word = typed.toLowerCase();
  const allowed = Math.max(word.length > 5 ? 2 : 1, Math.floor(word.length / 3));
  const near: { candidate: string; edits: number }[] = [];
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > allowed) continue;
    const other = candidate.toLowerCase();
    if (digitsOf(other) !== digitsOf(word)) continue;
    const raw = distance(word, other);
    // Two letters in the wrong order are one typo.
    const edits = raw === 2 && haveSameLetters(word, other) ? 1 : raw;
    if (edits <= allowed && edits < word.length) near.push({ candidate, edits });
  }
  // The first letter is seldom the slip: `dsc` is `desc`, and not `asc`.
  const opensAlike = (candidate: string): number => Number(candidate.toLowerCase()[0] === word[0]);
  return near
    .sort((a, b) => a.edits - b.edits || opensAlike(b.candidate) - opensAlike(a.candidate))
    .map(({ candidate }) => candidate);
}

const digitsOf = (text: string): string => text.replace(/\P{N}+/gu, "");
const haveSameLetters = (a: string, b: string): boolean => [...a].sort().join() === [...b].sort().join();

/** For names that people choose. A very short one with another letter is another name, as `ai` and `ui` are. */
export function didYouMean(typed: string, candidates: Iterable<string>): Suggestion | undefined {
  const isShort = typed.replace(/[^\p{L}\p{N}]/gu, "").length <= SHORT_NAME;
  const suggestion = nearest(typed, candidates).find(
    (name) =>
      !isShort || name.length !== typed.length || haveSameLetters(name.toLowerCase(), typed.toLowerCase()),
  );
  return suggestion === undefined ? undefined : { suggestion };
}

/** A hint for a word outside a short closed list. */
export function chooseFrom(typed: string, choices: readonly string[]): Hint {
  const [suggestion] = nearest(typed, choices);
  return suggestion === undefined ? `use one of ${quoteAll(choices)}` : { suggestion };
}

export function hintText(hint: Hint): string {
  return typeof hint === "string" ? hint : `did you mean ${quote(hint.suggestion)}?`;
}

/** A message, and after it the hint if there is one. */
export function withHint(message: string, hint: Hint | undefined): string {
  return hint ? `${message} Hint: ${hintText(hint)}` : message;
}

/** Ends a sentence on a name that is not known, with the name that may be meant. */
export function endWith(hint: Hint | undefined): string {
  return hint ? `; ${hintText(hint)}` : ".";
}
