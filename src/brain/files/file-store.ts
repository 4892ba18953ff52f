import { Semaphore } from "es-toolkit";
import type { Extraction, Sheet, Unread } from "../../formats/document.js";
import { Extractor } from "../../formats/extractor.js";
import type { Grid } from "../../formats/records.js";
import type { Tree } from "../../formats/tree.js";
import { LIMITS } from "../../platform/limits.js";
import { statOf } from "../../platform/reloading.js";
import type { FileTree } from "../folder/file-tree.js";
import type { OtherListing } from "../folder/other-listing.js";
import { packAside } from "../folder/page-file.js";
import type { Layout } from "../layout.js";
import { packPage } from "../packed-page.js";
import { Page } from "../page.js";
import { type BrainFile, brainFileOf, hasText, isData } from "./brain-file.js";
import { FileCache, type Slot } from "./file-cache.js";
import { asUnread, readDataRecords, readDataText } from "./read-file.js";

/** A file as Markdown. It has the form of a page, and is none. */
export interface FileText {
  readonly kind: "read";
  readonly page: Page;
  /** Sentences on what it lacks. */
  readonly notes: readonly string[];
  /** They are unpacked when first wanted. */
  readonly sheets: readonly Sheet[] | undefined;
}

export interface FileStoreOptions {
  readonly savesCaches: boolean;
  /** Whether a search waits until every file is read. */
  readonly isOneOff: boolean;
}

const DATA_READS_AT_ONCE = 2;
const PROGRESS_MILLISECONDS = 200;

/** The text and the records of the files that are no pages, shared by every caller. Nothing is read until it is wanted. */
export class FileStore {
  readonly options: FileStoreOptions;
  readonly #tree: FileTree;
  readonly #onProgress: (fraction: number) => void;
  readonly #listed = new WeakMap<OtherListing, ReadonlyMap<string, BrainFile>>();
  readonly #texts: FileCache<FileText | Unread>;
  readonly #records: FileCache<Grid | Tree | Unread>;
  readonly #dataReads = new Semaphore(DATA_READS_AT_ONCE);
  #extractor: { readonly root: string; readonly own: Extractor } | undefined;
  #isClosed = false;

  constructor(tree: FileTree, options: FileStoreOptions, onProgress: (fraction: number) => void) {
    this.options = options;
    this.#tree = tree;
    this.#onProgress = onProgress;
    this.#texts = new FileCache(tree, (file) => this.#readText(file));
    this.#records = new FileCache(tree, ({ diskPath, format }) =>
      readDataRecords(diskPath, isData(format) ? format : "csv").catch(asUnread),
    );
  }

  /** By path, in code-point order. */
  filesIn(others: OtherListing, layout: Layout): ReadonlyMap<string, BrainFile> {
    const known = this.#listed.get(others);
    if (known) return known;
    const inContent = others.files.filter(({ area }) => area.role === "content");
    const files = new Map(inContent.map((file) => [file.path, brainFileOf(file, layout)]));
    this.#listed.set(others, files);
    const isGone = ({ file }: Slot<unknown>): boolean => !files.get(file.path)?.format;
    if (others === this.#tree.others) for (const cache of [this.#texts, this.#records]) cache.drop(isGone);
    return files;
  }

  /** Those that the search covers right now. */
  withText(): BrainFile[] {
    return [...this.filesIn(this.#tree.others, this.#tree.layout).values()].filter(hasText);
  }

  /** Starts to read the file, unless its text is known. */
  text(file: BrainFile): Slot<FileText | Unread> {
    return this.#texts.get(file);
  }

  /** The texts of these files that have been read at some time. */
  heldPages(files: Iterable<BrainFile>): Page[] {
    return [...files].flatMap(({ path }) => {
      const text = this.#texts.peek(path);
      return text?.kind === "read" ? text.page : [];
    });
  }

  /** Puts the file first in line, and tells of progress meanwhile. */
  async awaitText(file: BrainFile): Promise<FileText | Unread> {
    const { promise } = this.text(file);
    this.#extractor?.own.hurry(file.path);
    return this.withProgress(promise);
  }

  async withProgress<T>(work: Promise<T>): Promise<T> {
    const timer = setInterval(() => {
      const { done = 0, total = 0 } = this.#extractor?.own.progress ?? {};
      if (done < total) this.#onProgress(done / total);
    }, PROGRESS_MILLISECONDS);
    return work.finally(() => clearInterval(timer));
  }

  /** Records take many times their file's size, so those that were used longest ago are dropped. */
  records(file: BrainFile): Promise<Grid | Tree | Unread> {
    const slot = this.#records.get(file);
    if (slot.value === undefined && slot.size > LIMITS.dataFileBytes / 1000) {
      let bytes = this.#records.slots.reduce((sum, { size }) => sum + size, 0);
      this.#records.drop((other) => {
        const isOver = bytes > LIMITS.dataFileBytes && other !== slot;
        bytes -= other.size;
        return isOver;
      });
    }
    return slot.promise;
  }

  /** Reads every document, and clears the cache of those that are gone. */
  async readDocuments(): Promise<void> {
    const documents = this.withText().filter(({ format }) => format === "document");
    await Promise.all(documents.map((file) => this.text(file).promise));
    await this.#extractor?.own.keepOnly(new Set(documents.map(({ path }) => path)));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#extractor?.own.close();
  }

  async #readText(file: BrainFile): Promise<FileText | Unread> {
    const { path, area, diskPath, format } = file;
    const { mtimeMs: modifiedAt = 0, birthtimeMs } = statOf(diskPath) ?? {};
    const read = await this.#convert(file).catch(asUnread);
    if (read.kind === "unread") return read;
    // A data file's text is not parsed, so even a large one is quick.
    const pack = isData(format) ? packPage : packAside;
    const packed = await pack(path, "markdown", Buffer.from(read.markdown));
    const page = new Page({ path, area, modifiedAt, createdAt: birthtimeMs || modifiedAt }, packed);
    return {
      kind: "read",
      page,
      notes: read.notes ?? [],
      get sheets() {
        return read.sheets;
      },
    };
  }

  async #convert({ path, diskPath, format }: BrainFile): Promise<Extraction> {
    if (isData(format)) await this.#dataReads.acquire();
    try {
      if (this.#isClosed) return { kind: "unread", problem: "unavailable", reason: "was not read in time" };
      return await (isData(format) ? readDataText(diskPath, format) : this.#currentExtractor().extract(path));
    } finally {
      if (isData(format)) this.#dataReads.release();
    }
  }

  /** A symbolic link to the brain may have been repointed. */
  #currentExtractor(): Extractor {
    const { root } = this.#tree;
    if (this.#extractor?.root !== root) {
      void this.#extractor?.own.close();
      this.#extractor = { root, own: new Extractor(root, this.options) };
    }
    return this.#extractor.own;
  }
}
