import { isStoredAs } from "../../history/blob-id.js";
import { git } from "../../history/git.js";
import { isInTrash } from "../../platform/paths.js";
import type { Change, FileState } from "../change-set.js";
import { isAsStated } from "../disk-state.js";
import { mergeBlobs } from "./merge-blobs.js";
import {
  type Entries,
  gitPathOf,
  type Head,
  identityOf,
  pathspecFor,
  quotedForGit,
  type WorkTree,
} from "./work-tree.js";

/** A commit that can be made at any later time, since it names its blobs and reads no file. */
export interface DraftCommit {
  /** Name, address and time, as git writes them. */
  readonly author: string;
  readonly message: string;
  readonly files: readonly EntryChange[];
}

export interface EntryChange {
  readonly path: string;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
  /** The path that a moved file had. */
  readonly from?: string | undefined;
}

interface GitFileChange {
  readonly before: FileState | undefined;
  readonly after: FileState | undefined;
  /** Whether it comes back from the trash. */
  readonly isRestored: boolean;
}

/** The files of a change as git names them. To git, a page that goes to the trash is removed. */
export function gitFilesOf(tree: WorkTree, { files }: Change): GitFileChange[] {
  const inGit = (state: FileState | undefined): FileState | undefined =>
    state && !isInTrash(state.path) ? { ...state, path: gitPathOf(tree, state.path) } : undefined;
  return files.map(({ before, after }) => ({
    before: inGit(before),
    after: inGit(after),
    isRestored: !!before && isInTrash(before.path),
  }));
}

/**
 * The commit of a change that has just been applied, on top of `entries`. It holds that change alone and
 * no edit that a person has yet to commit, so some files may be left out, each with a reason.
 */
export async function draftCommit(
  tree: WorkTree,
  change: Change,
  head: Head,
  entries: Entries,
): Promise<{ readonly draft: DraftCommit; readonly leftOut: ReadonlyMap<string, string> }> {
  const changed = gitFilesOf(tree, change);
  const rewritten = changed.flatMap(({ before, after }) =>
    after && after.hash !== before?.hash ? after : [],
  );
  const obstacles = await obstaclesTo(
    tree,
    changed.flatMap(({ after }) => after?.path ?? []),
    rewritten,
    entries,
  );
  const blobs = await storeFiles(
    tree,
    rewritten.filter(({ path }) => !obstacles.has(path)),
  );
  const files: EntryChange[] = [];
  for (const { before, after, isRestored } of changed) {
    const entry =
      isRestored && after ? await lastEntryOf(tree, head, after.path) : before && entries.get(before.path);
    const from = before?.path === after?.path ? undefined : before?.path;
    if (after) {
      const [mode = "100644", committed] = entry?.split(" ") ?? [];
      // A file that only moves takes its committed blob along, however large or filtered it is.
      const written = blobs.get(after.path) ?? committed;
      if (obstacles.has(after.path) || entries.get(after.path) === `${mode} ${written}`) continue;
      const blob = before
        ? committed && written && (await withoutOthersEdits(tree, before, after, committed, written))
        : written;
      // A page may have gone to the trash with edits that git never had.
      if (!blob || (isRestored && blob !== committed)) {
        obstacles.set(
          after.path,
          committed
            ? "has edits of someone else's that are not committed, and goes in with theirs"
            : "was never committed, and is left for whoever made it",
        );
        continue;
      }
      files.push({ path: after.path, before: entries.get(after.path), after: `${mode} ${blob}`, from });
    }
    if (entry && from) files.push({ path: from, before: entry });
  }
  const identity = await identityOf(tree, change.caller);
  const author = (await git(tree.top, ["var", "GIT_AUTHOR_IDENT"], identity)).trim();
  return { draft: { author, message: change.message, files }, leftOut: obstacles };
}

/** A page's entry before it was deleted, if git ever had it. */
async function lastEntryOf({ top }: WorkTree, head: Head, path: string): Promise<string | undefined> {
  if (head.entries.has(path) || head.commit === "") return head.entries.get(path);
  const options = ["-1", "--format=", "--raw", "--no-abbrev", "--no-renames"];
  const [, mode, blob] =
    /^:(\d+) \d+ (\w+)/.exec(await git(top, ["log", ...options, head.commit, "--", path])) ?? [];
  return mode && `${mode} ${blob}`;
}

/** By path, why a file cannot be committed. */
async function obstaclesTo(
  tree: WorkTree,
  paths: readonly string[],
  rewritten: readonly FileState[],
  entries: Entries,
): Promise<Map<string, string>> {
  const obstacles = new Map<string, string>();
  const attributes = await git(
    tree.top,
    ["check-attr", "-z", "--stdin", "filter"],
    {},
    rewritten.map(({ path }) => path).join("\0"),
  );
  for (const [, path = "", filter] of attributes.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)) {
    if (filter !== "unspecified" && filter !== "unset")
      obstacles.set(path, "has a git filter, and no program that a brain names is ever run");
  }
  const added = paths.filter((path) => !entries.has(path));
  if (added.length === 0) return obstacles;
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...pathspecFor(tree, added)];
  const addable = new Set((await git(tree.top, list)).split("\0"));
  for (const path of added)
    if (!addable.has(path)) obstacles.set(path, "is ignored by git, or in a submodule");
  return obstacles;
}

/** One git reads all from the disk, and a file that someone has saved meanwhile is stored from its text. */
async function storeFiles(
  tree: WorkTree,
  files: readonly FileState[],
): Promise<Map<string, string | undefined>> {
  const lines = files.map(({ path }) => `${quotedForGit(path)}\n`).join("");
  const read = (await git(tree.top, ["hash-object", "-w", "--stdin-paths"], {}, lines)).split("\n");
  const blobs = new Map<string, string | undefined>();
  for (const [index, file] of files.entries()) {
    const isRight = read[index] === file.hash || isAsStated(tree.top, file);
    blobs.set(
      file.path,
      isRight || file.text === undefined ? read[index] : await storeText(tree, file.path, file.text),
    );
  }
  return blobs;
}

async function storeText({ top }: WorkTree, path: string, text: string): Promise<string> {
  return (await git(top, ["hash-object", "-w", "--stdin", `--path=${path}`], {}, text)).trim();
}

/** The committed blob with only this change made to it, or nothing if the change touches someone's edit. */
async function withoutOthersEdits(
  tree: WorkTree,
  before: FileState,
  after: FileState,
  committed: string,
  written: string,
): Promise<string | undefined> {
  if (before.text === undefined) return committed;
  if (isStoredAs(before.text, committed)) return written;
  return mergeBlobs(tree, committed, await storeText(tree, after.path, before.text), written);
}
