import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { uniq, xor } from "es-toolkit";
import { cacheFile, isWorthSaving, readCache, writeCache } from "../platform/cache.js";
import type { Warn } from "../platform/errors.js";
import { childPath, isSkippedFolder } from "../platform/paths.js";
import { traceBranch } from "./branch.js";
import { Committed } from "./committed.js";
import { GitError, git } from "./git.js";
import { GitIndex, readFiltered } from "./git-index.js";
import { type GitLog, readAuthors, readLog } from "./git-log.js";
import { readTree } from "./git-trees.js";
import { HeadWatch, shallowCommits } from "./head.js";
import type { Location } from "./tree-diff.js";
import type { Checkout } from "./work-tree.js";

interface KnownLog {
  /** Whatever else the log depends on. A shallow clone can be deepened without `HEAD` moving. */
  readonly basis: string;
  readonly log: GitLog;
}

/** A failure that took longer than this is not repeated at every call. */
const QUICK_FAILURE_MILLISECONDS = 2_000;

/** Follows `HEAD`, and runs git only when that has moved or git failed the last time. */
export class Repository {
  readonly #location: Location;
  readonly #warn: Warn;
  readonly #submodules = new Map<string, Repository>();
  readonly #watch: HeadWatch;
  #checkout: Checkout | undefined;
  #committed: Committed | undefined;
  #known: KnownLog | undefined;
  #savedCommits = 0;
  #queue: Promise<unknown> = Promise.resolve();
  /** Set for as long as git fails. */
  #retryAt: number | undefined;

  constructor(folder: string, warn: Warn, path = "") {
    this.#location = { folder, path };
    this.#warn = warn;
    this.#watch = new HeadWatch(folder);
  }

  get folder(): string {
    return this.#location.folder;
  }

  /** The same object for as long as nothing has changed. */
  async committed(): Promise<Committed> {
    const update = (): Promise<void> => this.#update();
    this.#queue = this.#queue.then(update, update);
    await this.#queue;
    const checkout = this.#checkout;
    const submodules = (checkout?.submodules ?? []).flatMap((name) => this.#submodule(name) ?? []);
    const parts = await Promise.all(submodules.map((submodule) => submodule.committed()));
    const checkouts = [
      ...(checkout?.lineages.size ? [checkout] : []),
      ...parts.flatMap((part) => part.checkouts),
    ];
    const hasFailed = this.#retryAt !== undefined || parts.some((part) => part.hasFailed);
    const last = this.#committed;
    if (hasFailed === last?.hasFailed && xor(checkouts, last.checkouts).length === 0) return last;
    this.#committed = new Committed(checkouts, hasFailed);
    return this.#committed;
  }

  async saveCache(): Promise<void> {
    for (const submodule of this.#submodules.values()) await submodule.saveCache();
    const commits = this.#known?.log.size ?? 0;
    if (!isWorthSaving(Math.abs(commits - this.#savedCommits), commits)) return;
    this.#savedCommits = commits;
    await writeCache(cacheFile(this.#location.folder, "history"), this.#known);
  }

  /** Nothing unless it is checked out right there, and not behind a symbolic link. */
  #submodule(name: string): Repository | undefined {
    const folder = join(this.#location.folder, name);
    const path = childPath(this.#location.path, name.normalize("NFC"));
    if (
      name.split("/").some(isSkippedFolder) ||
      !existsSync(join(folder, ".git")) ||
      realpathSync(folder) !== folder
    )
      return undefined;
    const submodule = this.#submodules.get(name) ?? new Repository(folder, this.#warn, path);
    this.#submodules.set(name, submodule);
    return submodule;
  }

  async #update(): Promise<void> {
    const start = performance.now();
    const isRetryDue = this.#retryAt !== undefined && start >= this.#retryAt;
    if (!isRetryDue && !this.#watch.hasChanged) return;
    try {
      this.#checkout = await this.#read();
      this.#retryAt = undefined;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      if (this.#retryAt === undefined)
        this.#warn(`Dates come from the files and not from git: ${error.message}`);
      const spent = performance.now() - start;
      this.#retryAt = start + (spent > QUICK_FAILURE_MILLISECONDS ? 5 * spent : 0);
      this.#checkout = undefined;
    }
  }

  async #read(): Promise<Checkout | undefined> {
    const location = this.#location;
    const folders = await this.#watch.reset();
    if (!folders) return undefined;
    const shallow = shallowCommits(folders);
    const head = (await git(location.folder, ["rev-parse", "--revs-only", "HEAD"])).trim();
    if (head === "") return undefined;

    const basis = [folders.top, location.path, shallow].join("\0");
    const [log, tree] = await Promise.all([
      readLog(location, head, shallow, this.#knownLog(basis)),
      readTree(location, head),
    ]);
    // What is missing now may be fetched later.
    if (![...log.values()].some(({ gap }) => gap === "missing")) this.#known = { basis, log };
    const branch = traceBranch(log, tree.files);
    const paths = uniq(branch.changes.flatMap(({ after }) => after?.path ?? []));
    const [authors, filtered] = await Promise.all([
      readAuthors(location.folder, log),
      readFiltered(location, paths),
    ]);
    const index = new GitIndex(location, folders.own);
    return {
      ...location,
      ...tree,
      ...branch,
      log,
      authors,
      filtered,
      index,
      unchanged: new WeakSet(),
      unlisted: new WeakMap(),
    };
  }

  #knownLog(basis: string): GitLog | undefined {
    if (!this.#known) {
      this.#known = readCache<KnownLog>(cacheFile(this.#location.folder, "history"));
      this.#savedCommits = this.#known?.log.size ?? 0;
    }
    if (this.#known?.basis === basis) return this.#known.log;
    this.#savedCommits = 0;
    return undefined;
  }
}
