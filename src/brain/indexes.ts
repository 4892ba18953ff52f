import type { Committed } from "../history/committed.js";
import { Repository } from "../history/repository.js";
import { cacheFile } from "../platform/cache.js";
import { RequestError, type Warn } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { formatNumber } from "../platform/text.js";
import type { Corpus, Search } from "../search/document.js";
import type { Matches } from "../search/matches.js";
import type { MeaningRanker } from "../search/meaning/similarity.js";
import { SearchIndex } from "../search/search-index.js";
import { FileStore, type FileStoreOptions } from "./files/file-store.js";
import type { FileTree } from "./folder/file-tree.js";
import { PageStore } from "./folder/page-store.js";
import { type NameIndex, nameIndexes } from "./links/name-index.js";
import type { Page } from "./page.js";
import type { BrainState } from "./state.js";

export interface Progress {
  /** From 0 to 100. It tells no count, since some of the pages may be hidden from the listener. */
  readonly percent: number;
  readonly message: string;
}

interface IndexOptions extends FileStoreOptions {
  readonly warn: Warn;
  readonly meaning: MeaningRanker | undefined;
}

export const TOO_MANY_PAGES = `The brain has more than ${formatNumber(LIMITS.pages)} pages, which is the limit. Narrow it with \`content\` or \`ignore\` in pagetools.json.`;

const READING_SHARE = 40;
const IDLE_MILLISECONDS = 2_000;

/** All that is derived from the pages, shared by every caller and built when first wanted. */
export class Indexes {
  readonly store: PageStore;
  readonly files: FileStore;
  readonly tree: FileTree;
  readonly #namesIn = nameIndexes();
  readonly #search: SearchIndex<Page>;
  readonly #warn: Warn;
  readonly #onProgress: (progress: Progress) => void;
  readonly #savesCaches: boolean;
  readonly #saveTimer: NodeJS.Timeout;
  #repository: Repository;
  #saving: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  #corpus: Record<"pages" | "texts" | "all", readonly Page[]> | undefined;

  constructor(tree: FileTree, options: IndexOptions, onProgress: (progress: Progress) => void) {
    const { warn, savesCaches } = options;
    this.tree = tree;
    const onRead = (fraction: number, pages: readonly Page[]): void => {
      this.#search.indexAhead(pages);
      onProgress({ percent: Math.floor(fraction * READING_SHARE), message: "Reading pages" });
    };
    this.store = new PageStore(tree, onRead);
    this.files = new FileStore(tree, options, (fraction) =>
      onProgress({ percent: Math.floor(fraction * READING_SHARE), message: "Reading" }),
    );
    this.#search = new SearchIndex(
      cacheFile(tree.root, "search"),
      () => [...tree.listing.pages, ...this.files.withText()].map(({ path }) => path),
      options.meaning,
    );
    this.#repository = new Repository(tree.root, warn);
    this.#warn = warn;
    this.#onProgress = onProgress;
    this.#savesCaches = savesCaches;
    // A save during a build would hold up the search that waits for it, and that search sets the timer again.
    this.#saveTimer = setTimeout(() => this.#search.isBusy || this.#save(), IDLE_MILLISECONDS).unref();
  }

  /** All the pages of a state, hidden ones too. */
  async pagesIn(state: BrainState): Promise<readonly Page[]> {
    if (state.listing.pages.length > LIMITS.pages) throw new RequestError(TOO_MANY_PAGES);
    await this.store.restore();
    const pages = await state.pages();
    this.#saveWhenIdle();
    return pages;
  }

  namesIn(state: BrainState, pages: readonly Page[]): NameIndex {
    return this.#namesIn({ pages, pageAt: (path) => state.held(path) });
  }

  /** The pages and the texts of files as one list, which is the same object until one of them changes. */
  corpusOf(pages: readonly Page[], texts: readonly Page[]): readonly Page[] {
    if (texts.length === 0) return pages;
    const known = this.#corpus;
    const isSame =
      known?.texts.length === texts.length && texts.every((text, at) => text === known.texts[at]);
    if (isSame && known.pages === pages) return known.all;
    this.#corpus = { pages, texts, all: [...pages, ...texts] };
    return this.#corpus.all;
  }

  history(): Promise<Committed> {
    // A symbolic link to the brain may have been repointed.
    const { root } = this.tree;
    if (this.#repository.folder !== root) this.#repository = new Repository(root, this.#warn);
    return this.#repository.committed();
  }

  startSearch(): void {
    // A failure shows again in the search that follows.
    this.#search.start().catch(() => undefined);
  }

  async search(search: Search<Page>, corpus: Corpus<Page>): Promise<Matches<Page>> {
    const matches = await this.#search.search(search, corpus, this.#reportIndexing);
    this.#saveWhenIdle();
    return matches;
  }

  /** Builds everything ahead of the first call that needs it. */
  async warmUp(state: BrainState): Promise<void> {
    const documents = this.files.readDocuments();
    const [, , pages] = await Promise.all([this.#search.start(), this.history(), this.pagesIn(state)]);
    await this.#updateSearch(pages);
    // Documents can take minutes, and the brain is warm without them.
    documents.then(() => this.#updateSearch(pages)).catch(() => undefined);
  }

  /** Builds everything, and waits for every file too. `current` is asked once they are read. */
  async build(current: () => Promise<BrainState>): Promise<void> {
    const texts = Promise.all(this.files.withText().map((file) => this.files.text(file).promise));
    await Promise.all([this.#search.start(), this.history(), this.files.withProgress(texts)]);
    await this.#updateSearch(await this.pagesIn(await current()));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#saveTimer);
    await Promise.all([this.#saving, this.files.close()]);
    // An index that is still being built is not worth keeping the user waiting.
    if (this.#search.isBusy) await this.#search.stop();
    await this.#save();
    await this.#search.stop();
  }

  async #updateSearch(pages: readonly Page[]): Promise<void> {
    const corpus = this.corpusOf(pages, this.files.heldPages(this.files.withText()));
    if (!this.#isClosed) await this.#search.update(corpus, this.#reportIndexing);
    this.#saveWhenIdle();
  }

  readonly #reportIndexing = (fraction: number): void => {
    const percent = READING_SHARE + Math.floor(fraction * (100 - READING_SHARE));
    this.#onProgress({ percent, message: "Building the search index" });
  };

  #saveWhenIdle(): void {
    if (!this.#isClosed) this.#saveTimer.refresh();
  }

  #save(): Promise<unknown> {
    const parts = this.#savesCaches ? [this.#search, this.store, this.#repository] : [];
    this.#saving = this.#saving.then(() => Promise.allSettled(parts.map((part) => part.saveCache())));
    return this.#saving;
  }
}
