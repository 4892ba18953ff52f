import { batchesOf } from "../../platform/batches.js";
import { cacheFile, readCacheParts, writeCacheParts } from "../../platform/cache.js";
import type { Page } from "../page.js";
import type { Signature } from "./page-file.js";

/** A page with what its file was like when it was read. */
type CachedPage = readonly [
  path: string,
  signature: Signature | undefined,
  modifiedAt: number,
  createdAt: number,
  packed: Buffer<ArrayBuffer>,
];

const PART_BYTES = 1_000_000;

/** In batches. The pages of one share their memory. */
export function readPageCache(root: string): Iterable<readonly CachedPage[]> {
  return readCacheParts(cacheFile(root, "pages"));
}

export function writePageCache(
  root: string,
  signatures: ReadonlyMap<Page, Signature | undefined>,
): Promise<void> {
  const parts = batchesOf([...signatures.keys()], PART_BYTES).map((batch) =>
    batch.map(
      (page): CachedPage => [page.path, signatures.get(page), page.modifiedAt, page.createdAt, page.packed],
    ),
  );
  return writeCacheParts(cacheFile(root, "pages"), parts);
}
