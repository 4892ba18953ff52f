import { lstatSync, realpathSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import { RequestError, unlessSystemError, type Warn } from "../../platform/errors.js";
import { childPath, folderOf, isSkippedFolder } from "../../platform/paths.js";
import { Reloading, statOf } from "../../platform/reloading.js";
import { Layout } from "../layout.js";
import { loadSettings, type Settings, settingsSources } from "../settings.js";
import { Folder, type FolderAddress, isOtherName } from "./folder.js";
import { followExcludes, type IsIgnored } from "./git-ignores.js";
import { Listing } from "./listing.js";
import { filesIn, type PageFile, scanFolders } from "./scan.js";
import { FolderWatcher } from "./watcher.js";

export interface FileTreeOptions {
  readonly poll: boolean;
  readonly warn: Warn;
  readonly onEvent: () => void;
}

/** Which files are served right now. */
export class FileTree {
  /** The real path of the brain's folder. It changes when a symbolic link that leads there is repointed. */
  root: string;
  listing: Listing;
  /** Grows whenever any file, of any kind, may have changed. */
  version = 0;
  readonly #given: string;
  readonly #settings: Reloading<Settings>;
  readonly #warn: Warn;
  #excludes: () => IsIgnored;
  #watcher: FolderWatcher | undefined;
  #rootIdentity = "";
  #folders = new Map<string, Folder>();
  #hasLinks = false;
  #hasHadContent = false;
  #isGone = false;
  #files: { listing: Listing; byPath: ReadonlyMap<string, PageFile> } | undefined;
  #otherPaths: readonly string[] | undefined;

  constructor(folder: string, root: string, { poll, warn, onEvent }: FileTreeOptions) {
    this.#given = resolve(folder);
    this.root = root;
    this.#warn = warn;
    this.#settings = new Reloading(settingsSources(this.#given), () => loadSettings(this.root), warn);
    this.#excludes = followExcludes(root);
    this.listing = new Listing(new Layout(this.#settings.current()), []);
    // Only Linux has an event queued by the time the write that caused it returns.
    this.#watcher = poll || process.platform !== "linux" ? undefined : new FolderWatcher(onEvent);
    this.#rootIdentity = identityOf(root) ?? "";
    this.#scan(this.layout, this.#excludes());
    this.#hasHadContent = this.#hasContent;
  }

  get layout(): Layout {
    return this.listing.layout;
  }

  /** The pages' files, by path. */
  get files(): ReadonlyMap<string, PageFile> {
    const { listing } = this;
    if (this.#files?.listing !== listing)
      this.#files = { listing, byPath: new Map(listing.pages.map((file) => [file.path, file])) };
    return this.#files.byPath;
  }

  /** The files that lie among the pages and are not served. The list is the same object until one comes or goes. */
  get otherPaths(): readonly string[] {
    this.#otherPaths ??= [...this.#folders.values()].flatMap((folder) => folder.otherPaths());
    return this.#otherPaths;
  }

  /** Whether a change can pass without an event, as the repointing of a link does. */
  get needsPolling(): boolean {
    return this.#watcher === undefined || this.root !== this.#given || this.#isGone;
  }

  /** Catches up with the disk, and returns the files that were touched if it knows which. */
  update(): string[] | "everything" {
    const isSameRoot = this.#followRoot();
    const settings = this.#settings.current();
    const layout = settings === this.layout.settings ? this.layout : new Layout(settings);
    const isExcluded = this.#excludes();
    const changes = this.#watcher?.takeChanges() ?? "everything";
    const isSameTree =
      isSameRoot && layout === this.layout && isExcluded === this.#folders.get("")?.address.inherited;
    if (changes === "everything" || changes.size > 0 || !isSameTree) this.version++;
    const touched = changes !== "everything" && isSameTree ? this.#apply(changes) : undefined;
    if (touched) return touched;
    this.#scan(layout, isExcluded);
    if (this.#hasHadContent && !this.#hasContent) throw this.#gone("content root");
    this.#hasHadContent = this.#hasContent;
    this.#isGone = false;
    return "everything";
  }

  /** The page that a new file at `path` would be, if any. */
  fileFor(path: string): PageFile | undefined {
    if (folderOf(path).split("/").some(isSkippedFolder)) return undefined;
    let parent = folderOf(path);
    while (parent !== "" && !this.#folders.has(parent)) parent = folderOf(parent);
    return this.#folders.get(parent)?.fileNamed(parent === "" ? path : path.slice(parent.length + 1));
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  get #hasContent(): boolean {
    return this.layout.settings.areas.some(({ path, role }) => role !== "hidden" && this.#folders.has(path));
  }

  /** Returns whether the root is still the folder that was listed. */
  #followRoot(): boolean {
    const root = unlessSystemError(() => realpathSync.native(this.#given));
    const identity = root && identityOf(root);
    if (!identity) throw this.#gone("folder");
    const isSame = root === this.root && identity === this.#rootIdentity && !this.#isGone;
    if (root !== this.root) this.#excludes = followExcludes(root);
    this.root = root;
    this.#rootIdentity = identity;
    return isSame;
  }

  /** The caller may be anyone, so only the operator is told the path. */
  #gone(what: "folder" | "content root"): RequestError {
    if (!this.#isGone) this.#warn(`The ${what} of the brain at ${this.#given} is gone.`);
    this.#isGone = true;
    return new RequestError(
      `The brain's ${what} is gone: it was moved or removed, or its drive is not connected. No page can be read until it is back.`,
    );
  }

  #scan(layout: Layout, inherited: IsIgnored): void {
    const top = { path: "", diskPath: this.root, layout, inherited };
    let hasChanged = false;
    const list = (address: FolderAddress): Folder => {
      // Events are applied to the listing alone, so a watched folder is always listed anew.
      const known = this.#watcher ? undefined : this.#folders.get(address.path);
      if (known?.isCurrent(address)) return known;
      hasChanged = true;
      this.#watcher?.watch(address);
      return new Folder(address);
    };
    this.#folders = this.#watcher?.during(() => scanFolders(top, list)) ?? scanFolders(top, list);
    if (hasChanged) this.#otherPaths = undefined;
    if (hasChanged || this.#hasLinks) {
      const folders = [...this.#folders.values()];
      this.#hasLinks = folders.some(({ links }) => links.length > 0);
      this.listing = this.listing.replacedBy(layout, filesIn(this.root, folders));
    }
    if (this.#watcher?.failure) {
      this.#warn(`The brain's folders cannot be watched (${this.#watcher.failure}), so they are polled.`);
      this.close();
    }
  }

  /** Applies changes to plain files. Anything else gives nothing, and calls for a new scan. */
  #apply(changes: ReadonlyMap<string, ReadonlySet<string>>): string[] | undefined {
    const touched = new Map<string, PageFile | undefined>();
    for (const [path, names] of changes) {
      const folder = this.#folders.get(path);
      for (const name of names) {
        if (!folder || !this.#applyToFile(folder, name, touched)) return undefined;
      }
    }
    this.listing = this.listing.with(touched);
    return [...touched.keys()];
  }

  #applyToFile(folder: Folder, name: string, touched: Map<string, PageFile | undefined>): boolean {
    const { path, diskPath } = folder.address;
    const stats = unlessSystemError(() => lstatSync(diskPath + sep + name, { throwIfNoEntry: false }));
    const isFolder = stats?.isDirectory() || this.#folders.has(childPath(path, name.normalize("NFC")));
    // An event about a watched folder itself comes under that folder's own name.
    const isRoot = path === "" && name === basename(this.root);
    if ((isFolder && !isSkippedFolder(name)) || isRoot || name === ".gitignore") return false;

    if (isOtherName(name) && folder.otherNames.has(name) !== Boolean(stats?.isFile())) {
      if (!folder.otherNames.delete(name)) folder.otherNames.add(name);
      this.#otherPaths = undefined;
    }
    const file = folder.fileNamed(name);
    if (!file) return true;
    const listed = touched.get(file.path) ?? this.listing.fileAt(file.path);
    const isOtherSpelling = (listed?.diskPath ?? file.diskPath) !== file.diskPath;
    if (this.#hasLinks || isOtherSpelling || stats?.isSymbolicLink()) return false;
    touched.set(file.path, stats?.isFile() ? file : undefined);
    return true;
  }
}

function identityOf(folder: string): string | undefined {
  const stats = statOf(folder);
  return stats?.isDirectory() ? `${stats.dev}:${stats.ino}` : undefined;
}
