import { lstatSync, realpathSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { RequestError, unlessSystemError, type Warn } from "../../platform/errors.js";
import { childPath, folderOf, isPageName, isSkippedFolder } from "../../platform/paths.js";
import { Reloading, statOf } from "../../platform/reloading.js";
import { Layout } from "../layout.js";
import { loadSettings, type Settings, settingsSources } from "../settings.js";
import { Folder, type FolderAddress, isOtherName, isServedName } from "./folder.js";
import { type IgnoreRules, readRuleTexts } from "./ignore-rules.js";
import { Listing } from "./listing.js";
import { OtherListing } from "./other-listing.js";
import { OuterRules } from "./outer-rules.js";
import { filesIn, type PageFile, scanFolders } from "./scan.js";
import { FolderWatcher } from "./watcher.js";

interface FileTreeOptions {
  readonly poll: boolean;
  readonly hasSignIn: boolean;
  readonly warn: Warn;
  readonly onEvent: () => void;
}

/** Which files are served right now. */
export class FileTree {
  /** The real path of the brain's folder. It changes when a symbolic link that leads there is repointed. */
  root: string;
  listing: Listing;
  /** The same object until a file that is no page comes or goes, or the folders are listed anew. */
  others = new OtherListing([]);
  /** Grows whenever any file, of any kind, may have changed. */
  version = 0;
  readonly #given: string;
  readonly #settings: Reloading<Settings>;
  readonly #warn: Warn;
  #outerRules: OuterRules;
  #watcher: FolderWatcher | undefined;
  #rootIdentity = "";
  #folders = new Map<string, Folder>();
  #foldersToCheck: readonly Folder[] = [];
  #hasLinks = false;
  #hasHadContent = false;
  #isGone = false;
  #files: { listing: Listing; byPath: ReadonlyMap<string, PageFile> } | undefined;

  constructor(folder: string, root: string, { poll, hasSignIn, warn, onEvent }: FileTreeOptions) {
    this.#given = resolve(folder);
    this.root = root;
    this.#warn = warn;
    this.#settings = new Reloading(
      settingsSources(this.#given),
      () => loadSettings(this.root, hasSignIn),
      warn,
    );
    this.#outerRules = new OuterRules(root, this.#warn);
    this.listing = new Listing(new Layout(this.#settings.current()), []);
    // Only Linux has an event queued by the time the write that caused it returns.
    this.#watcher = poll || process.platform !== "linux" ? undefined : new FolderWatcher(onEvent);
    this.#rootIdentity = identityOf(root) ?? "";
    this.#scan(this.layout, this.#outerRules.current());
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

  get otherPaths(): readonly string[] {
    return this.others.paths;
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
    const inherited = this.#outerRules.current();
    const changes = this.#watcher?.takeChanges() ?? "everything";
    const isSameTree =
      isSameRoot &&
      layout === this.layout &&
      inherited === this.#folders.get("")?.address.inherited &&
      !this.#foldersToCheck.some((folder) => folder.hasChangedSilently());
    if (changes === "everything" || changes.size > 0 || !isSameTree) this.version++;
    const touched = changes !== "everything" && isSameTree ? this.#apply(changes) : undefined;
    if (touched) return touched;
    this.#scan(layout, inherited);
    if (this.#hasHadContent && !this.#hasContent) throw this.#gone("content root");
    this.#hasHadContent = this.#hasContent;
    this.#isGone = false;
    return "everything";
  }

  /** Makes the next update look at every file, for a change that sent no event. */
  rescan(): void {
    this.#watcher?.distrust();
  }

  /** The page or base that a new file at `path` would be, if any. */
  fileFor(path: string): PageFile | undefined {
    if (!isServedName(path) || folderOf(path).split("/").some(isSkippedFolder)) return undefined;
    let parent = folderOf(path);
    while (parent !== "" && !this.#folders.has(parent)) parent = folderOf(parent);
    return this.#folders.get(parent)?.fileNamed(parent === "" ? path : path.slice(parent.length + 1));
  }

  /** Whether git, Logseq or the `ignore` setting leaves out a file. It may lie outside the content roots. */
  isIgnored(path: string): boolean {
    return this.layout.isIgnored(path) || this.rulesAt(path).ignores(path);
  }

  /** The rules that decide on a path. Those of folders that are not listed are read from disk. */
  rulesAt(path: string): IgnoreRules {
    const folder = folderOf(path);
    const listed = this.#folders.get(folder);
    if (listed) return listed.rules;
    const above = this.rulesAt(folder);
    if (above.ignores(`${folder}/`)) return above;
    const [composed, decomposed] = [join(this.root, folder), join(this.root, folder.normalize("NFD"))];
    return above.inside(folder, readRuleTexts(statOf(composed) ? composed : decomposed));
  }

  /** Every file in the brain's folder that is not ignored, also outside the content roots. It walks the disk. */
  wholeFolder(): PageFile[] {
    const layout = new Layout({ ...this.layout.settings, areas: [{ path: "", role: "content" }] });
    const top = { path: "", diskPath: this.root, layout, inherited: this.#outerRules.current() };
    const folders = [...scanFolders(top, (address) => new Folder(address)).values()];
    return [...filesIn(this.root, folders), ...new OtherListing(folders).files];
  }

  /** The pages that a `wiki/` hides by being there. A lone README is expected, and counts as none. */
  pagesOutsideWiki(): string[] {
    if (this.layout.settings.wikiDefault !== "applies") return [];
    const paths = this.wholeFolder()
      .map(({ path }) => path)
      .filter((path) => isPageName(path) && !this.layout.areaOf(path));
    return paths.every((path) => /^readme\.md$/i.test(path)) ? [] : paths.sort();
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
    if (root !== this.root) this.#outerRules = new OuterRules(root, this.#warn);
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

  #scan(layout: Layout, inherited: IgnoreRules): void {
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
    if (hasChanged || this.#hasLinks) {
      const folders = [...this.#folders.values()];
      this.#hasLinks = folders.some(({ links }) => links.length > 0);
      this.#foldersToCheck = folders.filter(({ needsChecking }) => needsChecking);
      this.listing = this.listing.replacedBy(layout, filesIn(this.root, folders));
      if (hasChanged) this.others = new OtherListing(folders);
    }
    if (this.#watcher?.failure) {
      this.#warn(`The brain's folders cannot be watched (${this.#watcher.failure}), so they are polled.`);
      this.close();
    }
  }

  /** Applies changes to plain files. Returns nothing for any other change, which needs a new scan. */
  #apply(changes: ReadonlyMap<string, ReadonlySet<string>>): string[] | undefined {
    const touched = new Map<string, PageFile | undefined>();
    let haveOthersChanged = false;
    for (const [path, names] of changes) {
      const folder = this.#folders.get(path);
      if (!folder) return undefined;
      const { otherNames } = folder;
      for (const name of names) if (!this.#applyToFile(folder, name, touched)) return undefined;
      haveOthersChanged ||= folder.otherNames !== otherNames;
    }
    if (haveOthersChanged) this.others = new OtherListing([...this.#folders.values()]);
    this.listing = this.listing.with(touched);
    return [...touched.keys()];
  }

  #applyToFile(folder: Folder, name: string, touched: Map<string, PageFile | undefined>): boolean {
    const { path, diskPath } = folder.address;
    const stats = unlessSystemError(() => lstatSync(diskPath + sep + name, { throwIfNoEntry: false }));
    const inner = childPath(path, name.normalize("NFC"));
    const isFolder =
      (stats?.isSymbolicLink() ? statOf(diskPath + sep + name) : stats)?.isDirectory() ||
      this.#folders.has(inner) ||
      folder.linkedFolders.includes(inner);
    // An event about a watched folder itself comes under that folder's own name.
    const isRoot = path === "" && name === basename(this.root);
    if ((isFolder && !isSkippedFolder(name)) || isRoot || name === ".gitignore") return false;

    if (isOtherName(name) && folder.otherNames.includes(name) !== Boolean(stats?.isFile())) {
      const rest = folder.otherNames.filter((other) => other !== name);
      folder.otherNames = stats?.isFile() ? [...rest, name] : rest;
    }
    const file = isServedName(name) && folder.fileNamed(name);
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
