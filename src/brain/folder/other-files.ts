import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { extname, join } from "node:path";
import type { Link } from "../../parser/links.js";
import { unlessSystemError } from "../../platform/errors.js";
import {
  baseName,
  brainPathOf,
  childPath,
  isPageName,
  isSkippedFolder,
  isWithin,
} from "../../platform/paths.js";
import { statOf } from "../../platform/reloading.js";
import { type Access, mayReadPage } from "../access.js";
import { originOf } from "../links/link-graph.js";
import { pathsMeantBy } from "../links/match.js";
import { pathsAtAddress } from "../links/site-addresses.js";
import type { BrainState } from "../state.js";
import type { FileTree } from "./file-tree.js";

/** What a link can point at without being broken, though it is no page: an image, a folder, a draft. */
export class OtherFiles {
  readonly #tree: FileTree;
  readonly #root: string;
  readonly #state: BrainState;
  readonly #access: Access;
  #byName: Map<string, string[]> | undefined;

  constructor(tree: FileTree, state: BrainState, access: Access) {
    this.#tree = tree;
    this.#root = tree.root;
    this.#state = state;
    this.#access = access;
  }

  /** The path of the file or folder that a link names. */
  targetOf({ kind, target }: Pick<Link, "kind" | "target">, from: string): string | undefined {
    const { layout } = this.#state.listing;
    const names = kind === "wiki" ? [target, `${target}.md`] : [target];
    const paths = names.flatMap((name) => pathsMeantBy(name, originOf(from, layout), kind));
    if (kind === "path" && !layout.settings.isObsidianVault) paths.push(...pathsAtAddress(target, from));
    const found = paths.find((path) => this.#exists(path, kind === "path"));
    if (found !== undefined || (kind === "path" && !layout.settings.isObsidianVault)) return found;
    return names.flatMap((name) => this.#filesNamed(name.toLowerCase()))[0];
  }

  /** An attachment's content, if it is not ignored and no larger than `limit`. Both paths of a symbolic link are checked. */
  read(path: string, limit: number): Buffer | undefined {
    const resolve = (form: string): string | undefined =>
      unlessSystemError(() => realpathSync.native(join(this.#root, form)));
    const diskPath = resolve(path) ?? resolve(path.normalize("NFD"));
    const realPath = diskPath && brainPathOf(this.#root, diskPath);
    if (!realPath || !this.#mayRead(path) || !this.#mayRead(realPath)) return undefined;
    if (extname(realPath).toLowerCase() !== extname(path).toLowerCase()) return undefined;
    const stats = statOf(diskPath);
    return stats?.isFile() && stats.size <= limit
      ? unlessSystemError(() => readFileSync(diskPath))
      : undefined;
  }

  #mayRead(path: string): boolean {
    return this.#mayKnowOf(path) && !this.#tree.isIgnored(path);
  }

  #exists(path: string, mayBeFolder: boolean): boolean {
    const stats = statOf(join(this.#root, path)) ?? statOf(join(this.#root, path.normalize("NFD")));
    if (!stats) return false;
    return stats.isDirectory() ? mayBeFolder && this.#mayKnowOfFolder(path) : this.#mayKnowOf(path);
  }

  /** A folder whose files are all hidden would give them away by being there. */
  #mayKnowOfFolder(folder: string): boolean {
    if (this.#access.isOwner) return true;
    for (const file of this.#state.listing.files)
      if (isWithin(folder, file.path) && mayReadPage(this.#access, file)) return true;
    this.#byName ??= listFilesByName(this.#root);
    return [...this.#byName.values()].flat().some((path) => isWithin(folder, path) && this.#mayKnowOf(path));
  }

  #filesNamed(name: string): string[] {
    this.#byName ??= listFilesByName(this.#root);
    const paths = this.#byName.get(baseName(name)) ?? [];
    return paths.filter((path) => `/${path.toLowerCase()}`.endsWith(`/${name}`) && this.#mayKnowOf(path));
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

/** The paths of all files in the brain's folder, by lower-case file name. */
function listFilesByName(root: string): Map<string, string[]> {
  const byName = new Map<string, string[]>();
  const queue = [""];
  for (const folder of queue) {
    for (const entry of unlessSystemError(() => readdirSync(join(root, folder), { withFileTypes: true })) ??
      []) {
      const path = childPath(folder, entry.name);
      if (entry.isDirectory()) {
        if (!isSkippedFolder(entry.name)) queue.push(path);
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
