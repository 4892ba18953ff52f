import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { sep } from "node:path";
import { attempt } from "es-toolkit";
import { errorCode, unlessSystemError } from "../../platform/errors.js";
import { childPath, isBaseName, isPageName, isSkippedFolder } from "../../platform/paths.js";
import { Reloading, signatureOf, statOf } from "../../platform/reloading.js";
import type { Layout } from "../layout.js";
import { type IgnoreRules, type RuleTexts, readRuleTexts, ruleFilesOf } from "./ignore-rules.js";
import type { PageFile } from "./scan.js";

export interface FolderAddress {
  readonly path: string;
  readonly diskPath: string;
  readonly layout: Layout;
  /** What the folders above leave out. */
  readonly inherited: IgnoreRules;
}

/** What one folder held when it was listed. */
export class Folder {
  readonly address: FolderAddress;
  readonly rules: IgnoreRules;
  /** Pages and bases. */
  readonly files: PageFile[] = [];
  /** Symbolic links that are named as a page or a base is. */
  readonly links: PageFile[] = [];
  readonly subfolders: FolderAddress[] = [];
  readonly linkedFolders: string[] = [];
  /** The names of the other files, ignored ones too. Earlier listings hold the list, so it is replaced, never edited. */
  otherNames: readonly string[];
  readonly isUnreadable: boolean;
  /** Whether it can change with no event from the folder itself, as its Logseq configuration can. */
  readonly needsChecking: boolean;
  readonly #ruleFiles: { readonly texts: RuleTexts; readonly now: Reloading<RuleTexts> } | undefined;
  readonly #entries: string | undefined;
  #signature: string | undefined;

  constructor(address: FolderAddress) {
    const { path, diskPath, inherited } = address;
    this.address = address;
    this.#signature = folderSignature(diskPath);
    const entries = readEntries(diskPath);
    this.#entries = entries && describe(entries);
    const has = (name: string): boolean => entries?.some((entry) => entry.name === name) ?? false;
    if (has(".gitignore") || has("logseq")) {
      const now = new Reloading(ruleFilesOf(diskPath), () => readRuleTexts(diskPath));
      this.#ruleFiles = { texts: now.current(), now };
    }
    const texts = this.#ruleFiles?.texts;
    this.rules = texts ? inherited.inside(path, texts) : inherited;
    this.isUnreadable = !entries || Object.values(texts ?? {}).includes(null);
    this.needsChecking = this.isUnreadable || has("logseq");
    const otherNames: string[] = [];
    for (const entry of entries ?? []) this.#add(entry, otherNames);
    this.otherNames = otherNames;
  }

  /** Whether listing this address now would give the same. That mostly costs one `stat`. */
  isCurrent({ diskPath, layout, inherited }: FolderAddress): boolean {
    const { address } = this;
    if (diskPath !== address.diskPath || layout !== address.layout || inherited !== address.inherited)
      return false;
    if (this.hasChangedSilently()) return false;
    const signature = folderSignature(diskPath);
    if (signature !== undefined && signature === this.#signature) return true;
    this.#signature = signature;
    const entries = readEntries(diskPath);
    return (entries && describe(entries)) === this.#entries;
  }

  /** Whether its rule files have changed, or it can be read again. Neither shows in the folder's times. */
  hasChangedSilently(): boolean {
    if (this.#entries === undefined) return readEntries(this.address.diskPath) !== undefined;
    return this.#ruleFiles?.now.current() !== this.#ruleFiles?.texts;
  }

  /** The file of this name, unless it is left out. `name` may lead through folders yet to be made. */
  fileNamed(name: string): PageFile | undefined {
    // `._a.md` is what macOS leaves beside `a.md` on other file systems.
    if (name.startsWith("._")) return undefined;
    const path = this.#pathOf(name);
    const area = this.address.layout.areaOf(path);
    if (!area || (isBaseName(name) && area.role !== "content") || this.rules.ignores(path)) return undefined;
    return { path, area, diskPath: this.address.diskPath + sep + name };
  }

  #add(entry: Dirent, otherNames: string[]): void {
    const { name } = entry;
    const { layout } = this.address;
    const diskPath = this.address.diskPath + sep + name;
    // Windows lists OneDrive's files and folders as links, and only `lstat` knows better.
    const kind = entry.isSymbolicLink() ? unlessSystemError(() => lstatSync(diskPath)) : entry;
    const isLink = kind?.isSymbolicLink();
    if (isLink ? statOf(diskPath)?.isDirectory() : kind?.isDirectory()) {
      const path = this.#pathOf(name);
      if (isSkippedFolder(name) || !layout.mayHoldPages(path) || this.rules.ignores(`${path}/`)) return;
      if (isLink) this.linkedFolders.push(path);
      else this.subfolders.push({ path, diskPath, layout, inherited: this.rules });
    } else if (isServedName(name)) {
      const file = this.fileNamed(name);
      if (file && kind?.isFile()) this.files.push(file);
      else if (file && isLink) this.links.push(file);
    } else if (kind?.isFile() && isOtherName(name)) otherNames.push(name);
  }

  #pathOf(name: string): string {
    return childPath(this.address.path, name.normalize("NFC"));
  }
}

export function isOtherName(name: string): boolean {
  return !isServedName(name) && !name.startsWith(".") && name !== "pagetools.json";
}

export function isServedName(name: string): boolean {
  return isPageName(name) || isBaseName(name);
}

/** Nothing, if the folder is there and cannot be read. */
function readEntries(diskPath: string): Dirent[] | undefined {
  const [error, entries] = attempt(() => readdirSync(diskPath, { withFileTypes: true }));
  return entries ?? (["ENOENT", "ENOTDIR"].includes(errorCode(error) ?? "") ? [] : undefined);
}

function describe(entries: readonly Dirent[]): string {
  return entries
    .map((entry) => (entry.isFile() ? entry.name : `${entry.name}\0${entry.isDirectory()}`))
    .join("/");
}

/**
 * FAT and some cloud drives leave a folder's times alone when its files come and go. So the times are trusted only
 * where they have moved since the folder was made, and have fractions of a millisecond, which those systems lack.
 */
function folderSignature(diskPath: string): string | undefined {
  const stats = statOf(diskPath);
  const keepsTimes =
    stats && stats.birthtimeMs > 0 && stats.ctimeMs > stats.birthtimeMs && !Number.isInteger(stats.ctimeMs);
  return keepsTimes ? signatureOf(stats) : undefined;
}
