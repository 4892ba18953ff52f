import { existsSync } from "node:fs";
import { join } from "node:path";
import { GitError } from "../../history/git.js";
import type { Warn } from "../../platform/errors.js";
import { childPath } from "../../platform/paths.js";
import { GitSteps } from "./git-steps.js";
import { foldersOf, type Step } from "./tracer.js";

/** The commit that was checked out, for each folder that is a repository. */
export type Heads = [folder: string, commit: string][];

/** The brain's repository and those inside it, as one. Each in which git fails is left out, with a warning. */
export class Repositories {
  readonly root: string;
  readonly #warn: Warn;
  #byFolder = new Map<string, GitSteps>();

  constructor(root: string, warn: Warn) {
    this.root = root;
    this.#warn = warn;
  }

  /** Takes the repositories that hold these files. */
  findAround(paths: Iterable<string>): void {
    const folders = [...foldersOf(paths)].filter(
      (folder) => folder === "" || existsSync(join(this.root, folder, ".git")),
    );
    this.#byFolder = new Map(
      folders.map((folder) => [folder, this.#byFolder.get(folder) ?? new GitSteps(join(this.root, folder))]),
    );
  }

  /** Nothing if git has done nothing since the last call. */
  async since(known: Heads = []): Promise<{ heads: Heads; steps: Step[] } | undefined> {
    const heads = new Map(known);
    const news = await this.#fromEach(async (git, folder) => {
      const own = await git.since(heads.get(folder));
      if (own) heads.set(folder, own.head);
      return own ? [stepsIn(folder, own.steps)] : [];
    });
    return news.length > 0 ? { heads: [...heads], steps: news.flat() } : undefined;
  }

  allRenames(): Promise<Step[]> {
    return this.#fromEach(async (git, folder) => stepsIn(folder, await git.allRenames()));
  }

  allPaths(): Promise<string[]> {
    return this.#fromEach(async (git, folder) =>
      (await git.allPaths()).map((path) => childPath(folder, path)),
    );
  }

  async #fromEach<T>(read: (git: GitSteps, folder: string) => Promise<T[]>): Promise<T[]> {
    const lists: T[][] = [];
    for (const [folder, git] of this.#byFolder) {
      try {
        lists.push(await read(git, folder));
      } catch (error) {
        if (!(error instanceof GitError)) throw error;
        this.#warn(`Guarded files that move are followed without git's renames: ${error.message}`);
      }
    }
    return lists.flat();
  }
}

function stepsIn(folder: string, steps: readonly Step[]): Step[] {
  return steps.map((step) =>
    step.map((change) => ({
      ...change,
      path: childPath(folder, change.path),
      renamedFrom: change.renamedFrom && childPath(folder, change.renamedFrom),
    })),
  );
}
