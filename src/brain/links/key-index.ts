import { uniq } from "es-toolkit";
import type { Page } from "../page.js";
import { changesBetween } from "../page-changes.js";

/** The pages of one state. */
export interface PageSet {
  /** In code-point order of path. */
  readonly pages: readonly Page[];
  pageAt(path: string): Page | undefined;
}

/** Paths by key. It only grows. */
export interface PathStore {
  add(path: string, keys: readonly string[]): void;
  get(key: string): readonly string[];
}

const SPARE_REVISIONS = 2_000;

/**
 * Finds pages by keys that they have, in any state of the brain. Its store holds the paths that have had a key
 * in some state, and each is checked against the state that asks. So an edit or an overlay costs only its own pages.
 */
export class KeyIndex<Store extends PathStore> {
  readonly #keysOf: (page: Page) => string[];
  readonly #newStore: () => Store;
  #store: Store;
  /** Paths that may be listed under a key that they do not have in every state. */
  #revised = new Set<string>();
  #revisions = 0;
  #covered = new WeakSet<readonly Page[]>();
  #last: readonly Page[] | undefined;

  constructor(keysOf: (page: Page) => string[], newStore: () => Store) {
    this.#keysOf = keysOf;
    this.#newStore = newStore;
    this.#store = newStore();
  }

  get(keys: readonly string[], { pages, pageAt }: PageSet): Page[] {
    const store = this.storeFor(pages);
    const found: Page[] = [];
    for (const path of new Set(keys.flatMap((key) => store.get(key)))) {
      const page = pageAt(path);
      const hasKey =
        page && (!this.#revised.has(path) || this.#keysOf(page).some((key) => keys.includes(key)));
      if (hasKey) found.push(page);
    }
    return found;
  }

  /** The store, once it has the keys of all these pages. */
  storeFor(pages: readonly Page[]): Store {
    if (this.#covered.has(pages)) return this.#store;
    if (this.#revisions > pages.length + SPARE_REVISIONS) this.#clear();
    if (this.#last) {
      for (const [, page] of changesBetween(this.#last, pages)) if (page) this.#revise(page);
    } else for (const page of pages) this.#store.add(page.path, uniq(this.#keysOf(page)));
    this.#last = pages;
    this.#covered.add(pages);
    return this.#store;
  }

  #revise(page: Page): void {
    const added = uniq(this.#keysOf(page)).filter((key) => !this.#store.get(key).includes(page.path));
    if (added.length > 0) this.#store.add(page.path, added);
    this.#revised.add(page.path);
    this.#revisions++;
  }

  #clear(): void {
    this.#store = this.#newStore();
    this.#revised = new Set();
    this.#revisions = 0;
    this.#covered = new WeakSet();
    this.#last = undefined;
  }
}
