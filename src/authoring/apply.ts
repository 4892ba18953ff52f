import { accessSync, constants, mkdirSync, renameSync, rmdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { chunk } from "es-toolkit";
import {
  type Permissions,
  removeFile,
  renameExclusively,
  temporaryBeside,
  whenNotBusy,
  writeDurably,
} from "../platform/atomic-file.js";
import { RequestError, unlessSystemError } from "../platform/errors.js";
import { folderOf } from "../platform/paths.js";
import { statOf } from "../platform/reloading.js";
import { quote } from "../platform/text.js";
import { type Change, ChangedMeanwhile, type FileChange, pathsOf } from "./change-set.js";
import { canApply, exists, isAsStated, isSameFile } from "./disk-state.js";
import { bringBack, setAside } from "./original-file.js";

const FILES_AT_ONCE = 32;

/**
 * First writes every new text beside its file, which is all that a full disk can stop, and then renames.
 * It must be followed by `finishChange` or, after a failure or a crash at any point, by `revertChange`.
 */
export async function applyChange(
  root: string,
  change: Change,
  onTouched: (file: FileChange) => void,
): Promise<void> {
  const { files, newFolders } = change;
  for (const folder of newFolders) mkdirSync(join(root, folder), { recursive: true });
  for (const folder of new Set(files.flatMap(pathsOf).map(folderOf)))
    accessSync(join(root, folder), constants.W_OK);
  const steps = stepsOf(root, change);
  await inGroups(steps, (step) => stage(root, step));
  // Unless a file is busy, nothing from here on yields to the event loop, so no call sees half of a change.
  for (const step of steps) await swap(root, step, () => onTouched(step.file));
}

/** Clears up after a change whose files are all done. */
export async function finishChange(root: string, change: Change): Promise<void> {
  try {
    await inGroups(stepsOf(root, change), clearUp);
  } finally {
    removeEmptyFolders(root, change.oldFolders ?? []);
  }
}

export interface Step {
  readonly file: FileChange;
  /** Only for a file that gets a new text. */
  readonly rewrite: Rewrite | undefined;
}

export interface Rewrite {
  readonly target: string;
  /** Where the new text waits. */
  readonly staged: string;
  /** Where the original file waits. */
  readonly aside: string;
}

export function stepsOf(root: string, { id, files }: Change): Step[] {
  return files.map((file, index) => {
    const { before, after } = file;
    if (!after || after.hash === before?.hash) return { file, rewrite: undefined };
    const target = join(root, after.path);
    const staged = temporaryBeside(target, `${id}-${index}`);
    return { file, rewrite: { target, staged, aside: temporaryBeside(target, `${id}-${index}-original`) } };
  });
}

/** Waits for the disk on several files at once. All have ended before the first failure is thrown. */
async function inGroups(steps: readonly Step[], work: (step: Step) => Promise<void>): Promise<void> {
  const results: PromiseSettledResult<void>[] = [];
  for (const group of chunk(steps, FILES_AT_ONCE))
    results.push(...(await Promise.allSettled(group.map(work))));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

async function stage(root: string, { file: { before, after }, rewrite }: Step): Promise<void> {
  if (!rewrite || after?.text === undefined) return;
  if (before && !exists(root, before.path)) throw new ChangedMeanwhile({ before });
  if (before) accessSync(join(root, before.path), constants.W_OK);
  await writeDurably(rewrite.staged, after.text, before ? permissionsOf(join(root, before.path)) : {});
}

async function swap(root: string, { file, rewrite }: Step, onTouched: () => void): Promise<void> {
  const { before, after } = file;
  // An editor takes no lock, so each file is checked at the last moment.
  const requireUnchanged = (path: string): void => {
    if (before ? !isAsStated(root, { ...before, path }) : exists(root, path))
      throw new ChangedMeanwhile(file);
  };
  if (before && after?.path !== before.path) {
    if (!canApply(root, file)) throw new ChangedMeanwhile(file);
    onTouched();
    await (after ? moveFile(root, before.path, after.path) : removeFile(join(root, before.path)));
  }
  if (!after || !rewrite) return;
  if (before) setAside(rewrite.target, rewrite.aside);
  await whenNotBusy(() => {
    requireUnchanged(after.path);
    (before ? renameSync : renameExclusively)(rewrite.staged, rewrite.target);
  });
  onTouched();
  if (!before) await removeFile(rewrite.staged);
}

export async function clearUp({ file, rewrite }: Step): Promise<void> {
  if (!rewrite) return;
  if (statOf(rewrite.staged)) await removeFile(rewrite.staged);
  await bringBack(rewrite.aside, rewrite.target, file.before?.hash);
}

export async function moveFile(root: string, from: string, to: string): Promise<void> {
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

export function removeEmptyFolders(root: string, folders: readonly string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length))
    unlessSystemError(() => rmdirSync(join(root, folder)));
}

export function permissionsOf(file: string): Permissions {
  const stats = statSync(file);
  return { mode: stats.mode & 0o7777, owner: stats };
}
