import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unlessSystemError } from "../platform/errors.js";
import { statOf } from "../platform/reloading.js";

export interface GitFolders {
  readonly own: string;
  /** Differs from `own` in a linked worktree. */
  readonly common: string;
  readonly top: string;
}

/** Of the repository around a folder. They are found without git, which may be missing or refuse the checkout. */
export function findGitFolders(folder: string): GitFolders | undefined {
  const here = foldersAt(folder);
  // Like git, look past a `.git` that is no repository. If there is no other, git will say what is wrong with it.
  if (dirname(folder) === folder || (here && existsSync(join(here.own, "HEAD")))) return here;
  return findGitFolders(dirname(folder)) ?? here;
}

function foldersAt(top: string): GitFolders | undefined {
  if (!statOf(join(top, ".git"))) return undefined;
  // In a linked worktree or a submodule, `.git` is a file that names the real folder.
  const own = resolve(top, /^gitdir: (.+)/.exec(readGitFile(top, ".git"))?.[1] ?? ".git");
  return { own, common: resolve(own, readGitFile(own, "commondir").trim()), top };
}

/** Empty for anything but a plain file that can be read: a pipe would never end. */
export function readGitFile(folder: string, name: string): string {
  const file = join(folder, name);
  return (statOf(file)?.isFile() && unlessSystemError(() => readFileSync(file, "utf8"))) || "";
}
