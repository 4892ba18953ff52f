import { groupBy, memoize, once } from "es-toolkit";
import { baseName, childPath, folderOf } from "../platform/paths.js";
import type { Commit, GitLog } from "./git-log.js";
import type { Checkout } from "./repository.js";
import { folderMovesOf, type Move, type Version } from "./tree-diff.js";

/** The rank of what is not committed yet. */
export const NOW = Number.MAX_SAFE_INTEGER;

const NEARBY_MILLISECONDS = 7 * 86_400_000;

interface RankedMove extends Move {
  readonly rank: number;
}

const movesByCheckout = new WeakMap<Checkout, RankedMove[]>();

/** Follows past paths through the renames of their folders, since rules are written for today's names. */
export class FolderMoves {
  readonly #byFolder = new Map<string, RankedMove[]>();

  constructor(checkouts: readonly Checkout[], uncommitted: readonly Move[]) {
    for (const move of [
      ...checkouts.flatMap(movesIn),
      ...uncommitted.map((move) => ({ ...move, rank: NOW })),
    ]) {
      const moves = this.#byFolder.get(move.from) ?? [];
      moves.push(move);
      this.#byFolder.set(move.from, moves);
    }
  }

  /** A path at the commit of this rank, and every name that later moves of its folders would give it. */
  namesOf(path: string, rank: number): string[] {
    if (!this.#hasMoved(folderOf(path))) return [path];
    const since = new Map([[path, rank]]);
    for (const [name, first] of since) {
      for (let folder = folderOf(name); folder !== ""; folder = folderOf(folder)) {
        for (const move of this.#byFolder.get(folder) ?? []) {
          const moved = childPath(move.to, name.slice(folder.length + 1));
          if (move.rank < first || (since.get(moved) ?? Number.POSITIVE_INFINITY) <= move.rank + 1) continue;
          // Put at the end, so that it is followed again from the earlier time.
          since.delete(moved);
          since.set(moved, move.rank + 1);
        }
      }
    }
    return [...since.keys()];
  }

  readonly #hasMoved: (folder: string) => boolean = memoize(
    (folder: string) => folder !== "" && (this.#byFolder.has(folder) || this.#hasMoved(folderOf(folder))),
  );
}

function movesIn(checkout: Checkout): RankedMove[] {
  const moves = movesByCheckout.get(checkout) ?? [
    ...[...checkout.log.values()].flatMap(({ folderMoves, rank }) =>
      folderMoves.map((move) => ({ ...move, rank })),
    ),
    ...movesOfLastPages(checkout),
  ];
  movesByCheckout.set(checkout, moves);
  return moves;
}

/**
 * Git sees no move if an attachment stays behind, if the pages change much on their way, or if one commit adds
 * them and another deletes them. So a folder has also moved to wherever its last pages went.
 */
function movesOfLastPages({ log, blobIds }: Checkout): RankedMove[] {
  const successorsOf = successorsIn(log);
  const pages = new PagesByFolder(blobIds.keys());
  const isGone = (folder: string): boolean => pages.isEmpty(folder);
  // From today's pages backwards, taking back each commit.
  return [...log.values()].flatMap((commit) => {
    const changes = commit.changes.filter(({ before, after }) => before[0]?.path !== after?.path);
    const renames = changes.flatMap(({ before: [old], after }) => {
      if (!old || !isGone(folderOf(old.path))) return [];
      return (after ? [after.path] : successorsOf(old, commit)).map((to) => ({ from: old.path, to }));
    });
    const moves = folderMovesOf(renames, isGone).map((move) => ({ ...move, rank: commit.rank }));
    for (const { after } of changes) pages.set(after?.path, false);
    for (const { before } of changes) pages.set(before[0]?.path, true);
    return moves;
  });
}

/** Gives the pages with a deleted one's file name that the same commit added, or a nearby one with the same text. */
function successorsIn(log: GitLog): (deleted: Version, commit: Commit) => string[] {
  const byName = once(() => {
    const additions = [...log.values()].flatMap((commit) =>
      commit.changes.flatMap(({ before, after }) => (after && !before[0] ? { ...after, commit } : [])),
    );
    return new Map(Object.entries(groupBy(additions, ({ path }) => baseName(path))));
  });
  return (deleted, { id, rank }) => {
    const paths = (byName().get(baseName(deleted.path)) ?? [])
      .filter(
        ({ blob, commit }) =>
          commit.id === id || (blob === deleted.blob && Math.abs(commit.rank - rank) < NEARBY_MILLISECONDS),
      )
      .map(({ path }) => path);
    // Hundreds of pages can be an `index.md`, and then their folders' names tell them apart.
    const folder = baseName(folderOf(deleted.path));
    const likelier = paths.filter((path) => path !== deleted.path && baseName(folderOf(path)) === folder);
    return likelier.length > 0 ? likelier : paths;
  };
}

/** Counts the pages in each folder, at any depth. */
class PagesByFolder {
  readonly #paths = new Set<string>();
  readonly #counts = new Map<string, number>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) this.set(path, true);
  }

  isEmpty(folder: string): boolean {
    return !this.#counts.get(folder);
  }

  set(path: string | undefined, isThere: boolean): void {
    if (path === undefined || this.#paths.has(path) === isThere) return;
    if (isThere) this.#paths.add(path);
    else this.#paths.delete(path);
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder))
      this.#counts.set(folder, (this.#counts.get(folder) ?? 0) + (isThere ? 1 : -1));
  }
}
