import { readBlobs, textIn } from "../history/blobs.js";
import {
  type Change,
  changeOf,
  filterNote,
  type Revision,
  type Subject,
  writingIn,
} from "../history/change.js";
import type { History } from "../history/history.js";
import { resolveSince } from "../parser/dates.js";
import { RequestError } from "../platform/errors.js";
import { baseName, isPageName, isWithin, typedPath, withoutExtension } from "../platform/paths.js";
import { nameKey, quote, quoteAll } from "../platform/text.js";
import { formatOf } from "./files/brain-file.js";
import { findFile } from "./files/find-file.js";
import { findBase } from "./find-base.js";
import { findPage, type PageRef, pagesAtPath, rootedForms } from "./find-page.js";
import { findTarget, partsOfLink, type Target } from "./find-target.js";
import { makePage, type Page } from "./page.js";
import type { Reader } from "./reader.js";

export const COMMIT_ID = /^[\da-f]{7,64}$/i;

export const NO_PAST = "`at` reads the past of a page, and not of a base or another file.";

/** Why a caller gets no past text. */
export const OBSTACLES: Readonly<Record<NonNullable<History["obstacle"]>, string>> = {
  "no-git": "The brain's pages are not in git, which would give the text of each change.",
  "git-failed":
    "The text of each change comes from git, which cannot read the history now. The server's log says why.",
  "not-allowed": "Past text, commit messages and deleted pages are only for the policy's `historyReaders`.",
};

/** The page that an argument names now, or else the last one that had that path or file name. Nothing if git has no record of it. */
export async function findSubject(reader: Reader, ref: PageRef): Promise<Subject | undefined> {
  const file = await fileNamed(reader, ref);
  if (file) return (await reader.history()).subjectOf(file);
  const name = typedPath(ref.name);
  // A whole path that is gone outranks a page that only has the same name.
  const paths = rootedForms(reader, withoutExtension(name));
  const [former] =
    pagesAtPath(reader, name).length > 0
      ? []
      : await formerPages(reader, ref, (path) => paths.includes(path));
  if (former) return former;
  try {
    return (await reader.history()).subjectOf(await findPage(reader, ref));
  } catch (error) {
    const key = nameKey(withoutExtension(name.replace(/^\[\[|\]\]$/g, "")));
    const named = await formerPages(reader, ref, (path) => nameKey(baseName(path)) === key);
    if (!(error instanceof RequestError) || named.length === 0 || (await reader.named([key])).length > 0)
      throw error;
    if (named.length === 1) return named[0];
    const all = quoteAll(named.slice(0, 20).map(({ path }) => path));
    throw new RequestError(`${quote(ref.name)} matches several past pages: ${all}. Give the whole path.`);
  }
}

/** The base or other file that an argument names. Nothing, if it is meant for a page. */
export async function fileNamed(reader: Reader, ref: PageRef): Promise<Page | undefined> {
  const file = findFile(reader, ref)?.file;
  return file ? reader.files.outline(file) : (await findBase(reader, ref))?.page;
}

/** The newest first. `matches` gets a path without its extension. */
async function formerPages(
  reader: Reader,
  { name, within = "" }: PageRef,
  matches: (path: string) => boolean,
): Promise<Subject[]> {
  const folders = rootedForms(reader, within);
  const isMatch = (path: string): boolean =>
    matches(withoutExtension(path)) && folders.some((folder) => isWithin(folder, path));
  const history = await reader.history();
  const revisions = [
    ...(await history.revisions()),
    ...(formatOf(name) ? await history.fileRevisions() : []),
  ];
  const leaving = revisions.filter(({ before }) => before && isMatch(before.path));
  return [...new Set(leaving.map(({ subject }) => subject))];
}

/** A page as it was at the end of a day, or in a commit, under the name that it had then. */
export async function targetAt(
  reader: Reader,
  ref: PageRef,
  at: string,
): Promise<Target & { change: Change }> {
  const history = await reader.history();
  if (history.obstacle)
    throw new RequestError(`${OBSTACLES[history.obstacle]} Leave out \`at\` to read the page as it is.`);
  const { subject, anchor } = await findPastTarget(reader, ref);
  if (subject && !isPageName(subject.path)) throw new RequestError(NO_PAST);
  const revisions = subject ? history.revisionsOf(subject) : [];
  const revision = subject && revisionAt(reader, history, subject, at);
  const name = quote(subject?.path ?? ref.name);
  const oldest = revisions.at(-1);
  if (!revision && oldest?.isCutOff)
    throw new RequestError(`${name} at ${quote(at)} is not known. ${oldest.caveat}`);
  if (!revision?.after) {
    const why = revision
      ? `It was deleted on ${revision.day}.`
      : "list_changes with its `path` gives its history.";
    throw new RequestError(`${name} did not exist at ${quote(at)}. ${why}`);
  }
  const earlier = revisions.filter(({ time, isUncommitted }) => !isUncommitted && time <= revision.time);
  const [change = changeOf(revision)] = [revision, ...earlier].flatMap(writingIn);

  const { path, blob } = revision.after;
  // The file itself is right also where git stores it through a filter.
  const current = blob === revisions[0]?.after?.blob && path === revision.subject.path && reader.page(path);
  if (current) return { page: current, change, anchor };
  const bytes = (await readBlobs(revision.subject.checkout.folder, [blob])).get(blob);
  const area = reader.layout.areaOf(path);
  if (!bytes || !area || textIn(bytes) === undefined)
    throw new RequestError(
      `The text of ${quote(path)} at ${quote(at)} is too large, is not text, or is not in this clone.`,
    );
  const page = makePage({ path, area, modifiedAt: change.time }, bytes);
  return { page, change: { ...change, caveat: change.caveat ?? filterNote(revision.subject) }, anchor };
}

/** As `findTarget`, also for a name that no page has any more. */
async function findPastTarget(
  reader: Reader,
  ref: PageRef,
): Promise<{ subject: Subject | undefined; anchor: string }> {
  const [name = "", ...anchors] = partsOfLink(ref.name);
  const unlessRefused = (error: unknown): undefined => {
    if (!(error instanceof RequestError)) throw error;
  };
  const now = await findTarget(reader, ref).catch(unlessRefused);
  if (anchors.length === 0) return { subject: await findSubject(reader, ref), anchor: "" };
  // A name that really holds a `#` wins.
  const whole = now?.anchor ? undefined : await findSubject(reader, ref).catch(unlessRefused);
  if (whole) return { subject: whole, anchor: "" };
  const anchor = now?.anchor ?? anchors.join("#").trim();
  const isFirstPart = anchor === anchors.join("#").trim();
  return {
    subject: await findSubject(reader, now && !isFirstPart ? { name: now.page.path } : { ...ref, name }),
    anchor,
  };
}

/** `at` is only ever compared with ids that git gave us, and never handed to it. */
function revisionAt(reader: Reader, history: History, subject: Subject, at: string): Revision | undefined {
  if (!COMMIT_ID.test(at)) {
    const lastDay = resolveSince(at, reader.today) ?? "";
    return history.revisionsOf(subject).find(({ day }) => day <= lastDay);
  }
  const [commit, other] = history.commitsNamed(at.toLowerCase());
  if (other) throw new RequestError(`${quote(at)} is the start of several commits' ids. Give more of it.`);
  if (commit) return history.revisionIn(subject, commit);
  throw new RequestError([`The brain's history has no commit ${quote(at)}.`, ...history.caveats()].join(" "));
}
