import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { uniq } from "es-toolkit";
import * as z from "zod";
import { type Access, FULL_ACCESS } from "../../brain/access.js";
import { GitError } from "../../history/git.js";
import { lockFolder } from "../../platform/folder-lock.js";
import { StateFile } from "../../platform/state-file.js";
import { type Change, ChangedMeanwhile, type FileChange, pathsOf } from "../change-set.js";
import { canApply, isApplied } from "../disk-state.js";
import { quoteFile } from "../file-names.js";
import { systemReason } from "../system-reason.js";
import { type DraftCommit, draftCommit, gitFilesOf } from "./draft-commit.js";
import { GitIsBusy, makeCommit, withRetries } from "./make-commit.js";
import { type Head, isIndexLocked, operationIn, readHead, type WorkTree } from "./work-tree.js";

const PATIENCE_MILLISECONDS = 3_000;
const MAX_REASONS = 5;

const entry = z.string().optional();
const owedSchema = z.object({
  commits: z
    .array(
      z.object({
        author: z.string(),
        message: z.string(),
        files: z.array(
          z.object({ path: z.string(), before: entry, after: entry, from: z.string().optional() }),
        ),
      }),
    )
    .default([]),
});

type Owed = { commits: readonly DraftCommit[] };

/** Makes a commit of each change. One that git cannot take now is owed, and made at the next chance. */
export class Committer {
  readonly #tree: WorkTree;
  readonly #root: string;
  /** In git's own folder, so that every server and command that commits to this checkout finds it. */
  readonly #folder: string;
  readonly #owed: StateFile<Owed>;
  /** When git was last seen to be doing nothing. */
  #lastFreeAt = 0;

  constructor(root: string, tree: WorkTree) {
    this.#tree = tree;
    this.#root = root;
    this.#folder = join(tree.gitFolder, "pagetools");
    this.#owed = new StateFile<Owed>(join(this.#folder, "owed.json"), owedSchema);
  }

  get owes(): boolean {
    return this.#owed.read().commits.length > 0;
  }

  /** One checkout can hold several brains. The methods below are for whoever holds this lock. */
  lock(waitSeconds: number): Promise<() => Promise<void>> {
    mkdirSync(this.#folder, { recursive: true });
    return lockFolder(this.#folder, waitSeconds);
  }

  /** Gives git a moment to end what it is doing. Writes that queue share one wait. */
  async waitForGit(askedAt: number): Promise<void> {
    const deadline = Math.max(askedAt, this.#lastFreeAt) + PATIENCE_MILLISECONDS;
    while (operationIn(this.#tree) || isIndexLocked(this.#tree)) {
      if (Date.now() > deadline) return this.#requireNoOperation();
      await sleep(25);
    }
    this.#lastFreeAt = Date.now();
  }

  /** Makes the commits that are owed, in order. Resolves to the reason if it cannot. */
  async makeOwedCommits(): Promise<string | undefined> {
    const { commits } = this.#owed.read();
    for (const [index, draft] of commits.entries()) {
      const failure = operationIn(this.#tree) ?? (await this.#make(draft));
      if (failure) return failure;
      await this.#owed.overwrite({ commits: commits.slice(index + 1) });
    }
    return undefined;
  }

  /**
   * Commits a change that has just been applied, and resolves to the reason if any of it is not committed.
   * If it throws, git has begun something meanwhile or a file was reset, and the change must be taken back.
   */
  commit(change: Change, access: Access): Promise<string | undefined> {
    return this.#commit(change, access, () => {
      // In this order: an operation that has come and gone may have reset the files.
      this.#requireNoOperation();
      const reset = change.files.find((file) => canApply(this.#root, file) && !isApplied(this.#root, file));
      if (reset) throw new ChangedMeanwhile(reset);
    });
  }

  /** The commit may have been made already, and people may have gone on from there. */
  async commitAfterCrash(change: Change): Promise<void> {
    this.#requireNoOperation();
    const isEdited = ({ before, after }: FileChange): boolean =>
      before?.path === after?.path && after?.text !== undefined && !canApply(this.#root, { before, after });
    const files = change.files.filter((file) => isApplied(this.#root, file) || isEdited(file));
    if (files.length > 0) await this.#commit({ ...change, files }, FULL_ACCESS, () => undefined);
  }

  async #commit(change: Change, access: Access, requireIntact: () => void): Promise<string | undefined> {
    try {
      const earlierFailure = await this.makeOwedCommits();
      const { commits } = this.#owed.read();
      const head = await readHead(this.#tree, gitFilesOf(this.#tree, change).flatMap(pathsOf));
      const { draft, leftOut } = await draftCommit(this.#tree, change, head, entriesAfter(head, commits));
      requireIntact();
      const failure = earlierFailure ?? (await this.#make(draft, head));
      if (!failure) return this.#explainLeftOut(leftOut, access);
      requireIntact();
      await this.#owed.overwrite({ commits: [...commits, draft] });
      return `${failure.replace(/\.$/, "")}. It will be committed at the next chance.`;
    } catch (error) {
      const reason = error instanceof GitError ? this.#explain(error) : systemReason(error);
      if (reason === undefined) throw error;
      requireIntact();
      return reason;
    }
  }

  async #make(draft: DraftCommit, knownHead?: Head): Promise<string | undefined> {
    if (isIndexLocked(this.#tree) && Date.now() > this.#lastFreeAt + PATIENCE_MILLISECONDS)
      return "git's `index.lock` is there, so another git is running or has crashed";
    const paths = draft.files.map(({ path }) => path);
    let head = knownHead;
    try {
      await withRetries(async () => {
        const parent = head ?? (await readHead(this.#tree, paths));
        // If this try fails, the branch may have moved on.
        head = undefined;
        await makeCommit(this.#tree, draft, parent);
      });
      return undefined;
    } catch (error) {
      if (error instanceof GitError) return this.#explain(error);
      throw error;
    }
  }

  #requireNoOperation(): void {
    const operation = operationIn(this.#tree);
    if (operation) throw new GitIsBusy(operation);
  }

  #explainLeftOut(reasons: ReadonlyMap<string, string>, access: Access): string | undefined {
    const sentences = [...reasons].map(
      ([path, reason]) => `${quoteFile(access, path.slice(this.#tree.prefix.length))} ${reason}`,
    );
    return uniq(sentences).slice(0, MAX_REASONS).join("; ") || undefined;
  }

  #explain({ message }: GitError): string {
    return message.replaceAll(this.#tree.gitFolder, ".git").replaceAll(this.#tree.top, ".");
  }
}

/** What `HEAD` will hold once the owed commits are made. */
function entriesAfter(head: Head, commits: readonly DraftCommit[]): Map<string, string> {
  const entries = new Map(head.entries);
  for (const { path, before, after } of commits.flatMap(({ files }) => files)) {
    if (entries.get(path) !== before) continue;
    if (after) entries.set(path, after);
    else entries.delete(path);
  }
  return entries;
}
