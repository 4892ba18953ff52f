import MiniSearch from "minisearch";
import type { PathStore } from "./key-index.js";

const MAX_EDITS = 4;

/** Paths by whole names, which are also found by a near spelling. */
export class NameStore implements PathStore {
  /** By MiniSearch's id. A path comes again for each revision that gives it new names. */
  readonly #paths: string[] = [];
  readonly #index = new MiniSearch<{ id: number; names: string }>({
    fields: ["names"],
    tokenize: (names) => names.split("\0"),
    processTerm: (name) => name,
  });

  add(path: string, names: readonly string[]): void {
    this.#index.add({ id: this.#paths.push(path) - 1, names: names.join("\0") });
  }

  get(name: string): string[] {
    return this.#index.search(name).map(({ id }) => this.#paths[id] as string);
  }

  /** In no order that matters: MiniSearch's would count hidden pages. */
  near(name: string): string[] {
    const results = this.#index.search(name, { fuzzy: 1 / 3, maxFuzzy: MAX_EDITS });
    return results.map(({ id }) => this.#paths[id] as string);
  }
}

/** A list that is pushed to keeps room for 16 more, so one that is shorter is copied instead. */
const SHORT_LIST = 16;

/** Paths by exact keys. */
export class ExactStore implements PathStore {
  readonly #paths = new Map<string, string[]>();

  add(path: string, keys: readonly string[]): void {
    for (const key of keys) {
      const paths = this.get(key);
      if (paths.length < SHORT_LIST) this.#paths.set(key, paths.concat(path));
      else paths.push(path);
    }
  }

  get(key: string): string[] {
    return this.#paths.get(key) ?? [];
  }
}
