import { distance } from "fastest-levenshtein";
import SearchableMap from "minisearch/SearchableMap";

/** A node of the tree takes three times the memory of a term, so terms that agree in this many characters share one. */
const KEY_LENGTH = 4;

/** Terms, each with a value, that can also be found by their start or by a near spelling. */
export class Vocabulary<Value> {
  readonly #tree = new SearchableMap<Map<string, Value>>();

  get(term: string): Value | undefined {
    return this.#tree.get(keyOf(term))?.get(term);
  }

  set(term: string, value: Value): void {
    this.#tree.fetch(keyOf(term), () => new Map()).set(term, value);
  }

  delete(term: string): void {
    const group = this.#tree.get(keyOf(term));
    if (group?.delete(term) && group.size === 0) this.#tree.delete(keyOf(term));
  }

  *entries(): Generator<[string, Value]> {
    for (const group of this.#tree.values()) yield* group;
  }

  startingWith(start: string): string[] {
    const groups = [...this.#tree.atPrefix(keyOf(start)).values()];
    return groups.flatMap((group) => [...group.keys()].filter((term) => term.startsWith(start)));
  }

  oneEditFrom(typed: string): string[] {
    // A character that is added or dropped shifts the end of the key.
    const starts = [-1, 0, 1].map((shift) => typed.slice(0, KEY_LENGTH + shift));
    const groups = new Set(
      starts.flatMap((start) => [...this.#tree.fuzzyGet(start, 1).values()].map(([group]) => group)),
    );
    const isNear = (term: string): boolean =>
      Math.abs(term.length - typed.length) <= 1 && distance(term, typed) <= 1;
    return [...groups].flatMap((group) => [...group.keys()].filter(isNear));
  }
}

function keyOf(term: string): string {
  return term.slice(0, KEY_LENGTH);
}
