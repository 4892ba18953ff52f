import { accessSync, constants, existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "es-toolkit";
import { RequestError, unlessSystemError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import {
  brainPathOf,
  childPath,
  folderOf,
  isPageName,
  isSkillPath,
  isSkippedFolder,
} from "../platform/paths.js";
import { compareCodePoints, quote } from "../platform/text.js";
import { type Access, mayReadPage } from "./access.js";
import { asUnread, readBytes } from "./files/read-file.js";
import type { FileTree } from "./folder/file-tree.js";
import type { Listing } from "./folder/listing.js";

export interface SkillFile {
  readonly path: string;
  readonly size: number;
  /** Exactly as stored. Throws a `RequestError` if it cannot be read. */
  read(): Promise<Buffer>;
}

/** A folder that has a SKILL.md, valid or not. */
export interface SkillFolder {
  readonly path: string;
  /** In code-point order of path. The listing stops once it is over the limit. */
  readonly files: readonly SkillFile[];
  /** The files and folders in it that the system does not let us read. */
  readonly unreadable: readonly string[];
}

/** Those of which the caller may read every file, in code-point order. No page is read. */
export function skillFoldersIn(tree: FileTree, listing: Listing, access: Access): SkillFolder[] {
  const mayRead = (path: string): boolean => access.canRead(path) && (access.readsFiles || isPageName(path));
  const mayReadAll = ({ files, unreadable }: SkillFolder): boolean =>
    // What was not listed may be hidden.
    files.length > LIMITS.skillFiles || unreadable.length > 0
      ? access.seesAll && access.readsFiles
      : files.every(({ path }) => mayRead(path));
  return listing.pages
    .filter(({ path, area }) => area.role === "content" && isSkillPath(path, area.path))
    .filter((page) => mayReadPage(access, page))
    .map(({ path }) => listFolder(tree, path))
    .filter(mayReadAll);
}

/** Leaves out dot files, ignored files, and symbolic links that do not lead to another file of the folder. */
function listFolder(tree: FileTree, skillFile: string): SkillFolder {
  const top = folderOf(skillFile);
  const files = new Map<string, SkillFile>();
  const links = new Map<string, string>();
  const unreadable: string[] = [];
  const queue = [
    { path: top, diskPath: dirname(tree.fileFor(skillFile)?.diskPath ?? join(tree.root, skillFile)) },
  ];
  for (const folder of queue) {
    const names = unlessSystemError(() => readdirSync(folder.diskPath));
    if (!names && existsSync(folder.diskPath)) unreadable.push(folder.path);
    for (const name of names ?? []) {
      if (files.size > LIMITS.skillFiles) break;
      const path = childPath(folder.path, name.normalize("NFC"));
      const diskPath = join(folder.diskPath, name);
      if (isSkippedFolder(name) || tree.layout.areaOf(path)?.role !== "content") continue;
      const stats = unlessSystemError(() => lstatSync(diskPath));
      if (!stats || tree.isIgnored(stats.isDirectory() ? `${path}/` : path)) continue;
      if (stats.isDirectory()) queue.push({ path, diskPath });
      else if (stats.isSymbolicLink()) links.set(path, diskPath);
      else if (stats.isFile()) {
        files.set(path, { path, size: stats.size, read: () => readFile(path, diskPath) });
        if (!isReadable(diskPath)) unreadable.push(path);
      }
    }
  }
  for (const [path, diskPath] of links) {
    const realPath = unlessSystemError(() => realpathSync.native(diskPath));
    const target = files.get((realPath && brainPathOf(tree.root, realPath)) ?? "");
    if (target) files.set(path, { ...target, path });
  }
  return {
    path: top,
    files: [...files.values()].sort((a, b) => compareCodePoints(a.path, b.path)),
    unreadable,
  };
}

function isReadable(diskPath: string): boolean {
  const [error] = attempt(() => accessSync(diskPath, constants.R_OK));
  return error === null;
}

function readFile(path: string, diskPath: string): Promise<Buffer> {
  return readBytes(diskPath, LIMITS.skillBytes).catch((error: unknown) => {
    throw new RequestError(`${quote(path)} ${asUnread(error).reason}.`);
  });
}
