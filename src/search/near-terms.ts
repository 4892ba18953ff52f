import type { Collection } from "./collection.js";
import { stemOf, type Word } from "./terms.js";

const MAX_NEAR_TERMS = 12;

/** Stand-ins for a word that no page has: its completions and near spellings. A number has none. */
export function nearTerms({ text, term }: Word, collection: Collection): string[] {
  if (text.length < 3 || /\d/.test(text)) return [];
  const { terms } = collection.index;
  const spellings = text.length < 5 ? [] : [...typosOf(text).map(stemOf), ...terms.oneEditFrom(term)];
  return [...new Set([...terms.startingWith(text), ...spellings])]
    .filter((near) => collection.has(near))
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .slice(0, MAX_NEAR_TERMS);
}

/** English words one typo away. They are stemmed afterwards, since a typo can change the stem. */
function typosOf(word: string): string[] {
  if (!/^[a-z]{1,24}$/.test(word)) return [];
  return [...word, ""].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const swapped = before + after.charAt(0) + letter + after.slice(1);
    // The fuzzy look-up already covers other typos ahead of the ending.
    const others = at < word.length - 6 ? [] : [..."abcdefghijklmnopqrstuvwxyz"];
    return [
      swapped,
      before + after,
      ...others.flatMap((other) => [before + other + after, before + other + letter + after]),
    ];
  });
}
