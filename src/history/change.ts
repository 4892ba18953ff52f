import type { Day } from "../parser/dates.js";
import { foldAccents, nameKey } from "../platform/text.js";
import type { Lineage } from "./branch.js";
import type { Commit, PageChange } from "./git-log.js";
import type { FileChange } from "./tree-diff.js";
import type { Checkout } from "./work-tree.js";

/** When a page changed, and who changed it. */
export interface Change {
  /** The day on which it reached the branch. */
  readonly day: Day;
  /** Orders the changes of one day. */
  readonly time: number;
  readonly authors: readonly string[];
  readonly isUncommitted: boolean;
  /** Set if the history starts at `day`, so that the change was made then or at any time before. */
  readonly isCutOff?: boolean;
  /** A sentence on why the date or the authors are not known. A result that leans on them must give it. */
  readonly caveat?: string | undefined;
}

/** A page that exists or once did. */
export interface Subject {
  /** Its path now, or its last one. */
  readonly path: string;
  readonly isDeleted: boolean;
  readonly checkout: Checkout;
  readonly lineage: Lineage;
}

/** What one step of the branch, or the uncommitted work, did to one page. */
export interface Revision extends Change, FileChange {
  readonly subject: Subject;
  /** The newest first. */
  readonly edits: readonly Edit[];
}

/** One commit's part in a revision. */
export interface Edit extends Change, PageChange {
  readonly subject: Subject;
  /** Nothing while it is uncommitted, and where the repository lacks it. */
  readonly commit: Commit | undefined;
}

type ChangeKind = "added" | "edited" | "renamed" | "deleted";

export interface Outcome {
  readonly change: ChangeKind;
  /** The page's path after the change, or the one it was deleted from. */
  readonly path: string;
  /** Set for a rename. */
  readonly from: string | undefined;
}

export function outcomeOf({ before, after }: FileChange): Outcome {
  if (!after) return { change: "deleted", path: before?.path ?? "", from: undefined };
  const { path } = after;
  if (!before) return { change: "added", path, from: undefined };
  return before.path === path
    ? { change: "edited", path, from: undefined }
    : { change: "renamed", path, from: before.path };
}

/** Where the page was on either side of a change, and where it ended up. */
export function pathsOf({ subject, before, after }: Revision | Edit): string[] {
  return [subject, after, before].flatMap((own) => own?.path ?? []);
}

/** A sentence for any result that shows this page's past text or calls it edited, if git stores it through a filter. */
export function filterNote({ path, checkout }: Subject): string | undefined {
  return checkout.filtered.has(path)
    ? "Git's filters are not run: past text is as git stores it, and a page counts as edited once its file is written."
    : undefined;
}

/** The parts of a revision that were more than a move, the newest first. */
export function writingIn(revision: Revision): Change[] {
  const isWriting = ({ before, after, isMoveOnly }: FileChange): boolean =>
    !before || !(isMoveOnly || before.blob === after?.blob);
  if (!revision.after || !isWriting(revision)) return [];
  return (revision.edits.length > 0 ? revision.edits.filter(isWriting) : [revision]).map(changeOf);
}

/** Without the rest of a revision or an edit, which must not reach a result. */
export function changeOf({ day, time, authors, isUncommitted, isCutOff, caveat }: Change): Change {
  return { day, time, authors, isUncommitted, ...(caveat && { caveat, isCutOff: !!isCutOff }) };
}

export function newestFirst(a: Change, b: Change): number {
  if (a.day !== b.day) return a.day < b.day ? 1 : -1;
  return b.time - a.time;
}

/** By whole words, so that `ada` finds Ada Lovelace and not Adam. */
export function isSamePerson(author: string, typed: string): boolean {
  const words = (name: string): string => ` ${foldAccents(nameKey(name))} `;
  return words(author).includes(words(typed));
}
