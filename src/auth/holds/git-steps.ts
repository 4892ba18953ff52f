import { join } from "node:path";
import { git, gitBatch } from "../../history/git.js";
import { findGitFolders, type GitFolders, gitFolderAbove, headSignature } from "../../history/head.js";
import { isSkippedFolder } from "../../platform/paths.js";
import { statOf } from "../../platform/reloading.js";
import type { FileChange, Step } from "./tracer.js";

/** `-B` lets git see a rename onto a path that is in use, as when two files swap. */
const DIFF_OPTIONS = ["-r", "--raw", "-z", "-B", "-M", "--relative", "--ignore-submodules"];
/** `-c` adds the paths that first appear in a merge. */
const ADDED_PATHS = "-r -z -c --root --relative --no-commit-id --name-only --diff-filter=A".split(" ");
const REGULAR_FILE = /^100/;

/** What one repository has recorded of a folder's files: commit by commit, and then what is staged. */
export class GitSteps {
  readonly root: string;
  #folders: GitFolders | undefined;
  #signature = "";

  constructor(root: string) {
    this.root = root;
  }

  /**
   * The steps from a commit on, and the commit that they lead to. Nothing, at the cost of no process, if git has
   * done nothing since the last call. Throws a `GitError`.
   */
  async since(commit: string | undefined): Promise<{ head: string; steps: Step[] } | undefined> {
    if (this.#signature === this.#currentSignature()) return undefined;
    this.#folders = undefined;
    this.#signature = this.#currentSignature();
    if (this.#signature === "") return undefined;
    this.#folders = await findGitFolders(this.root);
    this.#signature = this.#currentSignature();
    const [head] = await this.#commits("-1", "HEAD");
    if (!head) return undefined;
    // A new clone, or a forced push, may have taken the commit away.
    const [start = head] = commit && commit !== head ? await this.#commits("-1", commit) : [];
    const commits =
      start === head ? [] : await this.#stepsOf(await this.#commits("--no-merges", head, `^${start}`));
    // A merge can rename files by itself, and a reset does so without any new commit.
    const overall = start === head ? [] : renamesIn(await this.#stepsOf([`${head} ${start}`]));
    const staged = parseSteps(
      await git(this.root, ["diff-index", "--cached", ...DIFF_OPTIONS, head, "--", "."]),
    );
    return { head, steps: [...commits, ...overall, ...staged] };
  }

  /** The renames of the whole history. Throws a `GitError`. */
  async allRenames(): Promise<Step[]> {
    if (!gitFolderAbove(this.root)) return [];
    return renamesIn(await this.#stepsOf(await this.#commits("--no-merges", "HEAD")));
  }

  /** Every path that a file has had in the whole history. Throws a `GitError`. */
  async allPaths(): Promise<string[]> {
    if (!gitFolderAbove(this.root)) return [];
    const output = await gitBatch(
      this.root,
      ["diff-tree", "--stdin", ...ADDED_PATHS, "--", "."],
      await this.#commits("HEAD"),
    );
    const paths = output.toString().normalize("NFC").split("\0");
    return paths.filter((path) => path !== "" && !path.split("/").some(isSkippedFolder));
  }

  /** The oldest first. */
  async #commits(...range: string[]): Promise<string[]> {
    const ids = await git(this.root, [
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
    const output = await gitBatch(this.root, ["diff-tree", "--stdin", ...DIFF_OPTIONS, "--", "."], lines);
    return parseSteps(output.toString());
  }

  /** Empty where there is no repository. */
  #currentSignature(): string {
    if (!this.#folders) return String(gitFolderAbove(this.root)?.mtimeMs ?? "");
    const index = statOf(join(this.#folders.own, "index"));
    return [headSignature(this.#folders), index?.ino, index?.mtimeMs, index?.size].join();
  }
}

function renamesIn(steps: readonly Step[]): Step[] {
  return steps.map((step) => step.filter(({ renamedFrom }) => renamedFrom !== undefined));
}

/** A commit's id starts a step. Each file is `:mode mode id id status` and one path, or two for a rename. */
function parseSteps(output: string): Step[] {
  const fields = output.split("\0").values();
  const nextPath = (): string => (fields.next().value ?? "").normalize("NFC");
  const steps: FileChange[][] = [[]];
  for (const field of fields) {
    if (!field.startsWith(":")) {
      steps.push([]);
      continue;
    }
    const [, mode = "", , hash, status = ""] = field.split(" ");
    const renamedFrom = /^[RC]/.test(status) ? nextPath() : undefined;
    const path = nextPath();
    const step = steps.at(-1) ?? [];
    if (renamedFrom !== undefined && status.startsWith("R")) step.push({ path: renamedFrom });
    if (!REGULAR_FILE.test(mode) || path.split("/").some(isSkippedFolder)) step.push({ path });
    else step.push({ path, hash, renamedFrom, isAdded: status === "A" });
  }
  return steps;
}
