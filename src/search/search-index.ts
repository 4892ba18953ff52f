import { compact, Mutex, uniq } from "es-toolkit";
import { batchesOf } from "../platform/batches.js";
import { Thread } from "../platform/thread.js";
import { type Corpus, indexInputOf, type Search, type SearchDocument } from "./document.js";
import { keyOf, pathInKey } from "./document-key.js";
import { sampleOf } from "./like.js";
import { Matches } from "./matches.js";
import type { MeaningRanker, Similarities } from "./meaning/similarity.js";
import { proseOf } from "./query.js";
import type { IndexMethods } from "./worker.js";

interface IndexedVersion<D> {
  readonly key: string;
  readonly docId: number;
  /** The last document that was found to have this key, which saves working the key out again. */
  document?: D;
}

type IndexThread = Thread<IndexMethods>;
type OnProgress = (fraction: number) => void;

const BATCH_BYTES = 500_000;

/** The way into search. The index lives on another thread, and follows the documents that each call brings. */
export class SearchIndex<D extends SearchDocument> {
  readonly #cacheFile: string;
  readonly #listPaths: () => readonly string[];
  readonly #meaning: MeaningRanker | undefined;
  readonly #mutex = new Mutex();
  readonly #indexed = new Map<string, IndexedVersion<D>>();
  /** The documents that the index holds, when it holds just those, and their ids. */
  #held: { readonly documents: readonly D[]; readonly docIds: Uint32Array } | undefined;
  readonly #waiting = new Map<string, D>();
  #thread: IndexThread | undefined;

  constructor(cacheFile: string, listPaths: () => readonly string[], meaning?: MeaningRanker) {
    this.#meaning = meaning;
    this.#cacheFile = cacheFile;
    this.#listPaths = listPaths;
  }

  /** Starts to load the cached index, which goes on while the documents are read. */
  start(): Promise<void> {
    return this.#withThread(async () => undefined);
  }

  /** Indexes documents while the rest are still being read, if the index has been started. */
  indexAhead(documents: readonly D[]): void {
    if (!this.#thread) return;
    for (const document of documents) this.#waiting.set(document.path, document);
    if (this.isBusy) return;
    const waiting = [...this.#waiting.values()];
    this.#waiting.clear();
    // A failure shows again in the update that follows.
    this.#withThread((thread) => this.#index(thread, waiting)).catch(() => undefined);
  }

  async update(documents: readonly D[], onProgress: OnProgress): Promise<void> {
    this.#meaning?.follow(documents);
    await this.#withThread((thread) => this.#syncTo(thread, documents, onProgress));
  }

  /** Ranks as if the hidden documents were not there. */
  async search(search: Search<D>, corpus: Corpus<D>, onProgress: OnProgress): Promise<Matches<D>> {
    const { documents, isVisible } = corpus;
    const isShown = isVisible && documents.map((document) => isVisible(document));
    const visible = isShown ? documents.filter((_, position) => isShown[position]) : documents;
    const [rankings, similarities] = await Promise.all([
      this.#withThread(async (thread) => {
        const all = await this.#syncTo(thread, documents, onProgress);
        const docIds = isShown ? all.filter((_, position) => isShown[position]) : all;
        return "like" in search
          ? thread.call("rankLike", sampleOf(search.like), docIds)
          : thread.call("rank", uniq(search.wordings), docIds);
      }),
      this.#compare(search, documents, visible),
    ]);
    return new Matches(search, visible, { rankings, similarities }, corpus);
  }

  async saveCache(): Promise<void> {
    if (this.#thread) await this.#withThread((thread) => thread.call("save", this.#cacheFile));
  }

  /** Stops the thread, even in the middle of a build. */
  async stop(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.stop();
  }

  get isBusy(): boolean {
    return this.#mutex.isLocked;
  }

  #compare(search: Search<D>, all: readonly D[], visible: readonly D[]): Promise<Similarities> | undefined {
    if (!this.#meaning) return undefined;
    this.#meaning.follow(all);
    if ("like" in search) return this.#meaning.compare(search.like, visible);
    // A phrase or an identifier in the query makes the whole search one for exact text.
    const prose = uniq(search.wordings).map(proseOf);
    return search.byMeaning && prose[0] ? this.#meaning.compare(compact(prose), visible) : undefined;
  }

  async #withThread<T>(work: (thread: IndexThread) => Promise<T>): Promise<T> {
    await this.#mutex.acquire();
    try {
      return await work(this.#thread ?? (await this.#open()));
    } catch (error) {
      await this.stop();
      throw error;
    } finally {
      this.#mutex.release();
    }
  }

  async #open(): Promise<IndexThread> {
    // The default would hold 48 MB for garbage that indexing makes and drops at once.
    const thread = new Thread<IndexMethods>("search-worker.js", { maxYoungGenerationSizeMb: 12 });
    this.#thread = thread;
    this.#indexed.clear();
    this.#held = undefined;
    for (const [key, docId] of await thread.call("load", this.#cacheFile, this.#listPaths()))
      this.#indexed.set(pathInKey(key), { key, docId });
    return thread;
  }

  /** Returns the id of each document. */
  async #syncTo(thread: IndexThread, documents: readonly D[], onProgress: OnProgress): Promise<Uint32Array> {
    this.#waiting.clear();
    if (this.#held?.documents === documents) return this.#held.docIds;
    // After an edit, all other documents are where they were.
    const before = this.#held;
    const changed = documents.filter((document, position) => document !== before?.documents[position]);
    await this.#index(thread, changed, onProgress);
    if (this.#indexed.size > documents.length) {
      const paths = new Set(documents.map(({ path }) => path));
      const gone = [...this.#indexed.keys()].filter((path) => !paths.has(path));
      await thread.call("update", this.#forget(gone), []);
    }
    const docIds = new Uint32Array(documents.length);
    documents.forEach((document, position) => {
      docIds[position] =
        (document === before?.documents[position]
          ? before.docIds[position]
          : this.#indexed.get(document.path)?.docId) ?? 0;
    });
    this.#held = { documents, docIds };
    return docIds;
  }

  /** Indexes those of the documents that the index lacks, in place of their other versions. */
  async #index(thread: IndexThread, documents: readonly D[], onProgress?: OnProgress): Promise<void> {
    const batches = batchesOf(
      documents.filter((document) => !this.#holds(document)),
      BATCH_BYTES,
    );
    for (const [number, batch] of batches.entries()) {
      if (number > 0) onProgress?.(number / batches.length);
      this.#held = undefined;
      const removed = this.#forget(batch.map(({ path }) => path));
      const docIds = await thread.call("update", removed, batch.map(indexInputOf));
      for (const [index, document] of batch.entries())
        this.#indexed.set(document.path, { key: keyOf(document), docId: docIds[index] ?? 0, document });
    }
  }

  #holds(document: D): boolean {
    const version = this.#indexed.get(document.path);
    if (version && version.document !== document && version.key === keyOf(document))
      version.document = document;
    return version?.document === document;
  }

  /** Returns the keys that the paths had. */
  #forget(paths: readonly string[]): string[] {
    const keys = paths.flatMap((path) => this.#indexed.get(path)?.key ?? []);
    for (const path of paths) this.#indexed.delete(path);
    return keys;
  }
}
