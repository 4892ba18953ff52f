import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { chunk } from "es-toolkit";
import { blobId } from "../history/blob-id.js";
import {
  type Permissions,
  removeFile,
  renameExclusively,
  temporaryBeside,
  whenNotBusy,
  writeDurably,
  writeFileAtomically,
} from "../platform/atomic-file.js";
import { RequestError, unlessSystemError } from "../platform/errors.js";
import { folderOf } from "../platform/paths.js";
import { statOf } from "../platform/reloading.js";
import { quote } from "../platform/text.js";
import { type Change, changedMeanwhile, type FileChange, type FileState, pathsOf } from "./change-set.js";

const FILES_AT_ONCE = 32;

/**
 * First writes every new text beside its file, which is all that a full disk can stop, and then renames.
 * After a failure or a crash at any point, `revertChange` brings back the old state.
 */
export async function applyChange(root: string, change: Change): Promise<void> {
  const { files, newFolders, oldFolders = [] } = change;
  for (const folder of newFolders) mkdirSync(join(root, folder), { recursive: true });
  for (const folder of new Set(files.flatMap(pathsOf).map(folderOf)))
    accessSync(join(root, folder), constants.W_OK);
  const steps = stepsOf(root, change);
  for (const group of chunk(steps, FILES_AT_ONCE)) {
    // All must have ended before any is cleared away.
    const results = await Promise.allSettled(group.map((step) => stage(root, step)));
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }
  // Unless a file is busy, nothing from here on yields to the event loop, so no call sees half of a change.
  for (const step of steps) await swap(root, step);
  removeEmptyFolders(root, oldFolders);
}

/** Takes back as much of a change as was made. A file that someone has edited since is left as it is. */
export async function revertChange(root: string, change: Change): Promise<void> {
  const steps = stepsOf(root, change);
  await removeStaged(root, change);
  for (const { before, after } of steps) {
    const isAway =
      after && (!before || !exists(root, before.path) || isSameFile(root, before.path, after.path));
    if (before && isAway && before.path !== after.path && exists(root, after.path))
      await moveFile(root, after.path, before.path);
    if (before?.text !== undefined && hashAt(root, before.path) === after?.hash) {
      const file = join(root, before.path);
      mkdirSync(dirname(file), { recursive: true });
      await writeFileAtomically(file, before.text, after ? permissionsOf(file) : {});
    }
    if (!before && after && isAsStated(root, after)) await removeFile(join(root, after.path));
  }
  removeEmptyFolders(root, change.newFolders);
}

/** Clears up after a change whose files are all done. */
export async function finishChange(root: string, change: Change): Promise<void> {
  await removeStaged(root, change);
  removeEmptyFolders(root, change.oldFolders ?? []);
}

async function removeStaged(root: string, change: Change): Promise<void> {
  for (const { staged } of stepsOf(root, change)) if (staged && statOf(staged)) await removeFile(staged);
}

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
  const needed = new Set(files.flatMap(({ after }) => (after ? folderOf(after.path) : [])));
  for (const folder of needed) needed.add(folderOf(folder));
  return [...needed].filter((folder) => !exists(root, folder));
}

interface Step extends FileChange {
  /** Where the new text waits. */
  readonly staged: string | undefined;
}

function stepsOf(root: string, { id, files }: Change): Step[] {
  return files.map(({ before, after }, index) => ({
    before,
    after,
    staged:
      after && after.hash !== before?.hash
        ? temporaryBeside(join(root, after.path), `${id}-${index}`)
        : undefined,
  }));
}

async function stage(root: string, { before, after, staged }: Step): Promise<void> {
  if (!staged || after?.text === undefined) return;
  if (before) accessSync(join(root, before.path), constants.W_OK);
  await writeDurably(staged, after.text, before ? permissionsOf(join(root, before.path)) : {});
}

async function swap(root: string, { before, after, staged }: Step): Promise<void> {
  // An editor takes no lock, so each file is checked at the last moment.
  const requireUnchanged = (path: string): void => {
    if (before ? !isAsStated(root, { ...before, path }) : exists(root, path))
      throw changedMeanwhile({ before, after });
  };
  if (before && after?.path !== before.path) {
    requireUnchanged(before.path);
    await (after ? moveFile(root, before.path, after.path) : removeFile(join(root, before.path)));
  }
  if (!after || !staged) return;
  await whenNotBusy(() => {
    requireUnchanged(after.path);
    (before ? renameSync : renameExclusively)(staged, join(root, after.path));
  });
  if (!before) await removeFile(staged);
}

async function moveFile(root: string, from: string, to: string): Promise<void> {
  mkdirSync(join(root, folderOf(to)), { recursive: true });
  await whenNotBusy(() => {
    if (exists(root, to) && !isSameFile(root, from, to)) throw new RequestError(`${quote(to)} exists.`);
    renameSync(join(root, from), join(root, to));
  });
  // Where letter case is ignored, a folder keeps its old spelling unless it is renamed itself.
  const [oldFolder, newFolder] = [folderOf(from), folderOf(to)];
  if (oldFolder !== newFolder && isSameFile(root, oldFolder, newFolder))
    await moveFile(root, oldFolder, newFolder);
}

function removeEmptyFolders(root: string, folders: readonly string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length))
    unlessSystemError(() => rmdirSync(join(root, folder)));
}

function permissionsOf(file: string): Permissions {
  const stats = statSync(file);
  return { mode: stats.mode & 0o7777, owner: stats };
}

export function exists(root: string, path: string): boolean {
  return unlessSystemError(() => lstatSync(join(root, path), { throwIfNoEntry: false })) !== undefined;
}

/** Whether these are two spellings of one name, as they can be on macOS and Windows. */
function isSameFile(root: string, a: string, b: string): boolean {
  if (a === b) return true;
  if (a.normalize("NFC").toLowerCase() !== b.normalize("NFC").toLowerCase()) return false;
  const [first, second] = [a, b].map((path) => statOf(join(root, path))?.ino);
  return first !== undefined && first === second;
}

function isAsStated(root: string, { path, hash }: FileState): boolean {
  return hash === undefined ? exists(root, path) : hashAt(root, path) === hash;
}

function hashAt(root: string, path: string): string | undefined {
  const file = join(root, path);
  return statOf(file)?.isFile() ? blobId(readFileSync(file)) : undefined;
}
