import { distance } from "fastest-levenshtein";
import SearchableMap from "minisearch/SearchableMap";
import { append } from "../platform/multimap.js";

/** A node of the tree takes three times the memory of a term, so terms that agree in this many characters share one. */
const KEY_LENGTH = 4;

/** Terms, each with a value, that can also be found by their start or by a near spelling. */
export class Vocabulary<Value> {
  readonly #values = new Map<string, Value>();
  /** Made when a word is first missing, since most searches have none. */
  #tree: SearchableMap<string[]> | undefined;

  get(term: string): Value | undefined {
    return this.#values.get(term);
  }

  set(term: string, value: Value): void {
    if (!this.#values.has(term)) this.#tree?.fetch(keyOf(term), () => []).push(term);
    this.#values.set(term, value);
  }

  delete(term: string): void {
    this.#values.delete(term);
    this.#tree = undefined;
  }

  entries(): Iterable<[string, Value]> {
    return this.#values;
  }

  startingWith(start: string): string[] {
    const groups = [...this.#searchable().atPrefix(keyOf(start)).values()];
    return groups.flat().filter((term) => term.startsWith(start));
  }

  oneEditFrom(typed: string): string[] {
    // A character that is added or dropped shifts the end of the key.
    const starts = [-1, 0, 1].map((shift) => typed.slice(0, KEY_LENGTH + shift));
    const groups = new Set(
      starts.flatMap((start) => [...this.#searchable().fuzzyGet(start, 1).values()].map(([group]) => group)),
    );
    return [...groups]
      .flat()
      .filter((term) => Math.abs(term.length - typed.length) <= 1 && distance(term, typed) <= 1);
  }

  #searchable(): SearchableMap<string[]> {
    this.#tree ??= SearchableMap.from(groupsOf(this.#values.keys()));
    return this.#tree;
  }
}

function groupsOf(terms: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const term of terms) append(groups, keyOf(term), term);
  return groups;
}

function keyOf(term: string): string {
  return term.slice(0, KEY_LENGTH);
}
