import { childPath, folderOf, isInTrash, isPageName } from "../platform/paths.js";
import { GitError, gitBatch } from "./git.js";

/** A page's text under one name. */
export interface Version {
  readonly path: string;
  readonly blob: string;
}

/** Stands for the blob id of a link, whose blob is not the text that we read through it. */
export const SYMBOLIC_LINK = "link";

export interface Move {
  readonly from: string;
  readonly to: string;
}

/** How a commit differs from one parent. */
export interface TreeDiff {
  readonly pages: readonly { readonly before: Version | undefined; readonly after: Version | undefined }[];
  readonly folderMoves: readonly Move[];
}

/** A repository's folder on disk, and its path in the brain, which is "" but for a submodule. */
export interface Location {
  readonly folder: string;
  readonly path: string;
}

const FOLDER_MODE = "040000";

/** Where the trash is committed, a page that goes there is deleted all the same. */
export function versionIn(mode: string, blob: string, path: string): Version | undefined {
  if (!isPageName(path) || isInTrash(path) || !/^1[02]0/.test(mode)) return undefined;
  return { path, blob: mode === "120000" ? SYMBOLIC_LINK : blob };
}

/** A diff for each of `pairs`, which is a commit's id and then its parent's, if it has one. */
export async function readTreeDiffs(location: Location, pairs: readonly string[]): Promise<TreeDiff[]> {
  const options = ["--stdin", "--always", "--root", "--raw", "-t", "-z", "--relative", "--ignore-submodules"];
  const read = (renames: string): Promise<Buffer> =>
    gitBatch(location.folder, ["diff-tree", ...options, renames, "--", "."], pairs);
  const output = await read("-M").catch((error: unknown) => {
    // A partial clone lacks the old texts, without which only exact renames can be found.
    if (error instanceof GitError && /promisor|lazy fetch|transport/.test(error.message))
      return read("-M100%");
    throw error;
  });
  const fields = output.toString().split("\0");
  const pathAt = (index: number): string => childPath(location.path, (fields[index] ?? "").normalize("NFC"));
  const diffs: TreeDiff[] = [];
  // Each diff is a commit's id, and then for each file `:mode mode id id status` and one path, or two for a rename.
  for (let index = 1; index < fields.length; index++) {
    const pages: TreeDiff["pages"][number][] = [];
    const renames: Move[] = [];
    const goneFolders = new Set<string>();
    while (fields[index]?.startsWith(":")) {
      const [oldMode = "", mode = "", oldBlob = "", blob = "", status = ""] = (fields[index++] ?? "")
        .slice(1)
        .split(" ");
      const from = pathAt(index++);
      const to = status.startsWith("R") ? pathAt(index++) : from;
      const [before, after] = [versionIn(oldMode, oldBlob, from), versionIn(mode, blob, to)];
      if (before || after) pages.push({ before, after });
      if (oldMode === FOLDER_MODE && status !== "M") goneFolders.add(from);
      else if (from !== to && !isInTrash(to)) renames.push({ from, to });
    }
    diffs.push({ pages, folderMoves: folderMovesOf(renames, (folder) => goneFolders.has(folder)) });
  }
  return diffs;
}

/** Git knows only files. A folder that is gone has moved to wherever any of its files went. */
export function folderMovesOf(renames: readonly Move[], isGone: (folder: string) => boolean): Move[] {
  const moves = new Map<string, Move>();
  for (const { from, to } of renames) {
    let target = folderOf(to);
    for (let folder = folderOf(from); folder !== "" && isGone(folder); folder = folderOf(folder)) {
      const rest = from.slice(folder.length);
      if (`/${to}`.endsWith(rest)) target = to.slice(0, Math.max(to.length - rest.length, 0));
      moves.set(`${folder}\0${target}`, { from: folder, to: target });
    }
  }
  return [...moves.values()];
}
