import { randomBytes } from "node:crypto";
import { uniq } from "es-toolkit";
import { type Access, FULL_ACCESS } from "../brain/access.js";
import type { Snapshot } from "../brain/brain.js";
import { errorCode, RequestError, type Warn } from "../platform/errors.js";
import { messageOf, quote, quoteAll } from "../platform/text.js";
import { applyChange, finishChange } from "./apply.js";
import {
  brainPathsOf,
  type Change,
  ChangedMeanwhile,
  type ChangeSet,
  type FileChange,
} from "./change-set.js";
import { canApply, isApplied, missingFolders } from "./disk-state.js";
import { mayName, quoteFile } from "./file-names.js";
import type { Committer } from "./git/committer.js";
import type { Journal } from "./journal.js";
import { type Remains, revertChange } from "./revert.js";
import { systemReason } from "./system-reason.js";

/** What a change is made in, by whoever holds the writer's lock. */
export interface Workspace {
  readonly root: string;
  readonly journal: Journal;
  readonly committer: Committer | undefined;
  readonly warn: Warn;
}

export interface Receipt {
  /** What undoes the change. There is none if nothing changed, or if the journal could not be written. */
  readonly id?: string | undefined;
  /** Why the change, which did happen, is not committed. */
  readonly commitFailure?: string | undefined;
  /** Files that someone else saved right after the change, perhaps from their old text. */
  readonly savedMeanwhile?: readonly string[] | undefined;
}

/** Makes all of a change, or throws and makes none of it. Where neither is possible, the error says what stands. */
export async function transact(
  workspace: Workspace,
  { caller, access }: Snapshot,
  { message, files, oldFolders, hiddenLinkers = [] }: ChangeSet,
): Promise<Receipt> {
  const { root, journal, committer, warn } = workspace;
  const stale = files.find((file) => !canApply(root, file));
  if (stale) throw new ChangedMeanwhile(stale);
  const id = randomBytes(4).toString("hex");
  const change = { id, caller, message, files, oldFolders, newFolders: missingFolders(root, files) };
  const isInJournal = await begin(workspace, change);
  const touched = new Set<FileChange>();
  let commitFailure: string | undefined;
  try {
    await applyChange(root, change, (file) => touched.add(file));
    if (isInJournal) await journal.markApplied();
    commitFailure = await committer?.commit(change, access);
  } catch (error) {
    await journal.markPending().catch((failure: unknown) => warn(messageOf(failure)));
    const remains = await revertChange(root, change, touched);
    if (isInJournal && remains.refused.length === 0) await journal.discard();
    throw remains.edited.length + remains.refused.length > 0 ? partlyMade(remains, error, access) : error;
  }
  await finish(workspace, change);
  // The change stands even if this fails, since `endUnfinished` then keeps it.
  if (isInJournal) await journal.keep(change).catch((error: unknown) => warn(messageOf(error)));
  if (hiddenLinkers.length > 0)
    warn(
      `The change ${quote(message)} broke links in pages that its author cannot see: ${quoteAll(hiddenLinkers)}`,
    );
  const savedMeanwhile = files
    .filter((file) => !isApplied(root, file))
    .flatMap(brainPathsOf)
    .filter((path) => mayName(access, path));
  return { id: isInJournal ? id : undefined, commitFailure, savedMeanwhile };
}

/** A change that a crash cut short is kept if all of its files were done, and else taken back. */
export async function endUnfinished(workspace: Workspace): Promise<void> {
  const { root, journal, committer, warn } = workspace;
  const { change, stage } = journal.unfinished() ?? {};
  if (!change) return;
  if (stage === "applied" || change.files.every((file) => isApplied(root, file))) {
    if (stage === "pending") await journal.markApplied();
    await committer?.commitAfterCrash(change);
    await finish(workspace, change);
    return journal.keep(change);
  }
  const remains = await revertChange(root, change);
  warn(`The change ${quote(change.message)} was cut short. ${describeRemains(remains, FULL_ACCESS)}`);
  // The next caller may be another, so only the log names the files.
  if (remains.refused.length > 0)
    throw new RequestError(
      "Nothing was written, because an earlier change cannot be taken back yet. The log says more.",
    );
  await journal.discard();
}

/** Every text is in place by now, so a failure here costs at most a file's creation time and attributes. */
function finish({ root, warn }: Workspace, change: Change): Promise<void> {
  return finishChange(root, change).catch((error: unknown) =>
    warn(`The change ${quote(change.message)} had to replace a file with a copy. ${messageOf(error)}`),
  );
}

function partlyMade(remains: Remains, cause: unknown, access: Access): RequestError {
  const reason = systemReason(cause) ?? "another program was at work on its files";
  return new RequestError(`The change was stopped, because ${reason}. ${describeRemains(remains, access)}`);
}

function describeRemains({ edited, refused }: Remains, access: Access): string {
  const names = (files: readonly FileChange[]): string =>
    uniq(files.flatMap(brainPathsOf).map((path) => quoteFile(access, path))).join(", ");
  const exceptions = [
    edited.length > 0 && `${names(edited)}, which someone has saved meanwhile, so check what is there`,
    refused.length > 0 && `${names(refused)}, where it stands until the next write or start takes it back`,
  ].filter(Boolean);
  return `It has been taken back${exceptions.length > 0 ? `, but not in ${exceptions.join("; nor in ")}` : ""}.`;
}

/** One file changes atomically without a journal, so a server that has no state folder can still write. */
async function begin({ journal, warn }: Workspace, change: Change): Promise<boolean> {
  try {
    await journal.begin(change);
    return true;
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    warn(`The journal of changes cannot be written; see --state-dir. ${messageOf(error)}`);
    if (change.files.length === 1) return false;
    throw new RequestError(
      `Nothing was changed: a change to several files needs a journal, and the state folder cannot be written (${code}).`,
    );
  }
}
