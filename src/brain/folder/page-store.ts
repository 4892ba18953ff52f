import { setImmediate as nextTurn } from "node:timers/promises";
import { isEqual, once, sumBy } from "es-toolkit";
import { isWorthSaving } from "../../platform/cache.js";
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
import { isSameFile, type PageFile } from "./scan.js";

/** What is known of one file. */
interface Slot {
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
/** One fewer than Node has threads for files, so that slow pages leave one for other work. */
const READS_AT_ONCE = 3;

/** Told now and then during a long read, with the pages that were read since. */
type OnProgress = (fraction: number, pages: readonly Page[]) => void;

/** The newest known page of each file. It is read when first wanted, and again only after the file changed. */
export class PageStore implements PageSupply {
  /** Grows whenever any page comes, goes or changes. */
  version = 0;
  readonly #tree: FileTree;
  readonly #onProgress: OnProgress;
  readonly #slots = new Map<string, Slot>();
  /** When each file that could not be read is next tried. */
  readonly #retries = new Map<string, number>();
  #state: BrainState;
  #pages: readonly Page[] = [];
  /** A new round begins whenever any file may have changed. */
  #round = 0;
  /** The size of the pages that the cache lacks, or holds though they are gone. */
  #unsavedBytes = 0;

  constructor(tree: FileTree, onProgress: OnProgress) {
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
      for (const [path, { page }] of this.#slots) {
        if (listing.fileAt(path)) continue;
        this.#slots.delete(path);
        this.#unsavedBytes += page?.size ?? 0;
      }
    }
    const suspects = touched === "everything" ? [] : touched;
    for (const [path, time] of this.#retries) {
      if (time > performance.now()) continue;
      this.#retries.delete(path);
      const slot = this.#slots.get(path);
      if (slot) slot.signature = undefined;
      suspects.push(path);
    }
    for (const slot of suspects.flatMap((path) => this.#slots.get(path) ?? [])) slot.checkedIn = NEVER;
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
        const slot = this.#slotOf(file);
        if (slot.page || slot.loading) continue;
        const { area, linkTarget } = file;
        const page = new Page({ path: file.path, area, linkTarget, modifiedAt, createdAt }, packed);
        if (page.dialect !== dialectOf(file)) continue;
        slot.page = page;
        slot.signature = signature;
      }
      await nextTurn();
    }
  });

  /** Brings up to date the pages that someone has already seen. */
  async refresh(): Promise<void> {
    await this.load(
      this.sync().listing.files.filter(({ path }) => this.#slots.get(path)?.page),
      () => undefined,
    );
  }

  known({ path }: PageFile): Page | undefined {
    const slot = this.#slots.get(path);
    return slot?.checkedIn === this.#round && !slot.loading ? slot.page : undefined;
  }

  read(file: PageFile): Page {
    const slot = this.#slotOf(file);
    const page = this.#unchanged(slot, file);
    if (page) return page;
    slot.checkedIn = this.#round;
    slot.loading = undefined;
    return this.#keep(slot, file, performance.now(), readPageFile(requestFor(file, slot)));
  }

  async load(files: readonly PageFile[], take: (page: Page) => void): Promise<void> {
    const unread: PageFile[] = [];
    let sliceEnd = performance.now() + SLICE_MILLISECONDS;
    for (const [index, file] of files.entries()) {
      const page = this.#unchanged(this.#slotOf(file), file);
      if (page) take(page);
      else unread.push(file);
      if (index % 256 > 0 || performance.now() < sliceEnd) continue;
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MILLISECONDS;
    }
    const queue = unread.entries();
    const unreported: Page[] = [];
    const readQueue = async (): Promise<void> => {
      for (const [index, file] of queue) {
        const page = await this.#loadOne(file);
        take(page);
        unreported.push(page);
        if (performance.now() < sliceEnd) continue;
        this.#onProgress(index / unread.length, unreported.splice(0));
        sliceEnd = performance.now() + SLICE_MILLISECONDS;
        await nextTurn();
      }
    };
    await Promise.all(Array.from({ length: READS_AT_ONCE }, readQueue));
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
      const { page, signature } = this.#slots.get(path) ?? {};
      if (page && !page.unreadable) signatures.set(page, signature);
    }
    await writePageCache(this.#tree.root, signatures);
  }

  /** The page, if its file need not be read. */
  #unchanged(slot: Slot, file: PageFile): Page | undefined {
    if (!slot.page || slot.loading || !isAt(slot.page, file)) return undefined;
    if (slot.checkedIn === this.#round) return slot.page;
    if (!slot.signature || !hasSignature(file.diskPath, slot.signature)) return undefined;
    slot.checkedIn = this.#round;
    return slot.page;
  }

  async #loadOne(file: PageFile): Promise<Page> {
    const slot = this.#slotOf(file);
    while (slot.loading) await slot.loading;
    const page = this.#unchanged(slot, file);
    if (page) return page;
    slot.checkedIn = this.#round;
    const start = performance.now();
    const loading: Promise<Page> = loadPageFile(requestFor(file, slot)).then((reading) => {
      // A synchronous read has finished meanwhile, and its page is the newer one.
      if (slot.loading !== loading) return slot.page as Page;
      slot.loading = undefined;
      return this.#keep(slot, file, start, reading);
    });
    slot.loading = loading;
    return loading;
  }

  #keep(slot: Slot, file: PageFile, start: number, reading: Reading): Page {
    const known = slot.page && isAt(slot.page, file) ? slot.page : undefined;
    const hasNewSignature = !isEqual(slot.signature, reading.signature);
    slot.signature = reading.signature;
    if (reading.kind === "failed" || reading.kind === "gone") {
      const took = performance.now() - start;
      this.#retries.set(file.path, took < QUICK_FAILURE_MILLISECONDS ? start : start + 10 * took);
    }
    // The caller's state still lists the file, so it gets the last known content.
    if (reading.kind === "gone" && known) return known;
    const { path, area, linkTarget } = file;
    const source = { path, area, linkTarget, modifiedAt: reading.modifiedAt, createdAt: reading.createdAt };
    const page =
      reading.kind === "read"
        ? new Page(source, reading.packed ?? (slot.page as Page).packed)
        : unreadablePage(source, reading.reason);
    const isSame = known !== undefined && isSameContent(known, page);
    if (hasNewSignature || !isSame) this.#unsavedBytes += page.size;
    if (isSame) return known;
    this.version++;
    slot.page = page;
    return page;
  }

  /** An older state may ask for a file that is no longer served. What that holds is not kept. */
  #slotOf(file: PageFile): Slot {
    const isServed = isSameFile(this.#tree.listing.fileAt(file.path), file);
    let slot = isServed ? this.#slots.get(file.path) : undefined;
    if (!slot) {
      slot = { page: undefined, signature: undefined, checkedIn: NEVER, loading: undefined };
      if (isServed) this.#slots.set(file.path, slot);
    }
    return slot;
  }
}

function requestFor(file: PageFile, { page }: Slot): ReadRequest {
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
