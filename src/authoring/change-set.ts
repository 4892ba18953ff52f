import { relative, sep } from "node:path";
import type { Caller } from "../brain/access.js";
import type { Page } from "../brain/page.js";
import { blobId } from "../history/blob-id.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { isInTrash } from "../platform/paths.js";
import { cleanText, oneLine, quote } from "../platform/text.js";

/** A file on one side of a change. */
export interface FileState {
  /** From the brain's folder, with `/`, spelled as on disk. */
  readonly path: string;
  /** An attachment has none: it moves whatever it holds, and is never read. */
  readonly hash?: string | undefined;
  /** With any byte-order mark. A file that only moves needs none. */
  readonly text?: string | undefined;
}

/** A new file has no `before`, a removed one no `after`, and a moved one two paths. */
export interface FileChange {
  readonly before?: FileState | undefined;
  readonly after?: FileState | undefined;
}

/** What a plan wants done: all of it or none. No path is in two of its files. */
export interface ChangeSet {
  /** For the commit. */
  readonly message: string;
  readonly files: readonly FileChange[];
  /** Folders to remove if that leaves them empty. */
  readonly oldFolders?: readonly string[] | undefined;
  /** For the operator: pages that the caller cannot see, whose links the change breaks. */
  readonly hiddenLinkers?: readonly string[];
}

/** A change set that someone has set going. */
export interface Change extends ChangeSet {
  readonly id: string;
  readonly caller: Caller;
  /** The folders that it has to make. */
  readonly newFolders: readonly string[];
}

/** A file is not as the plan took it to be. */
export class ChangedMeanwhile extends Error {
  readonly path: string;

  constructor({ before, after }: FileChange) {
    super("A file has changed since the change was planned.");
    this.path = (before ?? after)?.path ?? "";
  }
}

/** A commit's message may have several lines, and no other control character. */
export function commitMessage(given: string | undefined, standard: string): string {
  return (
    cleanText(given ?? "")
      .replace(/(?!\n)\p{Cc}/gu, " ")
      .trim() || oneLine(standard)
  );
}

export function pathsOf({ before, after }: FileChange): string[] {
  return [...new Set([before, after].flatMap((state) => state?.path ?? []))];
}

/** Its paths as callers know them. The trash is none of theirs. */
export function brainPathsOf(file: FileChange): string[] {
  return pathsOf(file)
    .filter((path) => !isInTrash(path))
    .map((path) => path.normalize("NFC"));
}

export function spelledAsOnDisk(root: string, diskPath: string): string {
  return relative(root, diskPath).split(sep).join("/");
}

export function stateOf(path: string, text: string): FileState {
  const bytes = Buffer.from(text);
  if (bytes.length > LIMITS.pageBytes)
    throw new RequestError(`A page holds at most ${LIMITS.pageBytes / 1024 / 1024} MB.`);
  return { path, hash: blobId(bytes), text };
}

/** Takes a page, whose file is at `from`, to `to` with `text` in the place of its stored text. */
export function changeOfPage(page: Page, from: string, to: string, text: string = page.stored): FileChange {
  if (page.unreadable) throw new RequestError(`${quote(page.path)}: ${page.unreadable.message}`);
  const { hash, stored } = page;
  return text === stored
    ? { before: { path: from, hash }, after: { path: to, hash } }
    : rewriteOf(page, from, to, text);
}

/** The same for any file that gets a new text. It keeps its byte-order mark. */
export function rewriteOf(
  { path, hash, stored }: Pick<Page, "path" | "hash" | "stored">,
  from: string,
  to: string,
  text: string,
): FileChange {
  const mark = ["", "\uFEFF"].find((start) => blobId(Buffer.from(start + stored)) === hash);
  if (mark === undefined)
    throw new RequestError(
      `${quote(path)} is not UTF-8, and a write could damage it. Save it as UTF-8 in an editor first.`,
    );
  return { before: { path: from, hash, text: mark + stored }, after: stateOf(to, mark + text) };
}
