import { childPath, isBaseName, isInTrash, isPageName } from "../platform/paths.js";
import { presentAmong } from "./blobs.js";
import { GitError, git, gitBatch } from "./git.js";

/** A file's text under one name. */
export interface Version {
  readonly path: string;
  readonly blob: string;
}

/** An addition has no `before`, and a deletion no `after`. */
export interface FileChange {
  readonly before: Version | undefined;
  readonly after: Version | undefined;
  /** Set if nothing changed but the file's name, or the links to files that moved. */
  readonly isMoveOnly?: boolean;
}

/** How a commit differs from its first parent. */
interface TreeDiff {
  readonly files: readonly FileChange[];
  /** False if git lacked the texts to find renames by. */
  readonly isCompared: boolean;
}

/** A repository's folder on disk, and its path in the brain, which is "" but for a submodule. */
export interface Location {
  readonly folder: string;
  readonly path: string;
}

/** Stands for the blob id of a link, whose blob is not the text that we read through it. */
export const SYMBOLIC_LINK = "link";

const DIFF_TREE = ["diff-tree", "--stdin", "--relative", "--ignore-submodules"];
const MISSING_OBJECT = /promisor|transport|unable to read|bad (tree )?object|corrupt/;

/** Whether we keep this file's history, beyond the fact that a commit touched it. */
export function isTraced(version: Version | undefined): version is Version {
  return version !== undefined && (isPageName(version.path) || isBaseName(version.path));
}

/** The changes with only those of their ends that pass a test. */
export function endsWhere(
  changes: readonly FileChange[],
  isWanted: (version: Version | undefined) => boolean,
): FileChange[] {
  return changes
    .map(({ before, after }) => ({
      before: isWanted(before) ? before : undefined,
      after: isWanted(after) ? after : undefined,
    }))
    .filter(({ before, after }) => before || after);
}

export function blobsOf(changes: readonly FileChange[]): string[] {
  return changes.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat());
}

/** The additions and deletions, if there are both, so that some may be the two ends of a rename. */
export function unpairedIn(changes: readonly FileChange[]): FileChange[] {
  const [added, deleted] = [changes.filter(({ before }) => !before), changes.filter(({ after }) => !after)];
  return added.length > 0 && deleted.length > 0 ? [...deleted, ...added] : [];
}

/**
 * A diff for each of `pairs`, which is a commit's id and then its first parent's, if it has one.
 * The list ends early at a commit whose tree is missing.
 */
export async function readTreeDiffs(location: Location, pairs: readonly string[]): Promise<TreeDiff[]> {
  const diffs = await diffTrees(location, pairs, true);
  // Git stops at the first text that it lacks. Exact renames need none, and the others are sought where they can be.
  diffs.push(...(await diffTrees(location, pairs.slice(diffs.length), false)));
  const wanted = diffs.map(({ files, isCompared }) => (isCompared ? [] : blobsOf(unpairedIn(files))));
  if (wanted.every(({ length }) => length === 0)) return diffs;
  const present = new Set([SYMBOLIC_LINK, ...presentAmong(location.folder, wanted.flat())]);
  const comparable = pairs.filter((_, at) => wanted[at]?.length && wanted[at].every((id) => present.has(id)));
  const compared = new Map(
    (await diffTrees(location, comparable, true)).map((diff, at) => [comparable[at], diff]),
  );
  return diffs.map((diff, at) => compared.get(pairs[at]) ?? diff);
}

async function diffTrees(
  location: Location,
  pairs: readonly string[],
  isCompared: boolean,
): Promise<TreeDiff[]> {
  const options = ["--always", "--root", "--raw", "-r", "-z", isCompared ? "-M" : "-M100%", "--", "."];
  const output = await gitBatch(location.folder, [...DIFF_TREE, ...options], pairs).catch(outputUntilMissing);
  const fields = output.toString().split("\0");
  const diffs: TreeDiff[] = [];
  // Each diff is a commit's id, and then for each file `:mode mode id id status` and one path, or two for a rename.
  for (let index = 1; index < fields.length; index++) {
    const files: FileChange[] = [];
    while (fields[index]?.startsWith(":")) {
      const [oldMode = "", mode = "", oldBlob = "", blob = "", status = ""] = (fields[index++] ?? "")
        .slice(1)
        .split(" ");
      const from = fields[index++] ?? "";
      const to = status.startsWith("R") ? (fields[index++] ?? "") : from;
      const [before, after] = [
        versionIn(location, oldMode, oldBlob, from),
        versionIn(location, mode, blob, to),
      ];
      if (before?.blob !== after?.blob || before?.path !== after?.path) files.push({ before, after });
    }
    diffs.push({ files, isCompared });
  }
  return diffs;
}

/**
 * Where a merge has lines that none of its parents had: for the blob that it made, those of its later parents.
 * A page that git merged without help has no such lines.
 */
export async function readResolutions(
  { folder }: Location,
  merges: readonly string[],
): Promise<Map<string, string[]>> {
  if (merges.length === 0) return new Map();
  const options = ["--cc", "-U0", "--full-index", "--no-textconv", "--no-ext-diff", "--no-renames"];
  const pages = [":(icase)*.md", ":(icase)*.mdx", ":(icase)*.markdown"];
  const command = [...DIFF_TREE, ...options, "--", ...pages];
  const output = await git(folder, command, { GIT_LITERAL_PATHSPECS: "0" }, `${merges.join("\n")}\n`).catch(
    outputUntilMissing,
  );
  const headers = [...output.matchAll(/^index (\w+(?:,\w+)+)\.\.(\w+)$/gm)];
  // A parent that lacks the page differs in every line.
  const inAllParents = headers.filter(([header]) => !/\b0{40}/.test(header));
  return new Map(inAllParents.map(([, parents = "", blob = ""]) => [blob, parents.split(",").slice(1)]));
}

/** The files in a commit by path, and the submodules' folders from `location`. */
export async function readTree(
  location: Location,
  commit: string,
): Promise<{ files: Map<string, Version>; submodules: string[] }> {
  const files = new Map<string, Version>();
  const submodules: string[] = [];
  for (const entry of (await git(location.folder, ["ls-tree", "-r", "-z", commit])).split("\0")) {
    const tab = entry.indexOf("\t");
    const [mode = "", type, id = ""] = entry.slice(0, tab).split(" ");
    const version = versionIn(location, mode, id, entry.slice(tab + 1));
    if (version) files.set(version.path, version);
    else if (type === "commit") submodules.push(entry.slice(tab + 1));
  }
  return { files, submodules };
}

/** Where the trash is committed, a file that goes there is deleted all the same. */
function versionIn(location: Location, mode: string, blob: string, name: string): Version | undefined {
  const path = childPath(location.path, name.normalize("NFC"));
  if (isInTrash(path) || !/^1[02]0/.test(mode)) return undefined;
  return { path, blob: mode === "120000" ? SYMBOLIC_LINK : blob };
}

/** What git printed before it met an object that the repository lacks. */
export function outputUntilMissing(error: unknown): string {
  if (error instanceof GitError && MISSING_OBJECT.test(error.message)) return error.output;
  throw error;
}
