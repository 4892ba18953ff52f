import type { Collection, TermMatch } from "./collection.js";
import { stemOf } from "./stem.js";

const MAX_NEAR_STEMS = 12;

/** What may stand in for a word that no document has: its completions and near spellings. A number has none. */
export function nearMatches(word: string, collection: Collection): TermMatch[] {
  if (word.length < 3 || /\d/.test(word)) return [];
  const { stems } = collection.index;
  const spellings = word.length < 5 ? [] : [...typosOf(word).map(stemOf), ...stems.oneEditFrom(stemOf(word))];
  return [...new Set([...stems.startingWith(word), ...spellings])]
    .sort(shortestFirst)
    .map((stem) => collection.match(stems.get(stem) ?? []))
    .filter(({ forms }) => forms.length > 0)
    .slice(0, MAX_NEAR_STEMS);
}

export function shortestFirst(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : 1);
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
