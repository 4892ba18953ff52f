import { once } from "es-toolkit";
import { type Access, mayReadPage } from "./access.js";
import { exclusionTest, type PageTest } from "./excluded-files.js";
import type { Listing } from "./folder/listing.js";
import type { Layout } from "./layout.js";
import { LinkGraph } from "./links/link-graph.js";
import type { NameIndex } from "./links/name-index.js";
import type { Page } from "./page.js";

export interface VisiblePages {
  readonly pages: readonly Page[];
  readonly names: NameIndex;
  readonly links: LinkGraph;
  unreadable(): readonly Page[];
}

/** The one place that decides what exists for a caller. Callers with the same access share one. */
export class Scope {
  readonly #access: Access;
  readonly #readable = new WeakMap<object, boolean>();
  readonly #paths = new WeakMap<object, readonly string[]>();
  readonly #visible = new WeakMap<readonly Page[], VisiblePages>();
  readonly #exclusionTests = new WeakMap<readonly string[], Promise<PageTest>>();

  constructor(access: Access) {
    this.#access = access;
  }

  get seesAll(): boolean {
    return this.#access.seesAll;
  }

  readonly isVisible = (page: Pick<Page, "path" | "linkTarget">): boolean => {
    if (this.seesAll) return true;
    let isReadable = this.#readable.get(page);
    if (isReadable === undefined) {
      isReadable = mayReadPage(this.#access, page);
      this.#readable.set(page, isReadable);
    }
    return isReadable;
  };

  pathsIn(listing: Listing): readonly string[] {
    const paths = this.#paths.get(listing) ?? listing.pages.filter(this.isVisible).map(({ path }) => path);
    this.#paths.set(listing, paths);
    return paths;
  }

  otherPathsAmong(all: readonly string[]): readonly string[] {
    const paths = this.#paths.get(all) ?? all.filter((path) => this.#access.canRead(path));
    this.#paths.set(all, paths);
    return paths;
  }

  /** Whether a page is among Obsidian's excluded files. Kept, since a pattern is slow to try on every path. */
  exclusionTest({ settings: { excluded } }: Layout): Promise<PageTest> {
    const test = this.#exclusionTests.get(excluded) ?? exclusionTest(excluded);
    this.#exclusionTests.set(excluded, test);
    return test;
  }

  /** What this caller sees of all the pages of a state. */
  among(all: readonly Page[], layout: Layout, namesOfAll: () => NameIndex): VisiblePages {
    let visible = this.#visible.get(all);
    if (!visible) {
      const pages = this.seesAll ? all : all.filter(this.isVisible);
      const { named, namedNear, linkingTo } = namesOfAll();
      const names: NameIndex = {
        named: (keys) => named(keys).filter(this.isVisible),
        namedNear: (key) => namedNear(key).filter(this.isVisible),
        linkingTo: (keys) => linkingTo(keys).filter(this.isVisible),
      };
      const unreadable = once(() => pages.filter((page) => page.unreadable));
      visible = { pages, names, unreadable, links: new LinkGraph(pages, names, layout) };
      this.#visible.set(all, visible);
    }
    return visible;
  }
}
