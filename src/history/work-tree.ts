import { compact, once } from "es-toolkit";
import type { Fields } from "../parser/yaml-fields.js";
import { isWithin } from "../platform/paths.js";
import { isStoredAs } from "./blob-id.js";
import { type Blobs, readBlobs, textIn } from "./blobs.js";
import type { Branch } from "./branch.js";
import type { GitIndex } from "./git-index.js";
import type { GitLog } from "./git-log.js";
import { LaterNames, type Step } from "./later-names.js";
import { textsToCompare, withRenames } from "./renames.js";
import { type FileChange, isRename, type Location, SYMBOLIC_LINK, type Version } from "./tree-diff.js";

/** What one repository knows of the pages at one `HEAD`. */
export interface Checkout extends Branch, Location {
  readonly log: GitLog;
  /** At `HEAD`, by path. */
  readonly files: ReadonlyMap<string, Version>;
  /** Names, by identity. */
  readonly authors: ReadonlyMap<string, string>;
  readonly submodules: readonly string[];
  readonly index: GitIndex;
  /** The paths of the pages that git stores through a filter, which we never run. */
  readonly filtered: ReadonlySet<string>;
  /** The pages that were found to be as committed, though their bytes differ. */
  readonly unchanged: WeakSet<PageOnDisk>;
  /** By listing, the committed pages that it lacks. With polling, each call would otherwise look up every page. */
  readonly unlisted: WeakMap<object, readonly string[]>;
}

/** As much of a page as its history needs. */
export interface PageOnDisk {
  readonly path: string;
  readonly linkTarget?: string | undefined;
  /** The git blob id of its bytes. */
  readonly hash: string;
  readonly stored: string;
  readonly size: number;
  readonly modifiedAt: number;
  readonly fields: Fields;
  readonly unreadable: object | undefined;
}

/** The whole brain as it is now, hidden pages too, so that a page moved to a hidden folder is not taken for deleted. */
export interface Present {
  /** The same object for as long as no page changes. */
  readonly state: object;
  /** The same object for as long as no page comes or goes. */
  readonly listing: object;
  paths(): readonly string[];
  has(path: string): boolean;
  page(path: string): PageOnDisk | undefined;
  /** Reads these pages, or all, without holding up other calls. */
  load(paths?: readonly string[]): Promise<readonly PageOnDisk[]>;
  /** Whether a file at this path would be a page, by today's settings and ignore rules. */
  isPagePath(path: string): boolean;
}

/** When uncommitted work lands, for putting it in order. */
export const NOT_YET = Number.MAX_SAFE_INTEGER;

/** How the pages on disk differ from `HEAD`. */
export class WorkTree {
  readonly checkouts: readonly Checkout[];
  readonly #present: Present;
  /** By path, the deletions, and the changes to pages that moved or link to those. */
  #moves: ReadonlyMap<string, FileChange> = new Map();

  private constructor(checkouts: readonly Checkout[], present: Present) {
    this.checkouts = checkouts;
    this.#present = present;
  }

  static withoutRenames(checkouts: readonly Checkout[], present: Present): WorkTree {
    const tree = new WorkTree(checkouts, present);
    const deletions = checkouts.flatMap(({ lineages, files, index, unlisted }) => {
      const lacking =
        unlisted.get(present.listing) ?? [...lineages.keys()].filter((path) => !present.has(path));
      unlisted.set(present.listing, lacking);
      const gone = lacking.filter((path) => present.isPagePath(path));
      const entries = gone.length > 0 ? index.entries() : undefined;
      return gone.flatMap((path) =>
        entries?.get(path)?.isSkipped ? [] : { before: files.get(path), after: undefined },
      );
    });
    tree.#moves = new Map(deletions.map((change) => [change.before?.path ?? "", change]));
    return tree;
  }

