import { realpathSync } from "node:fs";
import { unlessSystemError } from "../../platform/errors.js";
import { brainPathOf, isBaseName } from "../../platform/paths.js";
import type { Area } from "../settings.js";
import type { Folder, FolderAddress } from "./folder.js";

/** The file of a page or a base. */
export interface PageFile {
  readonly path: string;
  readonly area: Area;
  /** Spelled as on disk. For a symbolic link, its target's. */
  readonly diskPath: string;
  /** For a symbolic link, the path of the page that it stands for. */
  readonly linkTarget?: string;
}

export function isSameFile(a: PageFile | undefined, b: PageFile | undefined): boolean {
  return a === b || (a?.diskPath === b?.diskPath && a?.area === b?.area && a?.linkTarget === b?.linkTarget);
}

/** Every folder that may hold pages, by path. */
export function scanFolders(
  top: FolderAddress,
  list: (address: FolderAddress) => Folder,
): Map<string, Folder> {
  const folders = new Map<string, Folder>();
  const queue = [top];
  for (const address of queue) {
    const folder = list(address);
    folders.set(address.path, folder);
    for (const subfolder of folder.subfolders) queue.push(subfolder);
  }
  return folders;
}

/** The files of these folders. A symbolic link is followed only to one of them, and of its own kind. */
export function filesIn(root: string, folders: readonly Folder[]): PageFile[] {
  const files = new Map<string, PageFile>();
  for (const folder of folders) for (const file of folder.files) files.set(file.path, file);
  for (const link of folders.flatMap(({ links }) => links)) {
    const realPath = unlessSystemError(() => realpathSync.native(link.diskPath));
    const target = files.get((realPath && brainPathOf(root, realPath)) ?? "");
    if (target && isBaseName(target.path) === isBaseName(link.path))
      files.set(link.path, { ...link, diskPath: target.diskPath, linkTarget: target.path });
  }
  return [...files.values()];
}
