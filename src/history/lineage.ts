import type { Commit, GitLog, PageChange } from "./git-log.js";

/** One page through all its names. */
export interface Lineage {
  /** Its path at `HEAD`, or the one that it was deleted from. */
  readonly path: string;
  /** The newest first. */
  readonly edits: CommittedEdit[];
}

export interface CommittedEdit extends PageChange {
  readonly commit: Commit;
  readonly lineage: Lineage;
}

export interface Lineages {
  /** The page that had each path last. */
  readonly byPath: ReadonlyMap<string, Lineage>;
  /** The newest first. */
  readonly edits: readonly CommittedEdit[];
}

/** The paths whose history runs through one commit, and the page that each names there. */
type Followed = Map<string, Lineage>;

/**
 * Does for all pages in one pass what `git log --follow` does for one. At a merge a path follows the parent
 * that it came from, so a change that the merge discarded is in no page's history.
 */
export function traceLineages(log: GitLog): Lineages {
  const byPath: Followed = new Map();
  for (const { changes } of log.values()) {
    for (const { before, after } of changes) {
      for (const version of [after, ...before]) {
        if (version && !byPath.has(version.path)) byPath.set(version.path, { path: version.path, edits: [] });
      }
    }
  }
  const [head = ""] = log.keys();
  const waiting = new Map([[head, new Map(byPath)]]);
  const edits: CommittedEdit[] = [];
  for (const commit of log.values()) {
    const followed = waiting.get(commit.id) ?? new Map();
    waiting.delete(commit.id);
    const found = commit.changes.flatMap((change) => editOf(commit, change, followed) ?? []);
    for (const edit of found) {
      edit.lineage.edits.push(edit);
      edits.push(edit);
    }
    const onward = splitAmongParents(commit, found, followed);
    for (const [index, parent] of commit.parents.entries())
      waiting.set(parent, join(waiting.get(parent), onward[index] ?? new Map(), byPath));
  }
  return { byPath, edits };
}

/** Where a later merge kept only one end of a rename, that end is an addition or a deletion. */
function editOf(
  commit: Commit,
  { before, after }: PageChange,
  followed: Followed,
): CommittedEdit | undefined {
  const source = followed.get(before[0]?.path ?? "");
  const lineage = after && followed.get(after.path);
  if (!lineage) return source && { commit, lineage: source, before, after: undefined };
  return { commit, lineage, before: source || before.length > 1 ? before : [undefined], after };
}

/** The first parent gets `followed` itself, which keeps a commit's cost to what it changed. */
function splitAmongParents(commit: Commit, edits: readonly CommittedEdit[], followed: Followed): Followed[] {
  const onward = commit.parents.map((_, index): Followed => (index === 0 ? followed : new Map()));
  for (const [path, index] of commit.taken) {
    const lineage = followed.get(path);
    followed.delete(path);
    if (lineage) onward[index]?.set(path, lineage);
  }
  for (const { before, after, lineage } of edits) {
    for (const [index, paths] of onward.entries()) {
      const old = before[index];
      // What had this name before the rename is another page.
      if (after)
        paths.set(after.path, old && old.path !== after.path ? { path: after.path, edits: [] } : lineage);
      if (old) paths.set(old.path, lineage);
    }
  }
  return onward;
}

/** Where two pages go back to one version, it belongs to the one that kept its name. */
function join(a: Followed | undefined, b: Followed, byPath: Followed): Followed {
  if (!a) return b;
  const [small, large] = a.size < b.size ? [a, b] : [b, a];
  for (const [path, lineage] of small) {
    if (!large.has(path) || lineage === byPath.get(path)) large.set(path, lineage);
  }
  return large;
}

/** The last change to a path as seen from any commit, also from one that a merge has discarded. */
export function lastChangeAt(
  log: GitLog,
  id: string,
  path: string,
): (PageChange & { commit: Commit }) | undefined {
  let commit = log.get(id);
  while (commit) {
    const { changes, taken, parents } = commit;
    const change = changes.find(({ before, after }) => after?.path === path || before[0]?.path === path);
    if (change)
      return { commit, before: change.before, after: change.after?.path === path ? change.after : undefined };
    commit = log.get(parents[taken.find(([name]) => name === path)?.[1] ?? 0] ?? "");
  }
  return undefined;
}
