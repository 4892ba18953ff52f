import { EventEmitter } from "node:events";
import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { once } from "es-toolkit";
import { calendarOf } from "../platform/calendar.js";
import { SetupError, unlessSystemError, type Warn } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { statOf } from "../platform/reloading.js";
import { quoteAll } from "../platform/text.js";
import type { MeaningRanker } from "../search/meaning/similarity.js";
import { type Access, accessOf, type Caller, FULL_ACCESS, OWNER } from "./access.js";
import { FileTree } from "./folder/file-tree.js";
import type { PageFile } from "./folder/scan.js";
import { Indexes, type Progress } from "./indexes.js";
import { describeOutsideWiki, SERVE_ALL } from "./left-out.js";
import type { Policy } from "./policy.js";
import { type Moment, Reader } from "./reader.js";
import { Scope } from "./scope.js";
import type { BrainState, Overlay } from "./state.js";

export interface BrainOptions {
  /** Check the disk at each call rather than rely on file events. */
  readonly poll?: boolean | undefined;
  /** The rules for the files as they are now. Without any, whoever is signed in reads everything and writes nothing. */
  readonly policy?: ((tree: FileTree) => Policy | Promise<Policy>) | undefined;
  /** With sign-in, a folder whose content roots are unclear is refused, since a guess could show too much. */
  readonly hasSignIn?: boolean;
  readonly warn?: Warn | undefined;
  /** For a command that answers once and ends, and so needs no file events. */
  readonly isOneOff?: boolean;
  /** For a command that is about to write the first page. */
  readonly mayBeEmpty?: boolean;
  /** If false, caches are read and never written. */
  readonly savesCaches?: boolean;
  /** Lets a search go by meaning too. Whoever gives it closes it. */
  readonly meaning?: MeaningRanker | undefined;
}

/** One caller's look at one state of the brain, which holds every edit that was finished before it began. */
export interface Snapshot {
  readonly caller: Caller;
  readonly access: Access;
  readonly reader: Reader;
  /** Only for admitting tools, since their limit is the whole brain's. */
  readonly wholeBrain: Reader;
  /** The brain as it would be with these files saved or removed. A path that would not be served changes nothing. */
  overlay(changes: Overlay): Snapshot;
}

const SETTLE_MILLISECONDS = 40;
const POLL_MILLISECONDS = 1_000;
const TOOL_PAGE_WAITS = 10;
const WAIT_MILLISECONDS = 50;
const MAX_SCOPES = 64;

/** A folder of Markdown, kept current for as long as it is open. */
export class Brain {
  readonly name: string;
  readonly tree: FileTree;
  readonly #indexes: Indexes;
  readonly #policy: NonNullable<BrainOptions["policy"]>;
  readonly #scopes = new Map<string, Scope>();
  readonly #events = new EventEmitter<{ change: []; progress: [Progress]; warm: [] }>().setMaxListeners(0);
  #settleTimer: NodeJS.Timeout | undefined;
  #pollTimer: NodeJS.Timeout | undefined;
  #announcedVersion = 0;
  #nextState: Promise<BrainState> | undefined;
  #warming: Promise<void> | undefined;

