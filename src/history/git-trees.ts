import { childPath, isInTrash } from "../platform/paths.js";
import { presentAmong } from "./blobs.js";
import { git, gitBatch, outputUntilMissing } from "./git.js";
import { parseRawDiffs, type TreeEntry } from "./raw-diff.js";
import {
  blobsOf,
  type FileChange,
  type Location,
  SYMBOLIC_LINK,
  unpairedIn,
  type Version,
} from "./tree-diff.js";

/** How a commit differs from its first parent. */
interface TreeDiff {
  readonly files: readonly FileChange[];
  /** False if git lacked the texts to find renames by. */
  readonly isCompared: boolean;
}

const DIFF_TREE = ["diff-tree", "--stdin", "--relative", "--ignore-submodules"];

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
  return parseRawDiffs(output.toString()).map((entries) => {
    const files = entries
      .map(({ before, after }) => ({
        before: versionOf(location, before),
        after: versionOf(location, after),
      }))
      .filter(({ before, after }) => before?.blob !== after?.blob || before?.path !== after?.path);
    return { files, isCompared };
  });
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
    const [mode = "", type, blob = ""] = entry.slice(0, tab).split(" ");
    const name = entry.slice(tab + 1);
    const version = versionOf(location, { mode, blob, name });
    if (version) files.set(version.path, version);
    else if (type === "commit") submodules.push(name);
  }
  return { files, submodules };
}

/** Where the trash is committed, a file that goes there is deleted all the same. */
function versionOf(location: Location, { mode, blob, name }: TreeEntry): Version | undefined {
  const path = childPath(location.path, name.normalize("NFC"));
  if (isInTrash(path) || !/^1[02]0/.test(mode)) return undefined;
  return { path, blob: mode === "120000" ? SYMBOLIC_LINK : blob };
}
