import { once } from "es-toolkit";
import { compareCodePoints } from "../../platform/text.js";
import type { Folder } from "./folder.js";
import type { PageFile } from "./scan.js";

/** What lies among the pages at one moment, is not ignored, and is neither a page nor a base. */
export class OtherListing {
  /** Folders whose files, or whose ignore rules, the system does not let us read. */
  readonly unreadableFolders: readonly string[];
  /** Symbolic links to folders, which are never followed. */
  readonly linkedFolders: readonly string[];
  readonly #files: () => readonly PageFile[];
  #paths: readonly string[] | undefined;

  constructor(folders: readonly Folder[]) {
    this.unreadableFolders = folders.flatMap(({ isUnreadable, address }) =>
      isUnreadable ? address.path : [],
    );
    this.linkedFolders = folders.flatMap(({ linkedFolders }) => linkedFolders);
    const names = folders.map((folder) => ({ folder, names: folder.otherNames }));
    // A repository may hold far more of these than pages, so the rules are tried only when the list is wanted.
    this.#files = once(() =>
      names
        .flatMap(({ folder, names }) => names.flatMap((name) => folder.fileNamed(name) ?? []))
        .sort((a, b) => compareCodePoints(a.path, b.path)),
    );
  }

  /** In code-point order of path. */
  get files(): readonly PageFile[] {
    return this.#files();
  }

  get paths(): readonly string[] {
    this.#paths ??= this.files.map(({ path }) => path);
    return this.#paths;
  }
}
