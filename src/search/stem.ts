import { stemmer } from "stemmer";

export function stemOf(term: string): string {
  return /^[a-z]+$/.test(term) ? stemmer(term) : term;
}

/**
 * Whether two terms with one stem are the same word. A stem is good for ranking, but too wide for counting:
 * `abstraction` shares its stem with `abstract`, and is the same word only as `abstractions`.
 */
export function isInflection(term: string, other: string): boolean {
  const bases = basesOf(other);
  return basesOf(term).some((base) => bases.includes(base));
}

/** The term, and what it may be an English plural or verb form of. */
function basesOf(term: string): string[] {
  const root = term.replace(/(?:e?s|ed|ings?)$/, "");
  return root === term
    ? [term]
    : [term, root, `${root}e`, root.replace(/i$/, "y"), root.replace(/(.)\1$/, "$1")];
}
