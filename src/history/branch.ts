import type { Commit, GitLog, PageChange } from "./git-log.js";
import { joinBy } from "./renames.js";
import { type FileChange, isRename, isTraced, type Version } from "./tree-diff.js";

// The history of a branch is its line of first parents: the states that it was in, one after the other.
// The commits that a merge brought in only tell who wrote what, and why.

/** One step of the branch. */
interface Landing {
  readonly commit: Commit;
  /** When the branch took it. Always later than the landing before. */
  readonly time: number;
  /** The other commits that came with it, each before its parents. */
  readonly merged: Commit[];
}

/** One page through all its names. */
export interface Lineage {
  /** The newest first. */
  readonly changes: LandedChange[];
  /** Whether it was ever renamed or deleted. */
  hasMoved: boolean;
}

/** What a landing did to a page. */
export interface LandedChange extends FileChange {
  readonly lineage: Lineage;
  readonly landing: Landing;
  /** The commits that made it, the newest first. None where the repository lacks them. */
  readonly edits: CommitEdit[];
}

export interface CommitEdit extends PageChange {
  readonly commit: Commit;
}

export interface Branch {
  /** The newest first. The last has a `gap` if the history before it is not known. */
  readonly landings: readonly Landing[];
  /** The newest first. */
  readonly changes: readonly LandedChange[];
  /** Of the pages at `HEAD`, by path. */
  readonly lineages: ReadonlyMap<string, Lineage>;
}

/** Does for all pages in one pass what `git log --first-parent --follow` does for one. */
export function traceBranch(
  log: GitLog,
  head: ReadonlyMap<string, Version>,
  isWanted: (version: Version) => boolean = isTraced,
): Branch {
  const landings = landingsIn(log);
  const versions = new Map([...head].filter(([, version]) => isWanted(version)));
  const lineages = new Map([...versions.keys()].map((path) => [path, newLineage()]));
  // A path stays in here when its addition is taken back, so that a page that was deleted and restored is one page.
  const byPath = new Map(lineages);
  const all: LandedChange[] = [];
  const merges = new Map<Landing, LandedChange[]>();
  for (const landing of landings) {
    const { commit } = landing;
    const isMerge = commit.parents.length > 1;
    const found = commit.gap
      ? [...versions.values()].map(asAdded)
      : isMerge
        ? netChanges(landing)
        : commit.pages;
    const changes = found.map(({ before, after, isMoveOnly = false }): LandedChange => {
      const lineage = byPath.get(after?.path ?? before?.path ?? "") ?? newLineage();
      const edits = commit.gap || isMerge ? [] : [{ before, after, isMoveOnly, commit }];
      return { before, after, isMoveOnly, lineage, landing, edits };
    });
    if (isMerge && !commit.gap) merges.set(landing, changes);
    for (const change of changes) {
      const { before, after, lineage } = change;
      all.push(change);
      lineage.changes.push(change);
      if (after && after.path !== before?.path) versions.delete(after.path);
      if (isRename(change)) byPath.delete(change.after.path);
    }
    for (const { before, after, lineage } of changes) {
      if (!before) continue;
      versions.set(before.path, before);
      byPath.set(before.path, lineage);
      lineage.hasMoved ||= before.path !== after?.path;
    }
  }
  for (const [landing, changes] of merges) addMergedEdits(landing, changes);
  return { landings, lineages, changes: all };
}

export function newLineage(): Lineage {
  return { changes: [], hasMoved: false };
}

function asAdded(after: Version): FileChange {
  return { before: undefined, after };
}

function landingsIn(log: GitLog): Landing[] {
  const line: Commit[] = [];
  for (
    let [commit] = log.values();
    commit;
    commit = commit.gap ? undefined : log.get(commit.parents[0] ?? "")
  )
    line.push(commit);
  const landings: Landing[] = [];
  let time = (line.at(-1)?.committedAt ?? 0) - 1;
  for (let commit = line.pop(); commit; commit = line.pop()) {
    // Clocks disagree. A commit that is dated too late must not drag all that follow along with it.
    const next = line.at(-1)?.committedAt ?? 0;
    time = Math.max(time + 1, next > time ? Math.min(commit.committedAt, next) : commit.committedAt);
    landings.push({ commit, time, merged: [] });
  }
  landings.reverse();
  // A commit off the line came with the first landing that has it as an ancestor.
  const arrivals = new Map<string, Landing>();
  let next = 0;
  for (const commit of log.values()) {
    const isOnLine = commit === landings[next]?.commit;
    const landing = isOnLine ? landings[next++] : arrivals.get(commit.id);
    if (!landing) continue;
    if (!isOnLine) landing.merged.push(commit);
    for (const parent of commit.parents.slice(isOnLine ? 1 : 0))
      if (landing.time <= (arrivals.get(parent) ?? landing).time) arrivals.set(parent, landing);
  }
  return landings;
}

/** A page that was renamed and then rewritten before its merge is still one page. */
function netChanges({ commit, merged }: Landing): readonly FileChange[] {
  const origins = new Map<string, string>();
  for (const { before, after } of merged.toReversed().flatMap(({ pages }) => pages.filter(isRename)))
    origins.set(after.path, origins.get(before.path) ?? before.path);
  return joinBy(commit.pages, ({ path }) => origins.get(path) ?? path);
}

function addMergedEdits({ commit: landed, merged }: Landing, changes: readonly LandedChange[]): void {
  const byPath = new Map<string | undefined, LandedChange>();
  // A merged commit may know a page by a name that it has lost since. Its present names go first.
  for (const change of changes)
    for (const { before } of change.lineage.hasMoved ? change.lineage.changes : [])
      if (before) byPath.set(before.path, change);
  for (const end of ["before", "after"] as const)
    for (const change of changes) if (change[end]) byPath.set(change[end].path, change);

  for (const commit of [landed, ...merged]) {
    const own =
      commit.parents.length > 1 ? commit.pages.filter(({ mergedBlobs }) => mergedBlobs) : commit.pages;
    const found = own.map((edit) => ({ edit, change: byPath.get((edit.after ?? edit.before)?.path) }));
    for (const { edit, change } of found) {
      change?.edits.push({ ...edit, commit });
      if (change && isRename(edit)) byPath.set(edit.before.path, change);
    }
  }
  // What no merged commit accounts for is the merge's own work, unless some of those commits are not known.
  if (merged.some(({ gap }) => gap)) return;
  for (const { before, after, edits } of changes)
    if (edits.length === 0) edits.push({ before, after, commit: landed });
}
