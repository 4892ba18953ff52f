import { childPath } from "../platform/paths.js";
import { shorten } from "../platform/text.js";
import { git, gitBatch } from "./git.js";
import { withRelinkedPages } from "./relinked-pages.js";
import {
  type Location,
  type Move,
  readTreeDiffs,
  type TreeDiff,
  type Version,
  versionIn,
} from "./tree-diff.js";

export interface PageChange {
  /** The page in each parent. */
  readonly before: readonly (Version | undefined)[];
  readonly after: Version | undefined;
}

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
  /** The time of committing, but always above the parents' ranks, whatever the clocks said. */
  readonly rank: number;
  /** The author's date. */
  readonly time: number;
  /** `Name <address>` as committed, since `.mailmap` can change at any time. */
  readonly identity: string;
  readonly message: string;
  /** The pages that differ from every parent. */
  readonly changes: readonly PageChange[];
  /** The paths that a merge took as they were from a parent other than its first, with that parent's index. */
  readonly taken: readonly (readonly [string, number])[];
  readonly folderMoves: readonly Move[];
}

/** `HEAD` and all its ancestors by id, each before its parents. */
export type GitLog = ReadonlyMap<string, Commit>;

const MESSAGE_CHARACTERS = 500;
/** Shared by most commits, which makes a long log quicker to save and load. */
const NONE = [] as const;

/** Reads only the commits that `known` lacks, whatever took `HEAD` to `head`. */
export async function readLog(location: Location, head: string, known: GitLog = new Map()): Promise<GitLog> {
  const [knownHead] = known.keys();
  if (knownHead === head) return known;
  const output = await git(location.folder, [
    ...["log", "-z", "--topo-order", "--ignore-missing", "--no-notes", "--encoding=UTF-8"],
    ...["--format=%H%n%P%n%ct%n%at%n%an <%ae>%n%B", head, ...(knownHead ? [`^${knownHead}`] : []), "--"],
  ]);
  const headers = output
    .split("\0")
    .slice(0, -1)
    .map(parseHeader)
    .filter(({ id }) => !known.has(id));
  const pairs = headers.flatMap(({ id, parents }) =>
    parents.length > 0 ? parents.map((parent) => `${id} ${parent}`) : id,
  );
  const diffs = await withRelinkedPages(location.folder, await readTreeDiffs(location, pairs));
  const commits = new Map(known);
  // Git is quickest from the newest commit down, and a rank needs the parents' first.
  for (const { id, parents, committedAt, time, identity, message } of headers.reverse()) {
    const own = diffs.splice(-Math.max(parents.length, 1));
    const rank = Math.max(committedAt, ...parents.map((parent) => (commits.get(parent)?.rank ?? 0) + 1));
    const { changes, taken } = combine(own);
    const moves = own.flatMap((diff) => diff.folderMoves);
    const folderMoves = moves.length > 0 ? moves : NONE;
    commits.set(id, { id, parents, rank, time, identity, message, changes, taken, folderMoves });
  }
  const newestFirst = [...ancestry(commits, head)].sort((a, b) => b.rank - a.rank || (a.id < b.id ? -1 : 1));
  return new Map(newestFirst.map((commit) => [commit.id, commit]));
}

type Header = Pick<Commit, "id" | "parents" | "time" | "identity" | "message"> & { committedAt: number };

function parseHeader(record: string): Header {
  const [id = "", parents = "", committed, authored, identity = "", ...message] = record.split("\n");
  return {
    id,
    parents: parents === "" ? [] : parents.split(" "),
    committedAt: Number(committed) * 1000,
    time: Number(authored) * 1000,
    identity,
    message: shorten(message.join("\n"), MESSAGE_CHARACTERS),
  };
}

/** Every page's path that a commit changed, or that a merge brought in. */
export function pathsIn({ changes, taken }: Commit): string[] {
  const versions = changes.flatMap(({ before, after }) => [...before, after]);
  return [...versions.flatMap((version) => version?.path ?? []), ...taken.map(([path]) => path)];
}

/** A commit and all its ancestors. */
export function ancestry(log: GitLog, id: string): Set<Commit> {
  const start = log.get(id);
  const found = new Set(start && [start]);
  for (const { parents } of found) {
    for (const parent of parents) {
      const commit = log.get(parent);
      if (commit) found.add(commit);
    }
  }
  return found;
}

/** As in `git log`, a merge changed a path only if it is the same in none of the parents. */
function combine(diffs: readonly TreeDiff[]): Pick<Commit, "changes" | "taken"> {
  const [first] = diffs;
  if (first && diffs.length === 1)
    return { changes: first.pages.map(({ before, after }) => ({ before: [before], after })), taken: NONE };
  const byPath = diffs.map(({ pages }) => {
    const paths = new Map<string, TreeDiff["pages"][number]>();
    for (const { before, after } of pages) {
      if (before) paths.set(before.path, { before, after: undefined });
      if (after) paths.set(after.path, { before, after });
    }
    return paths;
  });
  const changes: PageChange[] = [];
  const taken: [string, number][] = [];
  for (const [path, { after }] of byPath[0] ?? []) {
    const sameIn = byPath.findIndex((paths) => !paths.has(path));
    if (sameIn > 0) taken.push([path, sameIn]);
    else changes.push({ before: byPath.map((paths) => paths.get(path)?.before), after });
  }
  const livingOn = new Set(
    changes.flatMap(({ before, after }) => (after ? before.map((old) => old?.path) : [])),
  );
  return { changes: changes.filter(({ before, after }) => after || !livingOn.has(before[0]?.path)), taken };
}

/** The blob id of each page as committed, and the submodules' folders from `location`. */
export async function readTree(
  location: Location,
  head: string,
): Promise<{ blobIds: Map<string, string>; submodules: string[] }> {
  const blobIds = new Map<string, string>();
  const submodules: string[] = [];
  for (const entry of (await git(location.folder, ["ls-tree", "-r", "-z", head])).split("\0")) {
    const tab = entry.indexOf("\t");
    const [mode = "", type, id = ""] = entry.slice(0, tab).split(" ");
    const name = entry.slice(tab + 1);
    const version = versionIn(mode, id, childPath(location.path, name.normalize("NFC")));
    if (version) blobIds.set(version.path, version.blob);
    else if (type === "commit") submodules.push(name);
  }
  return { blobIds, submodules };
}

/** The name that today's `.mailmap` gives to each identity in the log. */
export async function readAuthors(folder: string, log: GitLog): Promise<Map<string, string>> {
  const identities = [...new Set([...log.values()].map(({ identity }) => identity))];
  const mapped = (await gitBatch(folder, ["check-mailmap", "--stdin"], identities)).toString().split("\n");
  const nameIn = (identity = ""): string => identity.replace(/ ?<.*/, "").normalize("NFC");
  return new Map(identities.map((identity, index) => [identity, nameIn(mapped[index])]));
}
