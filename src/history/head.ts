import { join } from "node:path";
import { statOf } from "../platform/reloading.js";
import { findGitFolders, type GitFolders, readGitFile } from "./git-folders.js";

/** Tells when git may have done something to a folder, without running it. */
export class HeadWatch {
  readonly #folder: string;
  readonly #signatureOf: (folders: GitFolders) => string;
  #seen: string | undefined;

  constructor(folder: string, signatureOf = headSignature) {
    this.#folder = folder;
    this.#signatureOf = signatureOf;
  }

  /** Since the last `reset`. */
  get hasChanged(): boolean {
    return this.#seen !== this.#stateOf(findGitFolders(this.#folder));
  }

  /** Takes the present state as seen, and gives the repository's folders if there is one. */
  reset(): GitFolders | undefined {
    const folders = findGitFolders(this.#folder);
    this.#seen = this.#stateOf(folders);
    return folders;
  }

  #stateOf(folders: GitFolders | undefined): string {
    return folders ? `${folders.top} ${this.#signatureOf(folders)}` : "";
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
function headSignature(folders: GitFolders): string {
  const { own, common, top } = folders;
  const head = readGitFile(own, "HEAD");
  const branch = /^ref: (refs\/.+)/.exec(head)?.[1];
  const tip =
    branch && (readGitFile(common, branch) || packedTip(readGitFile(common, "packed-refs"), branch));
  const tables = [common, own].map((folder) => readGitFile(folder, "reftable/tables.list"));
  const settings = [readGitFile(top, ".mailmap"), readGitFile(common, "config")];
  return [head, tip, shallowCommits(folders), settings, tables].join();
}

/** The ids at which a shallow clone's history is cut, a line each. */
export function shallowCommits({ common }: GitFolders): string {
  return readGitFile(common, "shallow");
}

function packedTip(packedRefs: string, branch: string): string {
  const end = packedRefs.indexOf(` ${branch}\n`);
  return packedRefs.slice(packedRefs.lastIndexOf("\n", end) + 1, Math.max(end, 0));
}
