import { Mutex } from "es-toolkit";
import { batchesOf, type Page } from "../brain/page.js";
import { Thread } from "../platform/thread.js";
import { documentOf, idOf } from "./document.js";
import type { Query } from "./query.js";
import type { Ranking } from "./rank.js";
import type { IndexMethods } from "./worker.js";

export interface Scores {
  /** All that the caller sees. A ranking knows each by its position here. */
  readonly pages: readonly Page[];
  /** One for each query. */
  readonly rankings: readonly Ranking[];
}

interface Entry {
  readonly id: string;
  readonly slot: number;
  /** The last page that was found to have this id, which saves working the id out again. */
  page?: Page;
}

type IndexThread = Thread<IndexMethods>;
type OnProgress = (fraction: number) => void;

const BATCH_BYTES = 500_000;

/** The index, which lives on another thread. Each call brings the pages of its snapshot, and it follows them. */
export class SearchIndex {
  readonly #cacheFile: string;
  readonly #listPaths: () => readonly string[];
  readonly #turn = new Mutex();
  readonly #entries = new Map<string, Entry>();
  /** The pages that the index holds, when it holds just those, and their slots. */
  #held: { readonly pages: readonly Page[]; readonly slots: Uint32Array } | undefined;
  readonly #waiting = new Map<string, Page>();
  #thread: IndexThread | undefined;

  constructor(cacheFile: string, listPaths: () => readonly string[]) {
    this.#cacheFile = cacheFile;
    this.#listPaths = listPaths;
  }

  /** Starts to load the cached index, which goes on while the pages are read. */
  start(): Promise<void> {
    return this.#inTurn(async () => undefined);
  }

  /** Indexes pages while the rest are still being read, if the index has been started. */
  getAhead(pages: readonly Page[]): void {
    if (!this.#thread) return;
    for (const page of pages) this.#waiting.set(page.path, page);
    if (this.isBusy) return;
    const waiting = [...this.#waiting.values()];
    this.#waiting.clear();
    // A failure shows again in the update that follows.
    this.#inTurn((thread) => this.#index(thread, waiting)).catch(() => undefined);
  }

  async update(pages: readonly Page[], onProgress: OnProgress): Promise<void> {
    await this.#inTurn((thread) => this.#moveTo(thread, pages, onProgress));
  }

  /** Scores as if the pages that fail `isVisible` were not there. */
  score(
    pages: readonly Page[],
    queries: readonly Query[],
    isVisible: ((page: Page) => boolean) | undefined,
    onProgress: OnProgress,
  ): Promise<Scores> {
    return this.#inTurn(async (thread) => {
      const slots = await this.#moveTo(thread, pages, onProgress);
      if (!isVisible) return { pages, rankings: await thread.call("rank", queries, slots) };
      const isShown = pages.map((page) => isVisible(page));
      const shownSlots = slots.filter((_, position) => isShown[position]);
      return {
        pages: pages.filter((_, position) => isShown[position]),
        rankings: await thread.call("rank", queries, shownSlots),
      };
    });
  }

  async saveCache(): Promise<void> {
    if (this.#thread) await this.#inTurn((thread) => thread.call("save", this.#cacheFile));
  }

  /** Stops the thread, even in the middle of a build. */
  async stop(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.stop();
  }

  get isStarted(): boolean {
    return this.#thread !== undefined || this.isBusy;
  }

  get isBusy(): boolean {
    return this.#turn.isLocked;
  }

  async #inTurn<T>(work: (thread: IndexThread) => Promise<T>): Promise<T> {
    await this.#turn.acquire();
    try {
      return await work(this.#thread ?? (await this.#open()));
    } catch (error) {
      await this.stop();
      throw error;
    } finally {
      this.#turn.release();
    }
  }

  async #open(): Promise<IndexThread> {
    // The default would hold 48 MB for garbage that indexing makes and drops at once.
    const thread = new Thread<IndexMethods>("search-worker.js", { maxYoungGenerationSizeMb: 12 });
    this.#thread = thread;
    this.#entries.clear();
    this.#held = undefined;
    for (const [id, slot] of await thread.call("load", this.#cacheFile, this.#listPaths()))
      this.#entries.set(id.slice(0, id.indexOf("\0")), { id, slot });
    return thread;
  }

  /** Returns the slot of each page. */
  async #moveTo(thread: IndexThread, pages: readonly Page[], onProgress: OnProgress): Promise<Uint32Array> {
    this.#waiting.clear();
    if (this.#held?.pages === pages) return this.#held.slots;
    // After an edit, all other pages are where they were.
    const before = this.#held;
    const changed = pages.filter((page, position) => page !== before?.pages[position]);
    await this.#index(thread, changed, onProgress);
    if (this.#entries.size > pages.length) {
      const paths = new Set(pages.map(({ path }) => path));
      const gone = [...this.#entries.keys()].filter((path) => !paths.has(path));
      await thread.call("update", this.#forget(gone), []);
    }
    const slots = new Uint32Array(pages.length);
    pages.forEach((page, position) => {
      slots[position] =
        (page === before?.pages[position] ? before.slots[position] : this.#entries.get(page.path)?.slot) ?? 0;
    });
    this.#held = { pages, slots };
    return slots;
  }

  /** Indexes those of the pages that the index lacks, in place of their other versions. */
  async #index(thread: IndexThread, pages: readonly Page[], onProgress?: OnProgress): Promise<void> {
    const batches = batchesOf(
      pages.filter((page) => !this.#holds(page)),
      BATCH_BYTES,
    );
    for (const [number, batch] of batches.entries()) {
      if (number > 0) onProgress?.(number / batches.length);
      this.#held = undefined;
      const removed = this.#forget(batch.map(({ path }) => path));
      const slots = await thread.call("update", removed, batch.map(documentOf));
      for (const [index, page] of batch.entries())
        this.#entries.set(page.path, { id: idOf(page), slot: slots[index] ?? 0, page });
    }
  }

  #holds(page: Page): boolean {
    const entry = this.#entries.get(page.path);
    if (entry && entry.page !== page && entry.id === idOf(page)) entry.page = page;
    return entry?.page === page;
  }

  /** Returns the ids that the paths had. */
  #forget(paths: readonly string[]): string[] {
    const ids = paths.flatMap((path) => this.#entries.get(path)?.id ?? []);
    for (const path of paths) this.#entries.delete(path);
    return ids;
  }
}
