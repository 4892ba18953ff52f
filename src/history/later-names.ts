import { append } from "../platform/multimap.js";
import { baseName, childPath, folderOf, isPageName, isWithin } from "../platform/paths.js";
import { type FileChange, isRename, type Version } from "./tree-diff.js";

/** What a landing, or the uncommitted work, did to files of any kind. */
export interface Step {
  readonly time: number;
  readonly changes: readonly FileChange[];
  /** The changes of the commits that it merged. */
  readonly merged: readonly FileChange[];
}

/** `to` is missing for a deletion. */
interface Move {
  readonly time: number;
  readonly to: string | undefined;
}

/**
 * Follows past paths through the moves of files and folders, since rules are written for today's names.
 *
 * Git's renames are not enough for that. Git knows no folders, so a page that was deleted from `hr/` has no rename that
 * leads to `people/`, and a rule for `people/` would not hide its past. So a folder's move is inferred from where its
 * files went, as docs/history.md states. The guess only adds names that a reader must pass: if wrong, it hides too much.
 */
export class LaterNames {
  /** By the path that was left, the newest first. */
  readonly #fileMoves = new Map<string, Move[]>();
  readonly #folderMoves = new Map<string, Move[]>();
  readonly #lastsUntil: (path: string) => number;

  /** `steps` has the newest first, and `pages` the paths after it. `lastsUntil` is for a path that no step vacates. */
  constructor(steps: readonly Step[], pages: Iterable<string>, lastsUntil: (path: string) => number) {
    this.#lastsUntil = lastsUntil;
    const copies = new Map<string, string[]>();
    for (const version of steps.flatMap(({ changes }) => addedPages(changes)))
      append(copies, copyKey(version), version.path);
    const counts = new PageCounts(pages);
    for (const { time, changes, merged } of steps) {
      for (const { before, after } of [...changes, ...merged])
        if (before && before.path !== after?.path)
          append(this.#fileMoves, before.path, { time, to: after?.path });
      const moving = changes.filter(({ before, after }) => before?.path !== after?.path);
      if (moving.length === 0) continue;
      const flows = flowsOf(destinationsIn(moving, copies), counts);
      // From here on the counts are those before the step.
      for (const { before, after } of moving) counts.add(before, 1).add(after, -1);
      // The folder is left empty, or most of its pages went one way, or some went to a folder that had none.
      for (const { from, to, pages, left } of flows)
        if (left === 0 || pages > left || (pages > 0 && counts.in(to) === 0))
          append(this.#folderMoves, from, { time, to });
    }
  }

  /** A file's path at some time, and the names that its folders' moves give that path once the file has left it. */
  ofPath(path: string, time: number): string[] {
    const since = new Map([[path, this.#leftAt(path, time)]]);
    for (const [name, first] of since) {
      for (let folder = folderOf(name); folder !== ""; folder = folderOf(folder)) {
        for (const move of this.#folderMoves.get(folder) ?? []) {
          const moved = childPath(move.to ?? "", name.slice(folder.length + 1));
          if (move.time < first || (since.get(moved) ?? Number.POSITIVE_INFINITY) <= move.time + 1) continue;
          // Put at the end, so that it is followed again from the earlier time.
          since.delete(moved);
          since.set(moved, move.time + 1);
        }
      }
    }
    return [...since.keys()];
  }

  /** The same for each path that the file itself had from then on. */
  ofFile(path: string, time: number): string[] {
    const stays = new Map([[`${time} ${path}`, { name: path, since: time }]]);
    for (const { name, since } of stays.values()) {
      const leftAt = this.#leftAt(name, since);
      for (const { time, to } of this.#fileMoves.get(name) ?? [])
        if (to !== undefined && time === leftAt) stays.set(`${time} ${to}`, { name: to, since: time });
    }
    return [...stays.values()].flatMap(({ name, since }) => this.ofPath(name, since));
  }

  #leftAt(path: string, time: number): number {
    const move = this.#fileMoves.get(path)?.findLast((own) => own.time >= time);
    return move?.time ?? this.#lastsUntil(path);
  }
}

/** Where each file went. Git sees no rename if a page is rewritten on its way, or is copied and deleted in two commits. */
function destinationsIn(
  changes: readonly FileChange[],
  copies: ReadonlyMap<string, string[]>,
): [Version, string][] {
  const namesakes = new Map<string, string[]>();
  for (const { path } of addedPages(changes)) {
    append(namesakes, baseName(path), path);
    // Hundreds of pages can be an `index.md`, and then their folders' names tell them apart.
    append(namesakes, withFolderName(path), path);
  }
  return changes.flatMap((change): [Version, string][] => {
    if (isRename(change)) return [[change.before, change.after.path]];
    const { before } = change;
    if (!before) return [];
    const named = namesakes.get(withFolderName(before.path)) ?? namesakes.get(baseName(before.path)) ?? [];
    return [...named, ...(copies.get(copyKey(before)) ?? [])].map((to) => [before, to]);
  });
}

/** The files that went from one folder to another: how many of them are pages, and how many pages are left. */
interface Flow {
  readonly from: string;
  readonly to: string;
  readonly pages: number;
  readonly left: number;
}

/** A file that goes from `a/b/c.md` to `x/b/c.md` counts for `a/b` to `x/b`, and for `a` to `x`. */
function flowsOf(destinations: readonly [Version, string][], after: PageCounts): Flow[] {
  const flows = new Map<string, Flow>();
  for (const [version, path] of destinations) {
    let to = folderOf(path);
    for (let from = folderOf(version.path); from !== ""; from = folderOf(from)) {
      const rest = version.path.slice(from.length);
      const left = after.in(from);
      if (`/${path}`.endsWith(rest)) to = path.slice(0, Math.max(path.length - rest.length, 0));
      else if (left > 0 && from !== folderOf(version.path)) break;
      if (isWithin(from, to) && left > 0) break;
      const pages = (flows.get(`${from}\0${to}`)?.pages ?? 0) + Number(isPage(version));
      flows.set(`${from}\0${to}`, { from, to, pages, left });
    }
  }
  return [...flows.values()];
}

/** Counts the pages in each folder, at any depth. */
class PageCounts {
  readonly #counts = new Map<string, number>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) this.add({ path, blob: "" }, 1);
  }

  in(folder: string): number {
    return this.#counts.get(folder) ?? 0;
  }

  add(version: Version | undefined, count: number): this {
    for (let folder = isPage(version) ? folderOf(version.path) : ""; folder !== ""; folder = folderOf(folder))
      this.#counts.set(folder, this.in(folder) + count);
    return this;
  }
}

function isPage(version: Version | undefined): version is Version {
  return isPageName(version?.path ?? "");
}

function addedPages(changes: readonly FileChange[]): Version[] {
  return changes.flatMap(({ before, after }) => (!before && isPage(after) ? after : []));
}

function copyKey({ path, blob }: Version): string {
  return `${blob} ${baseName(path)}`;
}

function withFolderName(path: string): string {
  return `${baseName(folderOf(path))}/${baseName(path)}`;
}
