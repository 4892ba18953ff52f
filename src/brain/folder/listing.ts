import { folderOf, foldersAbove, isBaseName, isSkillPath } from "../../platform/paths.js";
import { compareCodePoints } from "../../platform/text.js";
import type { Layout } from "../layout.js";
import { isSameFile, type PageFile } from "./scan.js";

/** The files that are served at one moment. Every list is in code-point order of path. */
export class Listing {
  readonly layout: Layout;
  /** Pages and bases. */
  readonly files: readonly PageFile[];
  readonly pages: readonly PageFile[];
  readonly bases: readonly PageFile[];
  readonly inToolFolders: readonly PageFile[];
  readonly #skillFolders: ReadonlySet<string>;
  readonly #positions = new Map<string, number>();

  constructor(layout: Layout, files: readonly PageFile[]) {
    this.layout = layout;
    this.files = files.toSorted((a, b) => compareCodePoints(a.path, b.path));
    this.pages = this.files.filter(({ path }) => !isBaseName(path));
    this.bases = this.files.filter(({ path }) => isBaseName(path));
    this.#skillFolders = new Set(
      this.pages.filter(({ path, area }) => isSkillPath(path, area.path)).map(({ path }) => folderOf(path)),
    );
    this.inToolFolders = this.pages.filter(({ path }) => this.isToolPath(path));
    for (const [position, { path }] of this.files.entries()) this.#positions.set(path, position);
  }

  /** Whether a page here is a tool, unless its own front matter says otherwise. A skill's pages are none. */
  isToolPath(path: string): boolean {
    return (
      this.layout.isToolPath(path) && !foldersAbove(path).some((folder) => this.#skillFolders.has(folder))
    );
  }

  /** Where a path stands in `files`, or -1. */
  positionOf(path: string): number {
    return this.#positions.get(path) ?? -1;
  }

  fileAt(path: string): PageFile | undefined {
    return this.files[this.positionOf(path)];
  }

  /** With these files put in, or taken out where there is none. The same listing if that changes nothing. */
  with(changes: ReadonlyMap<string, PageFile | undefined>): Listing {
    if ([...changes].every(([path, file]) => isSameFile(this.fileAt(path), file))) return this;
    const kept = this.files.filter(({ path }) => !changes.has(path));
    return new Listing(this.layout, [...kept, ...[...changes.values()].filter((file) => file !== undefined)]);
  }

  /** A listing of just these files. The same one if that changes nothing. */
  replacedBy(layout: Layout, files: readonly PageFile[]): Listing {
    const isSame =
      layout === this.layout &&
      files.length === this.files.length &&
      files.every((file) => isSameFile(this.fileAt(file.path), file));
    return isSame ? this : new Listing(layout, files);
  }
}
