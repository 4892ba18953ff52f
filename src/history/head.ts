import { existsSync, readFileSync, type Stats } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unlessSystemError } from "../platform/errors.js";
import { statOf } from "../platform/reloading.js";
import { git } from "./git.js";

export interface GitFolders {
  readonly own: string;
  /** Differs from `own` in a linked worktree. */
  readonly common: string;
  readonly top: string;
}

export async function findGitFolders(folder: string): Promise<GitFolders> {
  const found = await git(folder, ["rev-parse", "--git-dir", "--git-common-dir", "--show-cdup"]);
  const [own = "", common = "", top = ""] = found.split("\n").map((path) => resolve(folder, path));
  return { own, common, top };
}

/** Changes when `HEAD` moves or its history reads differently. It costs a few small files, and no process. */
export function headSignature(folders: GitFolders): string {
  const { own, common, top } = folders;
  const head = read(own, "HEAD");
  const branch = /^ref: (refs\/.+)/.exec(head)?.[1];
  const tip = branch && (read(common, branch) || packedTip(read(common, "packed-refs"), branch));
  const mailmap = statOf(join(top, ".mailmap"))?.isFile() && read(top, ".mailmap");
  const tables = [common, own].map((folder) => read(folder, "reftable/tables.list"));
  return [head, tip, shallowCommits(folders), mailmap, tables].join();
}

/** The ids at which a shallow clone's history is cut, a line each. */
export function shallowCommits({ common }: GitFolders): string {
  return read(common, "shallow");
}

export function gitFolderAbove(folder: string): Stats | undefined {
  return (
    statOf(join(folder, ".git")) ?? (dirname(folder) === folder ? undefined : gitFolderAbove(dirname(folder)))
  );
}

function read(folder: string, name: string): string {
  const file = join(folder, name);
  return (existsSync(file) && unlessSystemError(() => readFileSync(file, "utf8"))) || "";
}

function packedTip(packedRefs: string, branch: string): string {
  const end = packedRefs.indexOf(` ${branch}\n`);
  return packedRefs.slice(packedRefs.lastIndexOf("\n", end) + 1, Math.max(end, 0));
}
