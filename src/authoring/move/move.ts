import type { Snapshot } from "../../brain/brain.js";
import type { FileLookup } from "../../brain/links/match-file.js";
import { append } from "../../platform/multimap.js";
import { baseName, foldersAbove, isWithin } from "../../platform/paths.js";

/** A file or a folder, and where it goes. */
export interface Rename {
  readonly from: string;
  readonly to: string;
}

/** Renames that happen as one. */
export interface Move {
  readonly renames: readonly Rename[];
  /** Each file's new path, by its old one. */
  readonly paths: ReadonlyMap<string, string>;
  /** Whether a file at this path, if there is one, stays though its folder moves. */
  staysBehind(path: string): boolean;
}

/** The move of those of `files` that the renames cover. */
export function moveOf(
  renames: readonly Rename[],
  files: readonly string[],
  staysBehind: Move["staysBehind"] = () => false,
): Move {
  const moving = files.filter((path) => renamed(renames, path) !== undefined && !staysBehind(path));
  return {
    renames,
    paths: new Map(moving.map((path) => [path, renamed(renames, path) ?? path])),
    staysBehind,
  };
}

/** What becomes of a path that one of the renames covers. */
export function renamed(renames: readonly Rename[], path: string): string | undefined {
  const rename = renames.find(({ from }) => isWithin(from, path));
  return rename && rename.to + path.slice(rename.from.length);
}

/** The brain with the pages and bases moved, and no link changed yet. */
export function afterMove(snapshot: Snapshot, { paths }: Move): Snapshot {
  const { reader } = snapshot;
  const changes = new Map<string, string | undefined>();
  for (const [from, to] of paths) {
    const served = reader.page(from) ?? reader.base(from);
    if (served) changes.set(from, undefined).set(to, served.stored);
  }
  return snapshot.overlay(changes);
}

/** The files as they will be. The disk is asked nothing new, so a destination cannot show what is hidden there. */
export function filesAfterMove(files: FileLookup, { paths }: Move): FileLookup {
  const arrived = new Set(paths.values());
  const newFolders = new Set([...arrived].flatMap(foldersAbove));
  const byName = new Map<string, string[]>();
  for (const path of arrived) append(byName, baseName(path).toLowerCase(), path);
  return {
    has: (path, mayBeFolder) =>
      arrived.has(path) ||
      (mayBeFolder && newFolders.has(path)) ||
      (!paths.has(path) && files.has(path, mayBeFolder)),
    named: (name) => [...files.named(name).filter((path) => !paths.has(path)), ...(byName.get(name) ?? [])],
  };
}
