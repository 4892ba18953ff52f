import { unescape as percentDecode } from "node:querystring";
import { append } from "../platform/multimap.js";
import { baseName, stemOf } from "../platform/paths.js";
import { blobId } from "./blob-id.js";
import { blobsOf, type FileChange, isRename, unpairedIn, type Version } from "./tree-diff.js";

// A rename is what git takes for one. But a move rewrites links, and git then sees a short page as deleted and
// another as added; and git compares nothing that is uncommitted.

/** What leads up to the path in a Markdown link, a definition, an HTML tag or a wiki link, and the path. */
const LINK = /(\]\(|\]: *|\b(?:href|src)=["']?|\[\[)<?([^()[\]|#:"<>\n]*)>?/g;

interface Evidence {
  textOf(version: Version): string | undefined;
  /** Whether git has compared the texts. If not, a file that keeps its name counts as moved. */
  readonly isCompared: boolean;
}

/** The ids of the texts that `withRenames` may ask for. */
export function textsToCompare(changes: readonly FileChange[]): string[] {
  if (unpairedIn(changes).length === 0 && !changes.some(isRename)) return [];
  const edited = changes.filter(({ before, after }) => before && after && before.blob !== after.blob);
  return blobsOf([...unpairedIn(changes), ...edited]);
}

/** Joins each deletion with the addition that is the same page, and marks the changes that are only moves. */
export function withRenames(changes: readonly FileChange[], { textOf, isCompared }: Evidence): FileChange[] {
  const textKey = (version: Version, newNames?: ReadonlyMap<string, string>): string => {
    const text = textOf(version)?.replace(LINK, (_, start: string, path: string) => {
      const name = stemOf(percentDecode(path));
      return start + (newNames?.get(name) ?? name);
    });
    return text === undefined ? version.blob : blobId(Buffer.from(text));
  };
  const keys: ((version: Version) => string)[] = [
    // To git, a name in NFD and in NFC are two files.
    ({ path }) => path,
    (version) => `${textKey(version)} ${baseName(version.path)}`,
    (version) => textKey(version),
    ...(isCompared ? [] : [({ path }: Version) => baseName(path)]),
  ];
  const joined = keys.reduce(joinBy, [...changes]);
  const newNames = new Map(
    joined.filter(isRename).map(({ before, after }) => [stemOf(before.path), stemOf(after.path)]),
  );
  if (newNames.size === 0) return joined;
  return joined.map(({ before, after }) => ({
    before,
    after,
    isMoveOnly:
      !!before &&
      !!after &&
      (before.blob === after.blob || textKey(before, newNames) === textKey(after, newNames)),
  }));
}

/** Makes one change of each deletion and addition that have the same key. */
export function joinBy(changes: readonly FileChange[], keyOf: (version: Version) => string): FileChange[] {
  if (unpairedIn(changes).length === 0) return [...changes];
  const deleted = new Map<string, Version[]>();
  for (const { before, after } of changes) if (before && !after) append(deleted, keyOf(before), before);
  const joined = changes.map((change) =>
    change.after && !change.before
      ? { ...change, before: deleted.get(keyOf(change.after))?.shift() }
      : change,
  );
  const livingOn = new Set(joined.map(({ before, after }) => after && before));
  return joined.filter(({ before, after }) => after || !livingOn.has(before));
}
