import type { Commit, GitLog } from "./git-log.js";

const arrivalsByLog = new WeakMap<GitLog, Map<string, number>>();

/** When a commit reached the branch that is checked out: the time of its merge, or else of its committing. */
export function arrivalOf(commit: Commit, log: GitLog): number {
  const arrivals = arrivalsByLog.get(log) ?? traceMerges(log);
  arrivalsByLog.set(log, arrivals);
  return arrivals.get(commit.id) ?? commit.rank;
}

/** Has only the commits that are off the line of first parents. */
function traceMerges(log: GitLog): Map<string, number> {
  const arrivals = new Map<string, number>();
  let [nextInLine] = log.keys();
  for (const { id, parents, rank } of log.values()) {
    if (id === nextInLine) {
      arrivals.delete(id);
      [nextInLine] = parents;
    }
    const time = arrivals.get(id) ?? rank;
    for (const parent of parents) arrivals.set(parent, Math.min(time, arrivals.get(parent) ?? time));
  }
  return arrivals;
}
