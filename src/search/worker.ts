import { isDeepStrictEqual } from "node:util";
import { readCache, writeCache } from "../platform/cache.js";
import { serveCalls } from "../platform/thread.js";
import { Collection } from "./collection.js";
import { PageIndex, type SavedIndex, type SearchDocument } from "./page-index.js";
import type { Query } from "./query.js";
import { type Ranking, rank } from "./rank.js";

const index = new PageIndex();
/** The last one, since most searches see the same pages as the one before. */
let collection: Collection | undefined;

const methods = {
  /** Returns the slot of each id. Ids start with their path. */
  load(cacheFile: string, paths: readonly string[]): Map<string, number> {
    const saved = readCache<SavedIndex>(cacheFile);
    const listed = new Set(paths);
    if (saved) index.restore(saved, (id) => listed.has(id.slice(0, id.indexOf("\0"))));
    return index.slots();
  },
  update: (removed: readonly string[], added: readonly SearchDocument[]): number[] =>
    index.update(removed, added),
  rank(queries: readonly Query[], slots: Uint32Array): Ranking[] {
    const seen =
      collection && isDeepStrictEqual(collection.slots, slots) ? collection : new Collection(index, slots);
    collection = seen;
    return queries.map((query) => rank(query, seen));
  },
  async save(cacheFile: string): Promise<void> {
    if (index.isWorthSaving) await writeCache(cacheFile, index.toSaved());
  },
};

export type IndexMethods = typeof methods;

serveCalls(methods);
