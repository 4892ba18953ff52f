import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { sep } from "node:path";
import { unlessSystemError } from "../../platform/errors.js";
import { baseName, childPath, isBaseName, isPageName, isSkippedFolder } from "../../platform/paths.js";
import { signatureOf, statOf } from "../../platform/reloading.js";
import type { Layout } from "../layout.js";
import { type IsIgnored, withGitignore } from "./git-ignores.js";
import type { PageFile } from "./scan.js";

export interface FolderAddress {
  readonly path: string;
  readonly diskPath: string;
  readonly layout: Layout;
  /** What the folders above leave out. */
  readonly inherited: IsIgnored;
}

/** Where Logseq keeps old copies of pages. */
const LOGSEQ_COPIES = /^\/(bak|version-files)\//;

/** What one folder held when it was listed. */
export class Folder {
  readonly address: FolderAddress;
  readonly files: PageFile[] = [];
  readonly links: PageFile[] = [];
  readonly subfolders: FolderAddress[] = [];
  /** The names of the files that are neither pages nor bases. */
  readonly otherNames = new Set<string>();
  readonly #isIgnored: IsIgnored;
  readonly #gitignore: { readonly file: string; readonly signature: string | undefined } | undefined;
  readonly #entries: string;
  #signature: string | undefined;

  constructor(address: FolderAddress) {
    const { path, diskPath, inherited } = address;
    this.address = address;
    this.#signature = folderSignature(diskPath);
    const entries = this.#readEntries();
    this.#entries = describe(entries);
    if (entries.some((entry) => entry.name === ".gitignore" && entry.isFile())) {
      const file = `${diskPath}${sep}.gitignore`;
      this.#gitignore = { file, signature: signatureOf(statOf(file)) };
    }
    const byGit = this.#gitignore ? withGitignore(path, this.#gitignore.file, inherited) : inherited;
    const isLogseq = baseName(path) === "logseq" && entries.some(({ name }) => name === "config.edn");
    this.#isIgnored = isLogseq
      ? (inner) => LOGSEQ_COPIES.test(inner.slice(path.length)) || byGit(inner)
      : byGit;
    for (const entry of entries) this.#add(entry);
  }

  /** Whether listing this address now would give the same. That mostly costs one `stat`. */
  isCurrent({ diskPath, layout, inherited }: FolderAddress): boolean {
    const { address } = this;
    if (diskPath !== address.diskPath || layout !== address.layout || inherited !== address.inherited)
      return false;
    const gitignore = this.#gitignore;
    if (gitignore && (!gitignore.signature || gitignore.signature !== signatureOf(statOf(gitignore.file))))
      return false;
    const signature = folderSignature(diskPath);
    if (signature !== undefined && signature === this.#signature) return true;
    this.#signature = signature;
    return describe(this.#readEntries()) === this.#entries;
  }

  /** The page or base that a file of this name would be. `name` may lead through folders yet to be made. */
  fileNamed(name: string): PageFile | undefined {
    // `._a.md` is what macOS leaves beside `a.md` on other file systems.
    if (!isServedName(name) || name.startsWith("._")) return undefined;
    const path = this.#pathOf(name);
    const area = this.address.layout.areaOf(path);
    if (!area || (isBaseName(name) && area.role !== "content") || this.#isIgnored(path)) return undefined;
    return { path, area, diskPath: this.address.diskPath + sep + name };
  }

  /** The other files that the rules for pages would let through. */
  otherPaths(): string[] {
    return [...this.otherNames]
      .map((name) => this.#pathOf(name))
      .filter((path) => this.address.layout.areaOf(path) && !this.#isIgnored(path));
  }

  #add(entry: Dirent): void {
    const { name } = entry;
    const { layout, diskPath } = this.address;
    // Windows lists OneDrive's files and folders as links, and only `lstat` knows better.
    const kind = entry.isSymbolicLink() ? unlessSystemError(() => lstatSync(diskPath + sep + name)) : entry;
    if (kind?.isDirectory()) {
      const path = this.#pathOf(name);
      if (isSkippedFolder(name) || !layout.mayHoldPages(path) || this.#isIgnored(`${path}/`)) return;
      this.subfolders.push({ path, diskPath: diskPath + sep + name, layout, inherited: this.#isIgnored });
      return;
    }
    const file = this.fileNamed(name);
    if (file && kind?.isFile()) this.files.push(file);
    else if (file && kind?.isSymbolicLink()) this.links.push(file);
    else if (kind?.isFile() && isOtherName(name)) this.otherNames.add(name);
  }

  #pathOf(name: string): string {
    return childPath(this.address.path, name.normalize("NFC"));
  }

  #readEntries(): Dirent[] {
    const entries = unlessSystemError(() => readdirSync(this.address.diskPath, { withFileTypes: true }));
    if (!entries) this.#signature = undefined;
    return entries ?? [];
  }
}

export function isOtherName(name: string): boolean {
  return !isServedName(name) && !name.startsWith(".") && name !== "pagetools.json";
}

function isServedName(name: string): boolean {
  return isPageName(name) || isBaseName(name);
}

function describe(entries: readonly Dirent[]): string {
  return entries
    .map((entry) => (entry.isFile() ? entry.name : `${entry.name}\0${entry.isDirectory()}`))
    .join("/");
}

/**
 * FAT and some cloud drives leave a folder's times alone when its files come and go. So they count
 * only where they are seen to have moved since its birth, on a clock that is finer than those systems have.
 */
function folderSignature(diskPath: string): string | undefined {
  const stats = statOf(diskPath);
  const keepsTimes =
    stats && stats.birthtimeMs > 0 && stats.ctimeMs > stats.birthtimeMs && !Number.isInteger(stats.ctimeMs);
  return keepsTimes ? signatureOf(stats) : undefined;
}
