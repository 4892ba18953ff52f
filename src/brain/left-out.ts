import { join } from "node:path";
import { gitFolderAbove } from "../history/git-folders.js";
import { isPageName, isSkippedFolder, isWithin } from "../platform/paths.js";
import { statOf } from "../platform/reloading.js";
import { plural } from "../platform/text.js";
import type { Access } from "./access.js";
import type { FileTree } from "./folder/file-tree.js";
import type { OtherListing } from "./folder/other-listing.js";
import { trackedButIgnored } from "./folder/outer-rules.js";
import type { Layout } from "./layout.js";

/** The pages that a caller may expect and that are not served. Only the owner is told of ignored and outside ones. */
export class LeftOut {
  readonly #tree: FileTree;
  readonly #layout: Layout;
  readonly #others: OtherListing;
  readonly #access: Access;

  constructor(tree: FileTree, layout: Layout, others: OtherListing, access: Access) {
    this.#tree = tree;
    this.#layout = layout;
    this.#others = others;
    this.#access = access;
  }

  /** Those that could hold a path with one of these starts. */
  unreadableFolders(starts: readonly string[] = [""]): string[] {
    const overlaps = (folder: string): boolean =>
      starts.some((start) => isWithin(folder, start) || `${folder}/`.startsWith(start));
    return this.#others.unreadableFolders.filter(
      (folder) => overlaps(folder) && this.#access.canRead(folder),
    );
  }

  linkedFolders(): string[] {
    return this.#others.linkedFolders.filter((path) => this.#access.canRead(path));
  }

  /** The pages that git tracks and a `.gitignore` in the brain leaves out. It runs git. */
  trackedButIgnored(): string[] {
    const { root } = this.#tree;
    if (!this.#access.isOwner || !gitFolderAbove(root)) return [];
    return (trackedButIgnored(root) ?? []).filter(
      (path) =>
        isPageName(path) &&
        !path.split("/").some(isSkippedFolder) &&
        this.#layout.areaOf(path) &&
        this.#tree.rulesAt(path).byGit(path) &&
        statOf(join(root, path)),
    );
  }

  /** The pages outside a `wiki/` that is the content root only by default. It walks the whole folder. */
  outsideWiki(): string[] {
    return this.#access.isOwner ? this.#tree.pagesOutsideWiki() : [];
  }

  outsideWikiNote(): string | undefined {
    const { length } = this.outsideWiki();
    return length > 0 ? `${describeOutsideWiki(length)} To change that, ${SERVE_ALL}.` : undefined;
  }
}

export const SERVE_ALL =
  'set `content` in pagetools.json: `["wiki", "."]` serves all, and `["wiki"]` only the wiki';

export function describeOutsideWiki(pages: number): string {
  return `Only \`wiki/\` is served, which leaves out ${plural(pages, "page")} outside it.`;
}
