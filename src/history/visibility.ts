import { memoize } from "es-toolkit";
import type { Subject } from "./change.js";
import type { Commit } from "./git-log.js";
import { SYMBOLIC_LINK, type Version } from "./tree-diff.js";
import type { Present, WorkTree } from "./work-tree.js";

/** What one caller may read. */
export interface Viewer {
  /** Equal for callers who see the same files. */
  readonly key: string;
  readonly seesAll: boolean;
  readonly readsHistory: boolean;
  readonly readsFiles: boolean;
  canRead(path: string): boolean;
}

/** The one place that decides what of the past exists for a caller. */
export class Visibility {
  readonly #tree: WorkTree;
  readonly #viewer: Viewer;
  readonly #isOpen: (path: string) => boolean;
  readonly #messages = new Map<Commit, boolean>();

  constructor(tree: WorkTree, present: Present, viewer: Viewer) {
    this.#tree = tree;
    this.#viewer = viewer;
    this.#isOpen = memoize(
      (path: string) => viewer.canRead(path) && (present.has(path) || present.isPagePath(path)),
    );
  }

  /** Whether the path that a page had at some time is open, under every name that its folders have had since. */
  wasOpen(path: string, time: number): boolean {
    return this.#tree.laterNames().ofPath(path, time).every(this.#isOpen);
  }

  /** A version of a page that the caller may see, unless it lay where they may not read. */
  ifOpen(version: Version | undefined, time: number, subject: Subject): Version | undefined {
    if (!version || version.blob === SYMBOLIC_LINK) return undefined;
    const hasStayed = version.path === subject.path && !subject.isDeleted && !subject.lineage.hasMoved;
    return hasStayed || this.wasOpen(version.path, time) ? version : undefined;
  }

  /** A message may tell of any file that its commit touched, page or not. */
  showsMessage(commit: Commit, time: number): boolean {
    if (this.#viewer.seesAll) return true;
    const isOpen = (version: Version | undefined): boolean =>
      !version || this.#tree.laterNames().ofFile(version.path, time).every(this.#viewer.canRead);
    const shows =
      this.#messages.get(commit) ??
      [...commit.pages, ...commit.otherFiles].every(({ before, after }) => isOpen(before) && isOpen(after));
    this.#messages.set(commit, shows);
    return shows;
  }
}