  /** Lists the pages and reads none. Throws a `SetupError` if there is no brain to serve. */
  constructor(
    folder: string,
    {
      isOneOff = false,
      poll = isOneOff,
      policy = () => ({}),
      warn = () => undefined,
      hasSignIn = false,
      mayBeEmpty,
      savesCaches = true,
      meaning,
    }: BrainOptions = {},
  ) {
    this.name = basename(resolve(folder));
    this.#policy = policy;
    this.tree = new FileTree(folder, rootOf(folder), {
      poll,
      hasSignIn,
      warn,
      onEvent: () => this.#announceSoon(),
    });
    if (this.tree.listing.pages.length === 0 && !mayBeEmpty) {
      this.tree.close();
      throw new SetupError(`The folder ${resolve(folder)} ${whyEmpty(this.tree)}`);
    }
    this.#indexes = new Indexes(this.tree, { warn, savesCaches, isOneOff, meaning }, (progress) =>
      this.#events.emit("progress", progress),
    );
  }

  /** The real path of the brain's folder. It changes when a symbolic link that leads there is repointed. */
  get root(): string {
    return this.tree.root;
  }

  /** Throws a `RequestError` while the brain's folder is gone. */
  async snapshot(caller: Caller = OWNER): Promise<Snapshot> {
    return this.#snapshotOf(await this.#currentState(), caller);
  }

  /**
   * For the lists of tools and prompts, which must not wait for a slow drive. Tool pages that
   * take too long to read are left out, and a change is announced once they are there.
   */
  async snapshotForLists(caller: Caller = OWNER): Promise<Snapshot> {
    const state = await this.#currentState();
    const late = (): PageFile[] =>
      state.listing.inToolFolders.slice(0, 2 * LIMITS.tools).filter(({ path }) => !state.held(path));
    const loading = state.load(late());
    // A wait in which a page arrived does not count, so a busy machine is not taken for a slow drive.
    for (let waits = 0, left = late().length; waits < TOOL_PAGE_WAITS && left > 0; left = late().length) {
      await Promise.race([loading, sleep(WAIT_MILLISECONDS, undefined, { ref: false })]);
      if (late().length >= left) waits++;
    }
    const snapshot = await this.#snapshotOf(state, caller);
    if (late().length === 0) return snapshot;
    void loading.then(() => this.announceChange());
    return snapshot.overlay(new Map(late().map(({ path }) => [path, undefined])));
  }

  /** Builds the indexes in the background. A failure here shows in the call that needs them. */
  warmUp(): Promise<void> {
    this.#warming ??= this.#currentState()
      .then((state) => this.#indexes.warmUp(state))
      .catch(() => undefined)
      .then(() => void this.#events.emit("warm"));
    return this.#warming;
  }

  /** Brings the indexes up to date with every page and file, however long those take to read. */
  async buildIndexes(): Promise<void> {
    await this.#currentState();
    await this.#indexes.build(() => this.#currentState());
  }

  /** Calls `listener` when `warmUp` has ended. */
  onWarm(listener: () => void): void {
    this.#events.once("warm", listener);
  }

  /** Calls `listener` soon after something in the folder may have changed. Returns a way to stop. */
  onChange(listener: () => void): () => void {
    this.#events.on("change", listener);
    this.#pollIn(POLL_MILLISECONDS);
    return () => this.#events.off("change", listener);
  }

  /** Tells the listeners of a change that is not in the folder, such as who may read what. */
  announceChange(): void {
    this.#events.emit("change");
  }

  /** Calls `listener` while a long indexing goes on. Returns a way to stop. */
  onProgress(listener: (progress: Progress) => void): () => void {
    this.#events.on("progress", listener);
    return () => this.#events.off("progress", listener);
  }

  async close(): Promise<void> {
    this.#events.removeAllListeners();
    clearTimeout(this.#settleTimer);
    clearTimeout(this.#pollTimer);
    this.tree.close();
    await this.#indexes.close();
  }

  /** Calls that arrive together get the same state, and so share the work of reading it. */
  #currentState(): Promise<BrainState> {
    // After two turns the event loop has surely polled, and delivered the events of finished edits.
    this.#nextState ??= nextTurn().then(async () => {
      this.#nextState = undefined;
      await nextTurn();
      return this.#indexes.store.sync();
    });
    return this.#nextState;
  }

  async #snapshotOf(state: BrainState, caller: Caller): Promise<Snapshot> {
    const indexes = this.#indexes;
    const today = calendarOf(state.listing.layout.settings.timeZone)(Date.now());
    const moment = {
      indexes,
      state,
      others: this.tree.others,
      today,
      history: once(() => indexes.history()),
    };
    return this.#snapshotAt(
      moment,
      caller,
      accessOf(caller, await this.#policy(this.tree), state.listing.layout),
    );
  }

  #snapshotAt(moment: Moment, caller: Caller, access: Access): Snapshot {
    return {
      caller,
      access,
      reader: new Reader(moment, this.#scopeOf(access), access),
      wholeBrain: new Reader(moment, this.#scopeOf(FULL_ACCESS), FULL_ACCESS),
      overlay: (changes) => {
        const state = moment.state.overlay(changes, (path) => this.tree.fileFor(path));
        return this.#snapshotAt({ ...moment, state }, caller, access);
      },
    };
  }

  #scopeOf(access: Access): Scope {
    if (this.#scopes.size > MAX_SCOPES) this.#scopes.clear();
    const scope = this.#scopes.get(access.key) ?? new Scope(access);
    this.#scopes.set(access.key, scope);
    return scope;
  }

  #announceSoon(): void {
    this.#settleTimer ??= setTimeout(() => {
      this.#settleTimer = undefined;
      this.announceChange();
    }, SETTLE_MILLISECONDS).unref();
  }

  #pollIn(milliseconds: number): void {
    if (this.#events.listenerCount("change") === 0) this.#pollTimer = undefined;
    else this.#pollTimer ??= setTimeout(() => this.#poll(), milliseconds).unref();
  }

  async #poll(): Promise<void> {
    const { store } = this.#indexes;
    const start = performance.now();
    if (this.tree.needsPolling) {
      // A failure here shows in the next call.
      await store.refresh().catch(() => undefined);
      if (store.version !== this.#announcedVersion) this.announceChange();
    }
    this.#announcedVersion = store.version;
    this.#pollTimer = undefined;
    // On a big brain or a slow drive, polling takes at most a twentieth of the time.
    this.#pollIn(Math.max(POLL_MILLISECONDS, 20 * (performance.now() - start)));
  }
}

function whyEmpty(tree: FileTree): string {
  const { unreadableFolders } = tree.others;
  if (unreadableFolders.length > 0)
    return `has no pages that can be read. Check the permissions of ${quoteAll(unreadableFolders.map((path) => `${path || "."}/`))}.`;
  const outside = tree.pagesOutsideWiki().length;
  if (outside > 0)
    return `has no pages in its wiki. ${describeOutsideWiki(outside)} To change that, ${SERVE_ALL}.`;
  const roots = tree.layout.contentRoots.includes("") ? "" : ` under ${tree.layout.contentRoots.join(", ")}`;
  return `has no pages: no .md or .markdown file${roots} that is not ignored. \`pagetools init\` starts a brain.`;
}

/** The real path of a brain's folder. */
export function rootOf(folder: string): string {
  const root = unlessSystemError(() => realpathSync.native(folder));
  if (root === undefined) throw new SetupError(`The folder ${resolve(folder)} does not exist.`);
  if (!statOf(root)?.isDirectory())
    throw new SetupError(`${resolve(folder)} is a file, and a brain is a folder.`);
  return root;
}
