import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isEqual, once, sumBy } from "es-toolkit";
import { isWorthSaving } from "../../platform/cache.js";
import { statOf } from "../../platform/reloading.js";
import { dialectOf, Page, unreadablePage } from "../page.js";
import { BrainState, type PageSupply } from "../state.js";
import type { FileTree } from "./file-tree.js";
import { readPageCache, writePageCache } from "./page-cache.js";
import {
  hasSignature,
  loadPageFile,
  type Reading,
  type ReadRequest,
  readPageFile,
  type Signature,
} from "./page-file.js";
import { readAside } from "./read-thread.js";
import { isSameFile, type PageFile } from "./scan.js";

interface Entry {
  page: Page | undefined;
  signature: Signature | undefined;
  /** The round in which the page was last compared with its file. */
  checkedIn: number;
  loading: Promise<Page> | undefined;
}

const NEVER = -1;
const SLICE_MILLISECONDS = 15;
/** A read that took longer than this to fail is not repeated at every call. */
const QUICK_FAILURE_MILLISECONDS = 300;
/** One fewer at once than Node has threads for files, so that slow pages leave one for other work. */
const WAITING = { read: loadPageFile, atOnce: 3, mostAlone: 500 };
/** A tenth quicker over a whole brain. Of two cores, V8's compiler needs the second for the first few seconds. */
const BLOCKING = {
  read: async (request: ReadRequest): Promise<Reading> => readPageFile(request),
  atOnce: 1,
  mostAlone: availableParallelism() > 2 ? WAITING.mostAlone : 10_000,
};
/** A page this large, or more than `mostAlone` together, are read on another thread, which is given so many at once. */
const ASIDE = { bytes: 256 * 1024, atOnce: 128 };

/** Told now and then during a long read, with the pages that were read since. */
type OnProgress = (fraction: number, pages: readonly Page[]) => void;

/** The newest known page of each file. It is read when first wanted, and again only after the file changed. */
export class PageStore implements PageSupply {
  /** Grows whenever any page comes, goes or changes. */
  version = 0;
  readonly #tree: FileTree;
  readonly #onProgress: OnProgress;
  readonly #sharesWork: () => boolean;
  readonly #here: typeof WAITING;
  readonly #entries = new Map<string, Entry>();
  /** When each file that could not be read is next tried. */
  readonly #retries = new Map<string, number>();
  #state: BrainState;
  #pages: readonly Page[] = [];
  /** A new round begins whenever any file may have changed. */
  #round = 0;
  /** The size of the pages that the cache lacks, or has in vain. */
  #unsavedBytes = 0;

  /** `sharesWork` says whether this thread has nothing better to do than parse beside the other. */
  constructor(tree: FileTree, onProgress: OnProgress, sharesWork: () => boolean, mayBlock: boolean) {
    this.#here = mayBlock ? BLOCKING : WAITING;
    this.#sharesWork = sharesWork;
    this.#tree = tree;
    this.#onProgress = onProgress;
    this.#state = new BrainState(tree.listing, this);
  }

