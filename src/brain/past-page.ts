import { readBlobs } from "../history/blobs.js";
import type { Change } from "../history/history.js";
import type { Edit, Past, Subject } from "../history/past.js";
import { resolveSince } from "../parser/dates.js";
import { RequestError } from "../platform/errors.js";
import { baseName, isWithin, typedPath, withoutExtension } from "../platform/paths.js";
import { nameKey, quote, quoteAll } from "../platform/text.js";
import { findPage, type PageRef, pagesAtPath, rootedForms } from "./find-page.js";
import { findTarget, type Target } from "./find-target.js";
import { makePage, type Page } from "./page.js";
import type { Reader } from "./reader.js";

export const COMMIT_ID = /^[\da-f]{7,64}$/i;

/** Why a caller gets no past text. */
export const OBSTACLES: Readonly<Record<NonNullable<Past["obstacle"]>, string>> = {
  "no-git": "The brain's pages are not in git, which would give the text of each change.",
  "git-failed":
    "The text of each change comes from git, which cannot read the history now. The server's log says why.",
  "not-allowed": "Past text, commit messages and deleted pages are only for the policy's `historyReaders`.",
};

/** The page that an argument names now, or else the last one that had that path or file name. Nothing if git has no record of it. */
export async function findSubject(reader: Reader, ref: PageRef): Promise<Subject | undefined> {
  const past = await reader.past();
  const name = typedPath(ref.name);
  // A whole path that is gone outranks a page that only has the same name.
  const paths = rootedForms(reader, withoutExtension(name));
  const once =
    pagesAtPath(reader, name).length > 0
      ? []
      : formerPages(reader, past, ref, (path) => paths.includes(path));
  if (once[0]) return once[0];
  try {
    return past.subjectOf(await findPage(reader, ref));
  } catch (error) {
    const key = nameKey(withoutExtension(name.replace(/^\[\[|\]\]$/g, "")));
    const named = formerPages(reader, past, ref, (path) => nameKey(baseName(path)) === key);
    if (!(error instanceof RequestError) || named.length === 0 || (await reader.named([key])).length > 0)
      throw error;
    if (named.length === 1) return named[0];
    const all = quoteAll(named.slice(0, 20).map(({ path }) => path));
    throw new RequestError(`${quote(ref.name)} matches several past pages: ${all}. Give the whole path.`);
  }
}

/** The newest first. `matches` gets a path without its extension. */
function formerPages(
  reader: Reader,
  past: Past,
  { within = "" }: PageRef,
  matches: (path: string) => boolean,
): Subject[] {
  const folders = rootedForms(reader, within);
  const isMatch = (path: string): boolean =>
    matches(withoutExtension(path)) && folders.some((folder) => isWithin(folder, path));
  const edits = past
    .edits()
    .filter(({ before }) => before.some((version) => version && isMatch(version.path)));
  return [...new Set(edits.map(({ subject }) => subject))];
}

/** A page as it was at the end of a day, or in a commit, under the name that it had then. */
export async function targetAt(
  reader: Reader,
  ref: PageRef,
  at: string,
): Promise<Target & { change: Change }> {
  const now = await findTarget(reader, ref).catch((error: unknown) => {
    if (!(error instanceof RequestError)) throw error;
    return undefined;
  });
  const pageRef = now?.anchor ? { name: now.page.path } : ref;
  return { ...(await pageAt(reader, pageRef, at)), anchor: now?.anchor ?? "" };
}

async function pageAt(reader: Reader, ref: PageRef, at: string): Promise<{ page: Page; change: Change }> {
  const past = await reader.past();
  if (past.obstacle)
    throw new RequestError(`${OBSTACLES[past.obstacle]} Leave out \`at\` to read the page as it is.`);
  const subject = await findSubject(reader, ref);
  const edit = subject && editAt(reader, past, subject, at);
  if (!edit?.after) {
    const why = edit ? `It was deleted on ${edit.day}.` : "list_changes with its `path` gives its history.";
    throw new RequestError(`${quote(subject?.path ?? ref.name)} did not exist at ${quote(at)}. ${why}`);
  }
  const { after, commit, day, time, author } = edit;
  const change = { day, time, authors: commit ? [author] : [], isUncommitted: !commit };
  const current = !commit && reader.page(after.path);
  if (current) return { page: current, change };
  const bytes = (await readBlobs(edit.subject.checkout.folder, [after.blob])).get(after.blob);
  const area = reader.layout.areaOf(after.path);
  if (!bytes || !area)
    throw new RequestError(
      `The text of ${quote(after.path)} at ${quote(at)} is too large, or is not in this clone.`,
    );
  return { page: makePage({ path: after.path, area, modifiedAt: time, createdAt: time }, bytes), change };
}

/** `at` is only ever compared with ids that git gave us, and never handed to it. */
function editAt(reader: Reader, past: Past, subject: Subject, at: string): Edit | undefined {
  if (!COMMIT_ID.test(at)) {
    const lastDay = resolveSince(at, reader.today) ?? "";
    return past.editsOf(subject).find(({ day }) => day <= lastDay);
  }
  const start = at.toLowerCase();
  const [commit, other] = past.history.committed.checkouts.flatMap(({ log }) =>
    [...log.values()].filter(({ id }) => id.startsWith(start)),
  );
  if (!commit) throw new RequestError(`The brain's history has no commit ${quote(at)}.`);
  if (other) throw new RequestError(`${quote(at)} is the start of several commits' ids. Give more of it.`);
  // The commit may be another repository's, where the brain has submodules.
  return subject.checkout.log.has(commit.id)
    ? past.editAt(subject, commit)
    : past.editsOf(subject).find(({ time }) => time <= commit.time);
}
