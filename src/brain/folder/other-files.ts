import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { extname, join } from "node:path";
import { once } from "es-toolkit";
import type { Link } from "../../parser/links.js";
import { unlessSystemError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { brainPathOf, childPath, foldersAbove, isPageName, isSkippedFolder } from "../../platform/paths.js";
import { statOf } from "../../platform/reloading.js";
import { type Access, mayReadPage } from "../access.js";
import { originOf } from "../links/link-graph.js";
import { type FileLookup, matchFile } from "../links/match-file.js";
import type { BrainState } from "../state.js";
import type { FileTree } from "./file-tree.js";

interface OnDisk {
  readonly diskPath: string;
  readonly size: number;
}

/** What a link can point at without being broken, though it is no page: an image, a folder, a draft. */
export class OtherFiles implements FileLookup {
  readonly #tree: FileTree;
  readonly #root: string;
  readonly #state: BrainState;
  readonly #access: Access;
  readonly #byName = once(() =>
    listFilesByName(this.#root, (folder) => this.#access.isOwner || !this.#tree.isIgnored(`${folder}/`)),
  );
  readonly #foldersOfPages = once(() => {
    const files = this.#state.listing.files.filter((file) => mayReadPage(this.#access, file));
    return new Set(["", ...files.flatMap(({ path }) => foldersAbove(path))]);
  });
  readonly #foldersOfOthers = once(() => new Set(this.paths().flatMap(foldersAbove)));

  constructor(tree: FileTree, state: BrainState, access: Access) {
    this.#tree = tree;
    this.#root = tree.root;
    this.#state = state;
    this.#access = access;
  }

  /** The path of the file or folder that a link names. */
  targetOf(link: Pick<Link, "kind" | "target">, from: string): string | undefined {
    return matchFile(link, originOf(from, this.#state.listing.layout), this);
  }

  has(path: string, mayBeFolder: boolean): boolean {
    const stats = statOf(join(this.#root, path)) ?? statOf(join(this.#root, path.normalize("NFD")));
    if (stats && !stats.isDirectory()) return this.#mayKnowOf(path);
    if (!mayBeFolder) return false;
    // Only the owner may learn of a folder with nothing in it to read. A draft's folder counts, on disk or not.
    if (stats && this.#access.isOwner) return true;
    return this.#foldersOfPages().has(path) || (stats !== undefined && this.#foldersOfOthers().has(path));
  }

  named(name: string): string[] {
    return (this.#byName().get(name) ?? []).filter((path) => this.#mayKnowOf(path));
  }

  /** Every file outside the dot folders that the caller may know of, served or not. */
  paths(): string[] {
    return [...this.#byName().values()].flat().filter((path) => this.#mayKnowOf(path));
  }

  /** An attachment's content, if it is not ignored and no larger than `limit`. */
  read(path: string, limit: number): Buffer | undefined {
    return contentOf(this.#attachment(path), limit);
  }

  /** The size in bytes of a file that `read` would give but for its limit. */
  sizeOf(path: string): number | undefined {
    return this.#attachment(path)?.size;
  }

  /** The content of a page that is ignored or lies outside the content roots. Only the owner gets it. */
  readUnservedPage(path: string): Buffer | undefined {
    return contentOf(
      this.#locate(path, (form) => this.#mayKnowOf(form)),
      LIMITS.pageBytes,
    );
  }

  #attachment(path: string): OnDisk | undefined {
    return this.#locate(path, (form) => this.#mayKnowOf(form) && !this.#tree.isIgnored(form));
  }

  /** Both paths of a symbolic link are checked. */
  #locate(path: string, mayRead: (path: string) => boolean): OnDisk | undefined {
    const resolve = (form: string): string | undefined =>
      unlessSystemError(() => realpathSync.native(join(this.#root, form)));
    const diskPath = resolve(path) ?? resolve(path.normalize("NFD"));
    const realPath = diskPath && brainPathOf(this.#root, diskPath);
    if (!realPath || !mayRead(path) || !mayRead(realPath)) return undefined;
    if (extname(realPath).toLowerCase() !== extname(path).toLowerCase()) return undefined;
    const stats = statOf(diskPath);
    return stats?.isFile() ? { diskPath, size: stats.size } : undefined;
  }

  /** Only the owner may learn, by linking to it, that a file exists outside what is served. */
  #mayKnowOf(path: string): boolean {
    if (this.#state.removed.has(path)) return false;
    if (this.#access.isOwner) return true;
    if (!this.#access.canRead(path) || isPageName(path) || path.split("/").some(isSkippedFolder))
      return false;
    return !this.#state.listing.layout.isInHiddenArea(path) && !this.#tree.isIgnored(path);
  }
}

function contentOf(file: OnDisk | undefined, limit: number): Buffer | undefined {
  return file && file.size <= limit ? unlessSystemError(() => readFileSync(file.diskPath)) : undefined;
}

/** The paths of all files in the brain's folder, by lower-case file name. */
function listFilesByName(root: string, isWanted: (folder: string) => boolean): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  const queue = [""];
  for (const folder of queue) {
    for (const entry of unlessSystemError(() => readdirSync(join(root, folder), { withFileTypes: true })) ??
      []) {
      const path = childPath(folder, entry.name);
      if (entry.isDirectory()) {
        if (!isSkippedFolder(entry.name) && isWanted(path)) queue.push(path);
        continue;
      }
      const name = entry.name.normalize("NFC").toLowerCase();
      const paths = byName.get(name) ?? [];
      paths.push(path.normalize("NFC"));
      byName.set(name, paths);
    }
  }
  return byName;
}
