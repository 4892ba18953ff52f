import { isPageName } from "../paths.js";
import { git } from "./git.js";

export interface Commit {
  readonly time: number;
  readonly author: string;
  readonly paths: readonly string[];
}

/** The commits that touched pages, the newest first. */
export interface GitLog {
  readonly head: string;
  readonly commits: readonly Commit[];
}

/** Reads the history at `head`, only adding to `known` if that is a straight line behind it. */
export async function readLog(root: string, head: string, known: GitLog | undefined): Promise<GitLog> {
  if (known?.head === head) return known;
  if (!known || !(await isStraightLine(root, known.head, head)))
    return { head, commits: await readCommits(root, head) };
  return { head, commits: [...(await readCommits(root, `${known.head}..${head}`)), ...known.commits] };
}

/** A merge can put commits between those already known, and a reset takes some away. */
async function isStraightLine(root: string, from: string, to: string): Promise<boolean> {
  const output = await git(root, ["rev-list", "--parents", `${from}..${to}`, "--"]).catch(() => "");
  const commits = output
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  return commits.every((ids) => ids.length === 2) && commits.at(-1)?.[1] === from;
}

/** The merges that hold a page which one of their parents lacks, the newest first. None before git 2.31. */
export function readAddingMerges(root: string, head: string): Promise<Commit[]> {
  return readCommits(root, head, ["--merges", "--diff-merges=separate", "--diff-filter=A"]).catch(() => []);
}

async function readCommits(root: string, range: string, options: readonly string[] = []): Promise<Commit[]> {
  const output = await git(root, [
    "log",
    ...[
      "-z",
      "--name-only",
      "--relative",
      "--root",
      "--date-order",
      "--encoding=UTF-8",
      "--format=%x00%x00%at %aN",
    ],
    ...["--no-renames", "--no-ext-diff", "--no-textconv", "--no-notes", "--no-color", "--ignore-submodules"],
    ...[...options, range, "--", "."],
  ]);
  // Each commit is two NULs, a header, and its paths, all ended by NULs; a newline precedes the first path.
  return output.split(/\0{2,}/).flatMap((record) => {
    const [header = "", ...names] = record.replace("\0\n", "\0").split("\0");
    const paths = names.filter(isPageName).map((name) => name.normalize("NFC"));
    const author = header.slice(header.indexOf(" ") + 1).normalize("NFC");
    return paths.length > 0 ? { time: Number.parseInt(header, 10) * 1000, author, paths } : [];
  });
}

/** The blob id of each page as committed. */
export async function readBlobIds(root: string, head: string): Promise<Map<string, string>> {
  const entries = (await git(root, ["ls-tree", "-r", "-z", head])).split("\0").filter(isPageName);
  return new Map(
    entries.map((entry) => {
      const tab = entry.indexOf("\t");
      const [mode, , id = ""] = entry.slice(0, tab).split(" ");
      return [entry.slice(tab + 1).normalize("NFC"), mode === "120000" ? SYMBOLIC_LINK : id];
    }),
  );
}

/** Stands for the blob id of a link, whose blob is not the text that we read through it. */
export const SYMBOLIC_LINK = "link";