  /** Learns which files came, went or may have changed, without reading any. */
  sync(): BrainState {
    const touched = this.#tree.update();
    const { listing } = this.#tree;
    if (listing !== this.#state.listing) {
      this.version++;
      for (const [path, { page }] of this.#entries) {
        if (listing.fileAt(path)) continue;
        this.#entries.delete(path);
        this.#unsavedBytes += page?.size ?? 0;
      }
    }
    const suspects = touched === "everything" ? [] : touched;
    for (const [path, time] of this.#retries) {
      if (time > performance.now()) continue;
      this.#retries.delete(path);
      const entry = this.#entries.get(path);
      if (entry) entry.signature = undefined;
      suspects.push(path);
    }
    for (const entry of suspects.flatMap((path) => this.#entries.get(path) ?? [])) entry.checkedIn = NEVER;
    if (touched === "everything") {
      this.#round++;
      this.#state = new BrainState(listing, this, new Array(listing.files.length));
    } else if (listing !== this.#state.listing) this.#state = new BrainState(listing, this);
    else if (suspects.length > 0) this.#state = this.#state.after(suspects);
    return this.#state;
  }

  /** Takes in the cached pages, each to be compared with its file when it is wanted. */
  readonly restore: () => Promise<void> = once(async () => {
    for (const batch of readPageCache(this.#tree.root)) {
      for (const [path, signature, modifiedAt, createdAt, packed] of batch) {
        const file = this.#tree.listing.fileAt(path);
        if (!file) {
          this.#unsavedBytes += packed.length;
          continue;
        }
        const entry = this.#entryOf(file);
        if (entry.page || entry.loading) continue;
        const { area, linkTarget } = file;
        const page = new Page({ path: file.path, area, linkTarget, modifiedAt, createdAt }, packed);
        if (page.dialect !== dialectOf(file)) continue;
        entry.page = page;
        entry.signature = signature;
      }
      await nextTurn();
    }
  });

  /** Brings up to date the pages that someone has already seen. */
  async refresh(): Promise<void> {
    await this.load(
      this.sync().listing.files.filter(({ path }) => this.#entries.get(path)?.page),
      () => undefined,
    );
  }

  known({ path }: PageFile): Page | undefined {
    const entry = this.#entries.get(path);
    return entry?.checkedIn === this.#round && !entry.loading ? entry.page : undefined;
  }

  read(file: PageFile): Page {
    const entry = this.#entryOf(file);
    const page = this.#unchanged(entry, file);
    if (page) return page;
    entry.checkedIn = this.#round;
    entry.loading = undefined;
    return this.#keep(entry, file, performance.now(), readPageFile(requestFor(file, entry)));
  }

  async load(files: readonly PageFile[], take: (page: Page) => void): Promise<void> {
    const unread: number[] = [];
    let sliceEnd = performance.now() + SLICE_MILLISECONDS;
    for (let index = 0; index < files.length; index++) {
      const file = files[index] as PageFile;
      const page = this.#unchanged(this.#entryOf(file), file);
      if (page) take(page);
      else unread.push(index);
      if (index % 256 > 0 || performance.now() < sliceEnd) continue;
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MILLISECONDS;
    }
    const queue = unread.values();
    const fresh: Page[] = [];
    const areMany = unread.length > this.#here.mostAlone;
    const readOn = async (isAside: boolean): Promise<void> => {
      for (const index of queue) {
        const page = await this.#loadOne(files[index] as PageFile, isAside);
        take(page);
        fresh.push(page);
        if (performance.now() < sliceEnd) continue;
        this.#onProgress(index / files.length, fresh.splice(0));
        sliceEnd = performance.now() + SLICE_MILLISECONDS;
        if (!isAside) await nextTurn();
      }
    };
    const [here, aside] = [
      !areMany || this.#sharesWork() ? this.#here.atOnce : 0,
      areMany ? ASIDE.atOnce : 0,
    ];
    await Promise.all(Array.from({ length: here + aside }, (_, reader) => readOn(reader >= here)));
  }

  share(pages: readonly Page[]): readonly Page[] {
    const last = this.#pages;
    if (pages.length !== last.length || pages.some((page, index) => page !== last[index]))
      this.#pages = pages;
    return this.#pages;
  }

  async saveCache(): Promise<void> {
    const bytes = sumBy(this.#pages, ({ size }) => size);
    if (this.#pages.length === 0 || !isWorthSaving(this.#unsavedBytes, bytes)) return;
    this.#unsavedBytes = 0;
    const signatures = new Map<Page, Signature | undefined>();
    for (const { path } of this.#pages) {
      const { page, signature } = this.#entries.get(path) ?? {};
      if (page && !page.unreadable) signatures.set(page, signature);
    }
    await writePageCache(this.#tree.root, signatures);
  }

  /** The page, if its file need not be read. */
  #unchanged(entry: Entry, file: PageFile): Page | undefined {
    if (!entry.page || entry.loading || !isAt(entry.page, file)) return undefined;
    if (entry.checkedIn === this.#round) return entry.page;
    if (!entry.signature || !hasSignature(file.diskPath, entry.signature)) return undefined;
    entry.checkedIn = this.#round;
    return entry.page;
  }

  async #loadOne(file: PageFile, isAside: boolean): Promise<Page> {
    const entry = this.#entryOf(file);
    while (entry.loading) await entry.loading;
    const page = this.#unchanged(entry, file);
    if (page) return page;
    entry.checkedIn = this.#round;
    const start = performance.now();
    const read = isAside || (statOf(file.diskPath)?.size ?? 0) > ASIDE.bytes ? readAside : this.#here.read;
    const loading: Promise<Page> = read(requestFor(file, entry)).then((reading) => {
      // A read that could not wait has overtaken this one.
      if (entry.loading !== loading) return entry.page as Page;
      entry.loading = undefined;
      return this.#keep(entry, file, start, reading);
    });
    entry.loading = loading;
    return loading;
  }

  #keep(entry: Entry, file: PageFile, start: number, reading: Reading): Page {
    const known = entry.page && isAt(entry.page, file) ? entry.page : undefined;
    const isNews = !isEqual(entry.signature, reading.signature);
    entry.signature = reading.signature;
    if (reading.kind === "failed" || reading.kind === "gone") {
      const took = performance.now() - start;
      this.#retries.set(file.path, took < QUICK_FAILURE_MILLISECONDS ? start : start + 10 * took);
    }
    // The state that asks still lists the file, and so has what the file last held.
    if (reading.kind === "gone" && known) return known;
    const { path, area, linkTarget } = file;
    const source = { path, area, linkTarget, modifiedAt: reading.modifiedAt, createdAt: reading.createdAt };
    const page =
      reading.kind === "read"
        ? new Page(source, reading.packed ?? (entry.page as Page).packed)
        : unreadablePage(source, reading.reason);
    const isSame = known !== undefined && isSameContent(known, page);
    if (isNews || !isSame) this.#unsavedBytes += page.size;
    if (isSame) return known;
    this.version++;
    entry.page = page;
    return page;
  }

  /** An older state may ask for a file that is no longer served. What that holds is not kept. */
  #entryOf(file: PageFile): Entry {
    const isServed = isSameFile(this.#tree.listing.fileAt(file.path), file);
    let entry = isServed ? this.#entries.get(file.path) : undefined;
    if (!entry) {
      entry = { page: undefined, signature: undefined, checkedIn: NEVER, loading: undefined };
      if (isServed) this.#entries.set(file.path, entry);
    }
    return entry;
  }
}

function requestFor(file: PageFile, { page }: Entry): ReadRequest {
  const dialect = dialectOf(file);
  const knownHash = page?.dialect === dialect ? page.hash : undefined;
  return { path: file.path, diskPath: file.diskPath, dialect, knownHash };
}

function isAt(page: Page, file: PageFile): boolean {
  return page.area === file.area && page.linkTarget === file.linkTarget;
}

function isSameContent(a: Page, b: Page): boolean {
  return (
    a.hash === b.hash &&
    a.modifiedAt === b.modifiedAt &&
    a.createdAt === b.createdAt &&
    a.unreadable?.message === b.unreadable?.message
  );
}
