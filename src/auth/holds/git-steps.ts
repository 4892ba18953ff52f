import { git, gitBatch } from "../../history/git.js";
import { gitFolderAbove } from "../../history/git-folders.js";
import { HeadWatch, headAndIndexSignature } from "../../history/head.js";
import { parseRawDiffs, type RawChange } from "../../history/raw-diff.js";
import { isSkippedFolder } from "../../platform/paths.js";
import type { FileEvent, Step } from "./tracer.js";

/** `-B` lets git see a rename onto a path that is in use, as when two files swap. */
const DIFF_OPTIONS = ["-r", "--raw", "-z", "-B", "-M", "--relative", "--ignore-submodules"];
/** `-c` adds the paths that first appear in a merge. */
const ADDED_PATHS = "-r -z -c --root --relative --no-commit-id --name-only --diff-filter=A".split(" ");
const REGULAR_FILE = /^100/;

/** What one repository has recorded of a folder's files: commit by commit, and then what is staged. */
export class GitSteps {
  readonly #root: string;
  readonly #watch: HeadWatch;

  constructor(root: string) {
    this.#root = root;
    this.#watch = new HeadWatch(root, headAndIndexSignature);
  }

  /**
   * The steps from a commit on, and the commit that they lead to. Nothing, at the cost of no process, if git has
   * done nothing since the last call. Throws a `GitError`.
   */
  async since(commit: string | undefined): Promise<{ head: string; steps: Step[] } | undefined> {
    if (!this.#watch.hasChanged || !(await this.#watch.reset())) return undefined;
    const [head] = await this.#commits("-1", "HEAD");
    if (!head) return undefined;
    // A new clone, or a forced push, may have taken the commit away.
    const [start = head] = commit && commit !== head ? await this.#commits("-1", commit) : [];
    const committed = start === head ? [] : await this.#between(start, head);
    const staged = await git(this.#root, ["diff-index", "--cached", ...DIFF_OPTIONS, head, "--", "."]);
    return { head, steps: [...committed, ...parseSteps(staged)] };
  }

  /** The renames of the whole history. Throws a `GitError`. */
  async allRenames(): Promise<Step[]> {
    if (!gitFolderAbove(this.#root)) return [];
    return renamesIn(await this.#stepsOf(await this.#commits("--no-merges", "HEAD")));
  }

  /** Every path that a file has had in the whole history. Throws a `GitError`. */
  async allPaths(): Promise<string[]> {
    if (!gitFolderAbove(this.#root)) return [];
    const output = await gitBatch(
      this.#root,
      ["diff-tree", "--stdin", ...ADDED_PATHS, "--", "."],
      await this.#commits("HEAD"),
    );
    const paths = output.toString().normalize("NFC").split("\0");
    return paths.filter((path) => path !== "" && !isInSkippedFolder(path));
  }

  async #between(start: string, head: string): Promise<Step[]> {
    const commits = await this.#stepsOf(await this.#commits("--no-merges", head, `^${start}`));
    // A merge can rename files by itself, and a reset does so without any new commit.
    return [...commits, ...renamesIn(await this.#stepsOf([`${head} ${start}`]))];
  }

  /** The oldest first. */
  async #commits(...range: string[]): Promise<string[]> {
    const ids = await git(this.#root, [
      "rev-list",
      "--reverse",
      "--topo-order",
      "--ignore-missing",
      ...range,
      "--",
    ]);
    return ids.split("\n").filter(Boolean);
  }

  /** Each line is a commit, and may name another to compare it with. */
  async #stepsOf(lines: readonly string[]): Promise<Step[]> {
    const output = await gitBatch(this.#root, ["diff-tree", "--stdin", ...DIFF_OPTIONS, "--", "."], lines);
    return parseSteps(output.toString());
  }
}

function renamesIn(steps: readonly Step[]): Step[] {
  return steps.map((step) => step.filter(({ renamedFrom }) => renamedFrom !== undefined));
}

function parseSteps(output: string): Step[] {
  return parseRawDiffs(output).map((changes) => changes.flatMap(eventsOf));
}

/** What is no regular file, or lies where nothing is served, counts as deleted. */
function eventsOf({ status, before, after }: RawChange): FileEvent[] {
  const [from, path] = [before.name.normalize("NFC"), after.name.normalize("NFC")];
  const renamedFrom = status === "R" || status === "C" ? from : undefined;
  const isListed = REGULAR_FILE.test(after.mode) && !isInSkippedFolder(path);
  const event = isListed ? { path, hash: after.blob, renamedFrom, isAdded: status === "A" } : { path };
  return status === "R" ? [{ path: from }, event] : [event];
}

function isInSkippedFolder(path: string): boolean {
  return path.split("/").some(isSkippedFolder);
}