  static async read(checkouts: readonly Checkout[], present: Present): Promise<WorkTree> {
    const tree = WorkTree.withoutRenames(checkouts, present);
    const { deletions } = tree;
    if (deletions.length === 0) return tree;
    let changes = await tree.#withRenames(
      deletions,
      present.paths().filter((path) => !tree.committed(path)),
    );
    // All pages are read only if some may have had their links rewritten.
    if (changes.some(isRename)) changes = await tree.#withRenames(deletions, undefined);
    tree.#moves = new Map(changes.map((change) => [(change.after ?? change.before)?.path ?? "", change]));
    return tree;
  }

  get deletions(): FileChange[] {
    return [...this.#moves.values()].filter(({ after }) => !after);
  }

  /** The repository that a path lies in. There must be one at least. */
  checkoutOf(path: string): Checkout {
    return (this.checkouts.findLast((own) => isWithin(own.path, path)) ?? this.checkouts[0]) as Checkout;
  }

  committed(path: string): Version | undefined {
    return this.checkoutOf(path).files.get(path);
  }

  /** Nothing if the page is as it was committed. */
  changeTo(page: PageOnDisk): FileChange | undefined {
    const before = this.committed(page.path);
    if (before && this.#isCommittedAs(page, before.blob)) return undefined;
    return this.#moves.get(page.path) ?? { before, after: { path: page.path, blob: page.hash } };
  }

  /** A symbolic link has no changes of its own. */
  changesTo(pages: readonly PageOnDisk[]): FileChange[] {
    return compact(pages.map((page) => !page.linkTarget && this.changeTo(page)));
  }

  readonly laterNames: () => LaterNames = once(() => {
    const landings = this.checkouts.flatMap((checkout) => checkout.landings).sort((a, b) => b.time - a.time);
    const steps = landings.map(({ time, commit, merged }): Step => {
      const ordinary = merged.filter(({ parents }) => parents.length < 2);
      return {
        time,
        changes: [...commit.pages, ...commit.otherFiles],
        merged: ordinary.flatMap(({ pages, otherFiles }) => [...pages, ...otherFiles]),
      };
    });
    const changes = [...this.#moves.values()];
    const pages = new Set(this.checkouts.flatMap(({ lineages }) => [...lineages.keys()]));
    for (const { before } of changes) pages.delete(before?.path ?? "");
    for (const { after } of changes) if (after) pages.add(after.path);
    // A file that is no page may have moved since the last commit, and one that only a merged commit had, at any time.
    const lastsUntil = (path: string): number =>
      this.#present.has(path) ? Number.POSITIVE_INFINITY : this.committed(path) ? NOT_YET : 0;
    return new LaterNames([{ time: NOT_YET, changes, merged: [] }, ...steps], pages, lastsUntil);
  });

  async #withRenames(deletions: FileChange[], paths: readonly string[] | undefined): Promise<FileChange[]> {
    const pages = await this.#present.load(paths);
    const changes = [...deletions, ...this.changesTo(pages)];
    const onDisk = new Map(pages.map((page) => [page.hash, page]));
    const wanted = textsToCompare(changes).filter((id) => !onDisk.has(id));
    const blobs: Blobs[] = await Promise.all(this.checkouts.map(({ folder }) => readBlobs(folder, wanted)));
    const textOf = ({ blob }: Version): string | undefined =>
      textIn(onDisk.get(blob)?.stored ?? blobs.find((own) => own.has(blob))?.get(blob));
    return withRenames(changes, { textOf, isCompared: false });
  }

  /** We compare for ourselves, since `git status` would run the repository's filters. */
  #isCommittedAs(page: PageOnDisk, blob: string): boolean {
    const { path, hash, size, modifiedAt, unreadable } = page;
    if (blob === hash || blob === SYMBOLIC_LINK || unreadable) return true;
    const { unchanged, index, filtered } = this.checkoutOf(path);
    if (unchanged.has(page)) return true;
    const isUnchanged =
      [page.stored, `\uFEFF${page.stored}`].some((text) => isStoredAs(text, blob)) ||
      // A filter makes a file differ from its blob. It is unchanged if it is as git last saw it.
      (filtered.has(path) && index.blobOf(path, size, modifiedAt) === blob);
    if (isUnchanged) unchanged.add(page);
    return isUnchanged;
  }
}
