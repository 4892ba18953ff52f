import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { uniq } from "es-toolkit";
import { blobId } from "../history/blob-id.js";
import { unlessSystemError } from "../platform/errors.js";
import { foldersAbove } from "../platform/paths.js";
import { statOf } from "../platform/reloading.js";
import type { FileChange, FileState } from "./change-set.js";

// Questions about the files as they are on disk now. A path runs from `root`.

/** Whether the disk is as the plan took it to be. */
export function canApply(root: string, { before, after }: FileChange): boolean {
  if (before && !isAsStated(root, before)) return false;
  return !after || (!!before && isSameFile(root, before.path, after.path)) || !exists(root, after.path);
}

export function isApplied(root: string, { before, after }: FileChange): boolean {
  if (after && !isAsStated(root, after)) return false;
  return !before || !exists(root, before.path) || (!!after && isSameFile(root, before.path, after.path));
}

/** The folders that these files need, and that are not there. */
export function missingFolders(root: string, files: readonly FileChange[]): string[] {
  const needed = uniq(files.flatMap(({ after }) => foldersAbove(after?.path ?? "")));
  return needed.filter((folder) => !exists(root, folder));
}

export function exists(root: string, path: string): boolean {
  return unlessSystemError(() => lstatSync(join(root, path), { throwIfNoEntry: false })) !== undefined;
}

/** Whether these are two spellings of one name, as they can be on macOS and Windows. */
export function isSameFile(root: string, a: string, b: string): boolean {
  if (a === b) return true;
  if (a.normalize("NFC").toLowerCase() !== b.normalize("NFC").toLowerCase()) return false;
  const [first, second] = [a, b].map((path) => statOf(join(root, path))?.ino);
  return first !== undefined && first === second;
}

export function isAsStated(root: string, { path, hash }: FileState): boolean {
  return hash === undefined ? exists(root, path) : hashOf(join(root, path)) === hash;
}

export function hashOf(file: string): string | undefined {
  return statOf(file)?.isFile() ? blobId(readFileSync(file)) : undefined;
}
