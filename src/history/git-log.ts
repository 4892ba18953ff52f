import { uniq } from "es-toolkit";
import { shorten } from "../platform/text.js";
import { type Blobs, readBlobs, textIn } from "./blobs.js";
import { git, gitBatch } from "./git.js";
import { readResolutions, readTreeDiffs } from "./git-trees.js";
import { textsToCompare, withRenames } from "./renames.js";
import { endsWhere, type FileChange, isTraced, type Location } from "./tree-diff.js";

export interface PageChange extends FileChange {
  /** Set if a merge wrote lines of its own: the page's blobs in its later parents. */
  readonly mergedBlobs?: readonly string[] | undefined;
}

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
  readonly committedAt: number;
  /** The author and the co-authors, as `Name <address>`, since `.mailmap` can change at any time. */
  readonly identities: readonly string[];
  readonly message: string;
  /** How it differs from its first parent. */
  readonly pages: readonly PageChange[];
  readonly otherFiles: readonly FileChange[];
  /** Why the repository cannot tell what it changed, if so. */
  readonly gap?: "shallow" | "missing";
}

/** `HEAD` and all its ancestors by id, each before its parents. */
export type GitLog = ReadonlyMap<string, Commit>;

const MESSAGE_CHARACTERS = 500;
const CO_AUTHOR = /^co-authored-by:([^<>\n]*)(?:<([^<>\n]*)>)?.*\n?/gim;
const TEXTS_AT_A_TIME = 2_000;
/** Shared by most commits, which makes a long log quicker to save and load. */
const NONE = [] as const;

/** Reads only the commits that `known` lacks. `shallow` has the ids at which the clone's history is cut. */
export async function readLog(
  location: Location,
  head: string,
  shallow: string,
  known: GitLog = new Map(),
): Promise<GitLog> {
  const [knownHead] = known.keys();
  if (knownHead === head) return known;
  const output = await git(location.folder, [
    ...["log", "-z", "--topo-order", "--ignore-missing", "--no-notes", "--encoding=UTF-8"],
    ...["--format=%H%n%P%n%ct%n%an <%ae>%n%B", head, ...(knownHead ? [`^${knownHead}`] : []), "--"],
  ]);
  const headers = output
    .split("\0")
    .slice(0, -1)
    .map(parseHeader)
    .filter(({ id }) => !known.has(id));
  const changes = await readChanges(
    location,
    headers.filter(({ id }) => !shallow.includes(id)),
  );
  const added = headers.map((header): Commit => {
    const gap = shallow.includes(header.id) ? "shallow" : "missing";
    return { ...header, ...(changes.get(header.id) ?? { pages: NONE, otherFiles: NONE, gap }) };
  });
  // After a reset or a rebase, some of the known commits are no ancestors any more.
  const ancestors = new Set([head]);
  const log = new Map<string, Commit>();
  for (const commit of [...added, ...known.values()]) {
    if (!ancestors.has(commit.id)) continue;
    log.set(commit.id, commit);
    for (const parent of commit.parents) ancestors.add(parent);
  }
  return log;
}

type Changes = Pick<Commit, "pages" | "otherFiles">;
type Header = Omit<Commit, keyof Changes>;

function parseHeader(record: string): Header {
  const [id = "", parents = "", seconds, author = "", ...lines] = record.split("\n");
  const message = lines.join("\n");
  const coAuthors = [...message.matchAll(CO_AUTHOR)].map(
    ([, name = "", address = ""]) => `${name.trim()} <${address}>`,
  );
  return {
    id,
    parents: parents === "" ? NONE : parents.split(" "),
    committedAt: Number(seconds) * 1000,
    identities: [author, ...coAuthors],
    message: shorten(message.replace(CO_AUTHOR, ""), MESSAGE_CHARACTERS),
  };
}

async function readChanges(location: Location, headers: readonly Header[]): Promise<Map<string, Changes>> {
  const merges = headers.filter(({ parents }) => parents.length > 1).map(({ id }) => id);
  const [diffs, resolutions] = await Promise.all([
    readTreeDiffs(
      location,
      headers.map(({ id, parents }) => [id, ...parents.slice(0, 1)].join(" ")),
    ),
    readResolutions(location, merges),
  ]);
  const commits = diffs.map(({ files, isCompared }, index) => {
    const { id, parents } = headers[index] as Header;
    const pages = endsWhere(files, isTraced);
    const others = files.filter(({ before, after }) => [before, after].some((end) => end && !isTraced(end)));
    // The commits that a merge brings in tell of its renames.
    const isMerge = parents.length > 1;
    return { id, isMerge, isCompared, pages, others, wanted: isMerge ? [] : textsToCompare(pages) };
  });

  const changes = new Map<string, Changes>();
  let blobs: Blobs = new Map();
  let readUpTo = 0;
  for (const [index, { id, isMerge, isCompared, pages, others }] of commits.entries()) {
    if (index === readUpTo) {
      let ids: string[] = [];
      while (ids.length < TEXTS_AT_A_TIME && readUpTo < commits.length) {
        const { wanted = [] } = commits[readUpTo++] ?? {};
        if (wanted.length > 0) ids = ids.concat(wanted);
      }
      blobs = await readBlobs(location.folder, uniq(ids));
    }
    changes.set(id, {
      pages: isMerge
        ? pages.map((change) => ({ ...change, mergedBlobs: resolutions.get(change.after?.blob ?? "") }))
        : withRenames(pages, { textOf: ({ blob }) => textIn(blobs.get(blob)), isCompared }),
      otherFiles: others.length > 0 ? others : NONE,
    });
  }
  return changes;
}

/** The name that today's `.mailmap` gives to each identity in the log. */
export async function readAuthors(folder: string, log: GitLog): Promise<Map<string, string>> {
  const identities = uniq([...log.values()].flatMap((commit) => commit.identities));
  const mapped = (await gitBatch(folder, ["check-mailmap", "--stdin"], identities)).toString().split("\n");
  const nameIn = (identity = ""): string => identity.replace(/ ?<.*/, "").normalize("NFC");
  return new Map(identities.map((identity, index) => [identity, nameIn(mapped[index])]));
}
