import { parentPort, workerData } from "node:worker_threads";
import type { AsPlainObject } from "minisearch";
import { readCache, writeCache } from "../cache.js";
import { PageIndex, type Ranking, type SearchDocument } from "./page-index.js";
import type { Query } from "./query.js";

const cacheFile = String(workerData);
const index = new PageIndex(readCache<AsPlainObject>(cacheFile));

const methods = {
  slots: (): Map<string, number> => index.slots(),
  update: (removed: readonly string[], added: readonly SearchDocument[]): number[] =>
    index.update(removed, added),
  rank: (query: Query, visibleSlots: Int32Array | undefined): Ranking => index.rank(query, visibleSlots),
  async save(): Promise<void> {
    await index.compact();
    await writeCache(cacheFile, index);
  },
};

export type IndexMethods = typeof methods;

// A method that throws ends the thread, and the other side starts a new one.
parentPort?.on("message", async ([name, ...args]: [keyof IndexMethods, ...never[]]) => {
  const method: (...args: never[]) => unknown = methods[name];
  parentPort?.postMessage(await method(...args));
});
