import { readFileSync, type Stats } from "node:fs";
import { extname, join } from "node:path";
import type { FileTree } from "../../brain/folder/file-tree.js";
import type { PageFile } from "../../brain/folder/scan.js";
import { blobId } from "../../history/blob-id.js";
import { unlessSystemError } from "../../platform/errors.js";
import { isPageName } from "../../platform/paths.js";
import { signatureOf, statOf } from "../../platform/reloading.js";

interface Fingerprint {
  /** Git's id for the file's bytes. */
  readonly hash: string;
  /** While the file keeps this, it need not be read again. */
  readonly signature?: string | undefined;
}

/** The brain's files of every kind, by path. */
export type Inventory = ReadonlyMap<string, Fingerprint>;

/** The hash of a file that is empty or cannot be read, which says nothing of where it came from. */
export const NO_BYTES = blobId(new Uint8Array());

/** No larger file is served, so its size is enough to know it by. */
const MAX_HASHED_BYTES = 2 ** 27;

/** What is served or lies among the pages, and the attachments that have gone from there to outside the content roots. */
export function takeInventory(tree: FileTree, earlier: Inventory): Inventory {
  const { root, layout, listing, others } = tree;
  const outside = [...earlier.keys()].filter((path) => !layout.areaOf(path) && !isPageName(path));
  const files = [
    ...listing.files,
    ...others.files,
    ...outside.map((path) => ({ path, diskPath: join(root, path) })),
  ];
  const inventory = new Map(fingerprintsOf(files, earlier));
  // Such an attachment can still be shown. Only a walk finds it, so that waits until one is missing.
  const missing = [...earlier].filter(([path]) => !inventory.has(path) && !isPageName(path));
  if (missing.length === 0) return inventory;
  const extensions = new Set(missing.map(([path]) => extname(path)));
  const hashes = new Set(missing.map(([, { hash }]) => hash));
  const candidates = tree
    .wholeFolder()
    .filter(({ path }) => !inventory.has(path) && extensions.has(extname(path)));
  return new Map([
    ...inventory,
    ...fingerprintsOf(candidates, earlier).filter(([, { hash }]) => hashes.has(hash)),
  ]);
}

/** Symbolic links are left out, since they are guarded by their targets. */
function fingerprintsOf(
  files: readonly Omit<PageFile, "area">[],
  earlier: Inventory,
): [string, Fingerprint][] {
  return files.flatMap(({ path, diskPath, linkTarget }) => {
    const stats = linkTarget === undefined ? statOf(diskPath) : undefined;
    return stats?.isFile() ? [[path, fingerprintOf(diskPath, stats, earlier.get(path))]] : [];
  });
}

function fingerprintOf(diskPath: string, stats: Stats, earlier: Fingerprint | undefined): Fingerprint {
  const signature = signatureOf(stats);
  if (signature !== undefined && signature === earlier?.signature) return earlier;
  if (stats.size > MAX_HASHED_BYTES) return { hash: `${stats.size} bytes`, signature };
  const bytes = unlessSystemError(() => readFileSync(diskPath));
  return bytes ? { hash: blobId(bytes), signature } : { hash: NO_BYTES };
}

/** By path and bytes. */
export function haveSameFiles(a: Inventory, b: Inventory): boolean {
  return a === b || (a.size === b.size && [...a].every(([path, { hash }]) => b.get(path)?.hash === hash));
}
