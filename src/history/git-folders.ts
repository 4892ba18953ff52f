import type { Stats } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { statOf } from "../platform/reloading.js";
import { git, gitSync } from "./git.js";

export interface GitFolders {
  readonly own: string;
  /** Differs from `own` in a linked worktree. */
  readonly common: string;
  readonly top: string;
}

// Only git knows which `.git` it passes over, and the wrong one would show pages that should be hidden.
const QUERY = ["rev-parse", "--git-dir", "--git-common-dir", "--show-cdup"];

/** Throws a `GitError`. */
export async function findGitFolders(folder: string): Promise<GitFolders> {
  return parseFolders(await git(folder, QUERY), folder);
}

/** Nothing, if git cannot say. */
export function findGitFoldersSync(folder: string): GitFolders | undefined {
  const found = gitSync(folder, QUERY);
  return found === undefined ? undefined : parseFolders(found, folder);
}

function parseFolders(found: string, folder: string): GitFolders {
  const [own = "", common = "", top = ""] = found.split("\n").map((path) => resolve(folder, path));
  return { own, common, top };
}

/** The nearest `.git`. Where there is none, git need not be started. */
export function gitFolderAbove(folder: string): Stats | undefined {
  return (
    statOf(join(folder, ".git")) ?? (dirname(folder) === folder ? undefined : gitFolderAbove(dirname(folder)))
  );
}
