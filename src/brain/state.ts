import type { Listing } from "./folder/listing.js";
import type { PageFile } from "./folder/scan.js";
import { makePage, type Page } from "./page.js";

/** By path, a file's unsaved text, or nothing for a file that is removed. */
export type Overlay = ReadonlyMap<string, string | undefined>;

/** Where a state gets its pages. */
export interface PageSupply {
  /** The page, if it is at hand and known to be current. */
  known(file: PageFile): Page | undefined;
  read(file: PageFile): Page;
  /** Reads without holding up other calls, and hands over each page as it comes. */
  load(files: readonly PageFile[], take: (page: Page) => void): Promise<void>;
  /** An equal list from an earlier state, if there is one, so that the indexes built for it stay in use. */
  share(pages: readonly Page[]): readonly Page[];
}

/**
 * The whole brain at one moment. Its listing is fixed. A page that was not at hand then is read
 * when first wanted, and from there on is fixed too.
 */
export class BrainState {
  readonly listing: Listing;
  /** The paths that an overlay removes, whose files are still on disk. */
  readonly removed: ReadonlySet<string>;
  readonly #supply: PageSupply;
  /** By position in the listing. */
  readonly #held: (Page | undefined)[];
  #pages: Promise<readonly Page[]> | undefined;

  constructor(
    listing: Listing,
    supply: PageSupply,
    held: (Page | undefined)[] = listing.files.map((file) => supply.known(file)),
    removed: ReadonlySet<string> = new Set(),
  ) {
    this.listing = listing;
    this.removed = removed;
    this.#supply = supply;
    this.#held = held;
  }

  /** The next state, if no file came or went and only these may have changed. */
  after(touched: readonly string[]): BrainState {
    const held = [...this.#held];
    for (const path of touched) if (this.held(path)) held[this.listing.positionOf(path)] = undefined;
    return new BrainState(this.listing, this.#supply, held, this.removed);
  }

  /** The page at a path, if it has been read. */
  held(path: string): Page | undefined {
    return this.#held[this.listing.positionOf(path)];
  }

  /** What a file of the listing holds. */
  read(file: PageFile): Page {
    const position = this.listing.positionOf(file.path);
    this.#held[position] ??= this.#supply.read(file);
    return this.#held[position];
  }

  /** The same for many, without holding up other calls. */
  async load(files: readonly PageFile[]): Promise<Page[]> {
    const heldFor = (file: PageFile, index: number): Page | undefined =>
      this.listing.files[index] === file ? this.#held[index] : this.held(file.path);
    const missing = files.filter((file, index) => !heldFor(file, index));
    await this.#supply.load(missing, (page) => {
      this.#held[this.listing.positionOf(page.path)] ??= page;
    });
    return files.map(heldFor) as Page[];
  }

  /** In code-point order of path. */
  pages(): Promise<readonly Page[]> {
    this.#pages ??= this.load(this.listing.pages).then((pages) => this.#supply.share(pages));
    return this.#pages;
  }

  /** This state with other text. `fileFor` gives the file that a new path would be, if it would be served. */
  overlay(changes: Overlay, fileFor: (path: string) => PageFile | undefined): BrainState {
    const files = new Map<string, PageFile | undefined>();
    const unsaved = new Map<string, Page>();
    // A symbolic link shows what becomes of its target.
    const links = this.listing.files.flatMap(({ path, linkTarget }) =>
      linkTarget !== undefined && changes.has(linkTarget) ? [[path, changes.get(linkTarget)] as const] : [],
    );
    for (const [path, text] of new Map([...links, ...changes])) {
      const saved = this.listing.fileAt(path);
      const file = text === undefined ? undefined : (saved ?? fileFor(path));
      files.set(path, file);
      if (!file || text === undefined) continue;
      const modifiedAt = Date.now();
      const createdAt = this.held(file.path)?.createdAt ?? modifiedAt;
      unsaved.set(path, makePage({ ...file, modifiedAt, createdAt }, Buffer.from(text)));
    }
    const listing = this.listing.with(files);
    const removed = [...this.removed, ...files.keys()].filter(
      (path) => changes.get(path) === undefined && !listing.fileAt(path),
    );
    const supply: PageSupply = {
      known: (file) => unsaved.get(file.path) ?? this.held(file.path),
      read: (file) => this.read(file),
      load: async (wanted, take) => (await this.load(wanted)).forEach(take),
      share: (pages) => pages,
    };
    return new BrainState(listing, supply, undefined, new Set(removed));
  }
}
