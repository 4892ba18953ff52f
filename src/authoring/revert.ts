import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { removeFile, whenNotBusy, writeDurably, writeFileAtomically } from "../platform/atomic-file.js";
import { errorCode } from "../platform/errors.js";
import { folderOf } from "../platform/paths.js";
import {
  clearUp,
  moveFile,
  permissionsOf,
  type Rewrite,
  removeEmptyFolders,
  type Step,
  stepsOf,
} from "./apply.js";
import type { Change, FileChange, FileState } from "./change-set.js";
import { exists, hashOf, isAsStated, isSameFile } from "./disk-state.js";
import { withoutChange } from "./edits/take-back.js";

/** The files in which a change could not be taken back. */
export interface Remains {
  /** Someone has saved these, in a way that cannot be told apart from the change. */
  readonly edited: readonly FileChange[];
  /** The system refused, so a later try may succeed. */
  readonly refused: readonly FileChange[];
}

/** Takes a change back in the files that it may have touched, and keeps what people have saved since. */
export async function revertChange(
  root: string,
  change: Change,
  touched: ReadonlySet<FileChange> = new Set(change.files),
): Promise<Remains> {
  const [edited, refused]: [FileChange[], FileChange[]] = [[], []];
  for (const step of stepsOf(root, change)) {
    try {
      if (!touched.has(step.file)) await clearUp(step);
      else if (!(await revert(root, step))) edited.push(step.file);
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      if (touched.has(step.file)) refused.push(step.file);
    }
  }
  removeEmptyFolders(root, change.newFolders);
  return { edited, refused };
}

/** Resolves to whether the file is now free of the change. */
async function revert(root: string, step: Step): Promise<boolean> {
  const { before, after } = step.file;
  if (!before || !after) {
    await clearUp(step);
    if (after && isAsStated(root, after)) await removeFile(join(root, after.path));
    if (before?.text !== undefined && !exists(root, before.path)) {
      mkdirSync(join(root, folderOf(before.path)), { recursive: true });
      await writeFileAtomically(join(root, before.path), before.text);
    }
    return !after || !exists(root, after.path);
  }
  const isOldNameFree = !exists(root, before.path) || isSameFile(root, before.path, after.path);
  const isTextBack = !step.rewrite || (await revertText(step.rewrite, before, after));
  await clearUp(step);
  if (before.path === after.path || !exists(root, after.path)) return isTextBack;
  if (isOldNameFree) await moveFile(root, after.path, before.path);
  return isOldNameFree && isTextBack;
}

async function revertText(rewrite: Rewrite, before: FileState, after: FileState): Promise<boolean> {
  const { target, staged, aside } = rewrite;
  const hash = hashOf(target);
  if (hash === undefined || hash === before.hash) return true;
  // Putting the original back needs no room on the disk.
  const isOriginalEnough = hash === after.hash && hashOf(aside) === before.hash;
  if (!isOriginalEnough) {
    const saved = readFileSync(target);
    const [old, written] = [before.text ?? "", after.text];
    const canMerge = written !== undefined && isUtf8(saved);
    const text = hash === after.hash ? old : canMerge && withoutChange(saved.toString(), old, written);
    if (typeof text !== "string") return false;
    if (text === saved.toString()) return true;
    await removeFile(staged);
    await writeDurably(staged, text, permissionsOf(target));
  }
  let isSavedAgain = false;
  await whenNotBusy(() => {
    isSavedAgain = hashOf(target) !== hash;
    if (!isSavedAgain) renameSync(isOriginalEnough ? aside : staged, target);
  });
  return !isSavedAgain || revertText(rewrite, before, after);
}
