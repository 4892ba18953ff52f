import { isDeepStrictEqual } from "node:util";
import { readCache, writeCache } from "../platform/cache.js";
import { collectGarbageSoon } from "../platform/collect-garbage.js";
import { serveCalls } from "../platform/thread.js";
import { Collection } from "./collection.js";
import type { IndexInput } from "./document.js";
import { pathInKey } from "./document-key.js";
import { type Ranking, rank } from "./rank.js";
import { rankLike } from "./rank-like.js";
import { type SavedIndex, TermIndex } from "./term-index.js";

let index = new TermIndex();
/** The last one, since most searches see the same documents as the one before. */
let collection: Collection | undefined;

function collectionOf(docIds: Uint32Array): Collection {
  if (index.isWorthCompacting) {
    index.compact();
    collectGarbageSoon();
  }
  if (!collection || !isDeepStrictEqual(collection.docIds, docIds))
    collection = new Collection(index, docIds);
  return collection;
}

const methods = {
  /** Starts afresh from the cache. Returns the key and id of each saved document that still has one of these paths. */
  async load(cacheFile: string, paths: readonly string[]): Promise<[key: string, docId: number][]> {
    index = new TermIndex();
    collection = undefined;
    const saved = readCache<SavedIndex>(cacheFile);
    const listed = new Set(paths);
    if (saved) await index.restore(saved, (key) => listed.has(pathInKey(key)));
    return Array.from(index.documents, ([key, { docId }]) => [key, docId]);
  },
  update: (removedKeys: readonly string[], added: readonly IndexInput[]): Promise<number[]> =>
    index.update(removedKeys, added),
  rank: (wordings: readonly string[], docIds: Uint32Array): Ranking[] =>
    wordings.map((wording) => rank(wording, collectionOf(docIds))),
  rankLike: (sample: string, docIds: Uint32Array): Ranking[] => [rankLike(sample, collectionOf(docIds))],
  async save(cacheFile: string): Promise<void> {
    if (!index.isWorthSaving) return;
    await writeCache(cacheFile, index.toSaved());
    collectGarbageSoon();
  },
};

export type IndexMethods = typeof methods;

serveCalls(methods);
