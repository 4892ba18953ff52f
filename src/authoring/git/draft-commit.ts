import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { blobId } from "../../history/blob-id.js";
import { GitError, git } from "../../history/git.js";
import { isInTrash } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import type { Change, FileState } from "../change-set.js";
import { covering, gitPathOf, type Head, identityOf, quotedForGit, type WorkTree } from "./work-tree.js";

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
  entries: ReadonlyMap<string, string>,
): Promise<{ readonly draft: DraftCommit; readonly leftOut: readonly string[] }> {
  const changed = gitFilesOf(tree, change);
  const paths = changed.flatMap(({ after }) => after?.path ?? []);
  const obstacles = await obstaclesTo(tree, paths, entries);
  const blobs = await storeFiles(
    tree,
    paths.filter((path) => !obstacles.has(path)),
  );
  const files: EntryChange[] = [];
  for (const { before, after, isRestored } of changed) {
    const entry =
      isRestored && after ? await lastEntryOf(tree, head, after.path) : before && entries.get(before.path);
    if (after) {
      const [mode = "100644", committed] = entry?.split(" ") ?? [];
      const written = blobs.get(after.path);
      if (!written || entries.get(after.path) === `${mode} ${written}`) continue;
      const blob = before
        ? committed && (await withoutOthersEdits(tree, before, after, committed, written))
        : written;
      // A page may have gone to the trash with edits that git never had.
      if (!blob || (isRestored && blob !== committed)) {
        obstacles.set(
          after.path,
          "has edits of someone else's that are not committed, and goes in with theirs",
        );
        continue;
      }
      files.push({ path: after.path, before: entries.get(after.path), after: `${mode} ${blob}` });
    }
    if (entry && before && before.path !== after?.path) files.push({ path: before.path, before: entry });
  }
  const identity = await identityOf(tree, change.caller.kind === "user" ? change.caller.name : undefined);
  const author = (await git(tree.top, ["var", "GIT_AUTHOR_IDENT"], identity)).trim();
  const leftOut = [...obstacles].map(
    ([path, reason]) => `${quote(path.slice(tree.prefix.length))} ${reason}`,
  );
  return { draft: { author, message: change.message, files }, leftOut };
}

/** A page's entry before it was deleted, if git ever had it. */
async function lastEntryOf({ top }: WorkTree, head: Head, path: string): Promise<string | undefined> {
  if (head.entries.has(path) || head.commit === "") return head.entries.get(path);
  const options = ["-1", "--format=", "--raw", "--no-abbrev", "--no-renames"];
  const [, mode, blob] =
    /^:(\d+) \d+ (\w+)/.exec(await git(top, ["log", ...options, head.commit, "--", path])) ?? [];
  return mode && `${mode} ${blob}`;
}

async function obstaclesTo(
  tree: WorkTree,
  paths: readonly string[],
  entries: ReadonlyMap<string, string>,
): Promise<Map<string, string>> {
  const obstacles = new Map<string, string>();
  const attributes = await git(tree.top, ["check-attr", "-z", "--stdin", "filter"], {}, paths.join("\0"));
  for (const [, path = "", filter] of attributes.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)) {
    if (filter !== "unspecified" && filter !== "unset")
      obstacles.set(path, "has a git filter, and no program that a brain names is ever run");
  }
  const added = paths.filter((path) => !entries.has(path));
  if (added.length === 0) return obstacles;
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...covering(tree, added)];
  const addable = new Set((await git(tree.top, list)).split("\0"));
  for (const path of added)
    if (!addable.has(path)) obstacles.set(path, "is ignored by git, or in a submodule");
  return obstacles;
}

async function storeFiles(
  { top }: WorkTree,
  paths: readonly string[],
): Promise<Map<string, string | undefined>> {
  const lines = paths.map((path) => `${quotedForGit(path)}\n`).join("");
  const blobs = (await git(top, ["hash-object", "-w", "--stdin-paths"], {}, lines)).split("\n");
  return new Map(paths.map((path, index) => [path, blobs[index]]));
}

/** The committed blob with only this change made to it, or nothing if the change touches someone's edit. */
async function withoutOthersEdits(
  { top, gitFolder }: WorkTree,
  before: FileState,
  after: FileState,
  committed: string,
  written: string,
): Promise<string | undefined> {
  if (before.text === undefined) return committed;
  // Git may keep a file with other line ends than the disk does.
  const forms = [before.text, before.text.replaceAll("\r\n", "\n")];
  const algorithm = committed.length === 40 ? "sha1" : "sha256";
  if (forms.some((text) => blobId(Buffer.from(text), algorithm) === committed)) return written;

  const folder = await mkdtemp(join(gitFolder, "pagetools", "merge-"));
  try {
    const base = await git(top, ["hash-object", "-w", "--stdin", `--path=${after.path}`], {}, before.text);
    for (const blob of [committed, base.trim(), written])
      await writeFile(join(folder, blob), await git(top, ["cat-file", "blob", blob]));
    await git(folder, ["merge-file", committed, base.trim(), written]);
    return (
      await git(top, ["hash-object", "-w", "--stdin"], {}, await readFile(join(folder, committed)))
    ).trim();
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  } finally {
    await rm(folder, { recursive: true });
  }
}
