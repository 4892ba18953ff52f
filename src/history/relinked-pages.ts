import { groupBy, memoize, uniq } from "es-toolkit";
import { baseName } from "../platform/paths.js";
import { cleanText, decodeText } from "../platform/text.js";
import { blobId } from "./blob-id.js";
import { readBlobs } from "./blobs.js";
import type { TreeDiff, Version } from "./tree-diff.js";

// A move rewrites a page's relative links. Git then takes an index or a short page for one deleted and another added.

/** The path in a Markdown link, a definition or an HTML tag, and the folders in a wiki link. A URL is kept. */
const LINK_PATH = /\]\([^):\n]*|\]:[^:\n]*|\b(?:href|src)=[^:\s>]+|\[\[(?:[^[\]|\n]*\/)?/g;

/** The same for two texts that differ only in their links' paths. */
export function keyOfText(text: string): string {
  return blobId(Buffer.from(cleanText(text).replace(LINK_PATH, "[")));
}

/** Joins each deletion with the addition that is the same page, in one git process. */
export async function withRelinkedPages(folder: string, diffs: readonly TreeDiff[]): Promise<TreeDiff[]> {
  const candidates = diffs.map(({ pages }) => ({
    deleted: pages.flatMap(({ before, after }) => (before && !after ? before : [])),
    added: pages.flatMap(({ before, after }) => (after && !before ? after : [])),
  }));
  const versions = candidates.flatMap(({ deleted, added }) =>
    deleted.length > 0 && added.length > 0 ? [...deleted, ...added] : [],
  );
  const blobs = await readBlobs(folder, uniq(versions.map(({ blob }) => blob)));
  const textKey = memoize((blob: string): string => {
    const bytes = blobs.get(blob);
    return bytes ? keyOfText(decodeText(bytes)) : blob;
  });
  const keys: ((version: Version) => string)[] = [
    // To git, a name in NFD and in NFC are two files.
    ({ path }) => path,
    ({ path, blob }) => `${textKey(blob)} ${baseName(path)}`,
    ({ blob }) => textKey(blob),
  ];
  return diffs.map((diff, index) => {
    const { deleted = [], added = [] } = candidates[index] ?? {};
    if (deleted.length === 0 || added.length === 0) return diff;
    const former = new Map<Version | undefined, Version | undefined>();
    const taken = new Set<Version | undefined>();
    for (const keyOf of keys) {
      const left = new Map(
        Object.entries(
          groupBy(
            deleted.filter((old) => !taken.has(old)),
            keyOf,
          ),
        ),
      );
      for (const version of added.filter((one) => !former.get(one))) {
        const old = left.get(keyOf(version))?.shift();
        former.set(version, old);
        if (old) taken.add(old);
      }
    }
    const pages = diff.pages
      .filter(({ before }) => !taken.has(before))
      .map(({ before, after }) => ({ before: before ?? former.get(after), after }));
    return { ...diff, pages };
  });
}
