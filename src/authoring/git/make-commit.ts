import { retry } from "es-toolkit";
import { GitError, git } from "../../history/git.js";
import { RequestError } from "../../platform/errors.js";
import type { DraftCommit, EntryChange } from "./draft-commit.js";
import { mergeBlobs } from "./merge-blobs.js";
import {
  DETACHED,
  type Entries,
  type Head,
  operationIn,
  quotedForGit,
  readIndex,
  type WorkTree,
} from "./work-tree.js";

/** Git is in a state in which it could drop a write. */
export class GitIsBusy extends RequestError {
  constructor(state: string) {
    super(
      `Nothing was written, because ${state} in the brain's checkout, and git could drop the change. Try again when that has ended.`,
    );
  }
}

/**
 * Adds a commit to the branch at `head`, or throws and leaves nothing staged. `git commit` would not do:
 * it takes files as they are by then, and commits to whatever `HEAD` has become.
 */
export async function makeCommit(tree: WorkTree, draft: DraftCommit, head: Head): Promise<void> {
  // Where the entry is another by now, someone has committed the file themselves.
  const files = draft.files.filter(
    ({ path, before, after }) => head.entries.get(path) === before && before !== after,
  );
  if (files.length === 0) return;
  const [environment, index] = await Promise.all([
    withoutPrograms(tree),
    readIndex(
      tree,
      files.map(({ path }) => path),
    ),
  ]);
  const updated = await indexAfter(tree, files, index);
  const stage = (entries: Entries): Promise<string> => {
    // A mode and an id of zeros remove an entry. An id's length depends on the repository's hash.
    const absent = `0 ${blobOf(files[0]?.before ?? files[0]?.after ?? "").replace(/./g, "0")}`;
    const lines = files
      .filter(({ path }) => updated.get(path) !== index.get(path))
      .map(({ path }) => `${entries.get(path) ?? absent}\t${path}\0`);
    return git(tree.top, ["update-index", "-z", "--index-info"], environment, lines.join(""));
  };
  const requireQuiet = (): void => {
    const state = operationIn(tree) ?? (head.branch === "" ? DETACHED : undefined);
    if (state) throw new GitIsBusy(state);
  };
  const commands = [
    `commit refs/heads/${head.branch}`,
    `committer ${draft.author}`,
    `data ${Buffer.byteLength(draft.message) + 1}\n${draft.message}`,
    ...(head.commit ? [`from ${head.commit}`] : []),
    ...files.map(({ path, after }) => `${after ? `M ${after}` : "D"} ${quotedForGit(path)}`),
    "done\n",
  ];

  requireQuiet();
  // No rebase or merge starts while something is staged, so the second check holds until the commit is made.
  await stage(updated);
  try {
    requireQuiet();
    // This fails if the branch has moved on.
    await git(tree.top, ["fast-import", "--quiet", "--done"], environment, commands.join("\n"));
  } catch (error) {
    await withRetries(() => stage(index));
    throw error;
  }
}

/** What a person has staged stays staged, on top of the commit. Where the two conflict, it stays as it is. */
async function indexAfter(tree: WorkTree, files: readonly EntryChange[], index: Entries): Promise<Entries> {
  const committed = new Map(files.map(({ path, before }) => [path, before]));
  const movedAway = new Set(files.map(({ from }) => from));
  const updated = new Map(index);
  for (const { path, after, from = path } of files) {
    const [staged, before] = [index.get(from), committed.get(from)];
    if (!after) {
      if (staged === before || movedAway.has(path)) updated.delete(path);
    } else if (staged === before) updated.set(path, after);
    else if (staged && before) {
      const merged = await mergeBlobs(tree, blobOf(staged), blobOf(before), blobOf(after));
      updated.set(path, merged ? staged.replace(blobOf(staged), merged) : staged);
    }
  }
  return updated;
}

function blobOf(entry: string): string {
  return entry.slice(entry.indexOf(" ") + 1);
}

/** Another git holds the index or the branch only for a moment. */
export function withRetries<T>(work: () => Promise<T>): Promise<T> {
  return retry(work, { retries: 3, delay: 100, shouldRetry: (error) => error instanceof GitError });
}

/** Writing the index can run any file's filter, so each filter and configured hook is switched off. */
async function withoutPrograms({ top }: WorkTree): Promise<NodeJS.ProcessEnv> {
  const keys = (await git(top, ["config", "--list", "--name-only", "-z"])).split("\0");
  const overrides = keys.flatMap((key) => {
    if (/^filter\..*\.required$/s.test(key)) return [[key, "false"]];
    if (key.startsWith("filter.")) return [[key, ""]];
    return /^hook\..*\.command$/s.test(key) ? [[key.replace(/command$/, "enabled"), "false"]] : [];
  });
  const variables = overrides.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return overrides.length > 0
    ? { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(overrides.length) }
    : {};
}
