import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unlessSystemError } from "../platform/errors.js";
import { statOf } from "../platform/reloading.js";
import { findGitFolders, type GitFolders, gitFolderAbove } from "./git-folders.js";

/** Tells when git may have done something to a folder, without running it. */
export class HeadWatch {
  readonly #folder: string;
  readonly #signatureOf: (folders: GitFolders) => string;
  #folders: GitFolders | undefined;
  #seen: string | undefined;

  constructor(folder: string, signatureOf = headSignature) {
    this.#folder = folder;
    this.#signatureOf = signatureOf;
  }

  /** Since the last `reset`. */
  get hasChanged(): boolean {
    return this.#seen !== this.#current();
  }

  /** Takes the present state as seen, and gives the repository's folders if there is one. Throws a `GitError`. */
  async reset(): Promise<GitFolders | undefined> {
    this.#folders = undefined;
    this.#seen = this.#current();
    if (this.#seen === "") return undefined;
    this.#folders = await findGitFolders(this.#folder);
    this.#seen = this.#current();
    return this.#folders;
  }

  /** Until git can read a repository, any change to a `.git` folder counts. Empty where there is none. */
  #current(): string {
    if (this.#folders) return this.#signatureOf(this.#folders);
    return String(gitFolderAbove(this.#folder)?.mtimeMs ?? "");
  }
}

/** The same as `headSignature`, and it also changes when something is staged. */
export function headAndIndexSignature(folders: GitFolders): string {
  return `${headSignature(folders)} ${indexSignature(folders.own)}`;
}

export function indexSignature(gitFolder: string): string {
  const stats = statOf(join(gitFolder, "index"));
  return `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
}

/** Changes when `HEAD` moves or its history reads differently. It costs a few small files, and no process. */
export function headSignature(folders: GitFolders): string {
  const { own, common, top } = folders;
  const head = read(own, "HEAD");
  const branch = /^ref: (refs\/.+)/.exec(head)?.[1];
  const tip = branch && (read(common, branch) || packedTip(read(common, "packed-refs"), branch));
  const mailmap = statOf(join(top, ".mailmap"))?.isFile() && read(top, ".mailmap");
  const tables = [common, own].map((folder) => read(folder, "reftable/tables.list"));
  return [head, tip, shallowCommits(folders), mailmap, read(common, "config"), tables].join();
}

/** The ids at which a shallow clone's history is cut, a line each. */
export function shallowCommits({ common }: GitFolders): string {
  return read(common, "shallow");
}

function read(folder: string, name: string): string {
  const file = join(folder, name);
  return (existsSync(file) && unlessSystemError(() => readFileSync(file, "utf8"))) || "";
}

function packedTip(packedRefs: string, branch: string): string {
  const end = packedRefs.indexOf(` ${branch}\n`);
  return packedRefs.slice(packedRefs.lastIndexOf("\n", end) + 1, Math.max(end, 0));
}
