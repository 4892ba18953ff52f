import { compact, isEqual, uniq } from "es-toolkit";
import * as z from "zod";
import { formatIn, hasText } from "../brain/files/brain-file.js";
import { findPage, type PageRef, prefixTest } from "../brain/find-page.js";
import { fileNamed, findSubject, OBSTACLES } from "../brain/past-page.js";
import type { Reader } from "../brain/reader.js";
import { unreadableNote } from "../brain/unread.js";
import {
  type Change,
  changeOf,
  type Edit,
  filterNote,
  isSamePerson,
  newestFirst,
  outcomeOf,
  pathsOf,
  type Revision,
  type Subject,
} from "../history/change.js";
import type { Diff } from "../history/diff/page-diff.js";
import { diffsOf, type Run } from "../history/diffs.js";
import type { History } from "../history/history.js";
import type { FileChange } from "../history/tree-diff.js";
import { addDays, type Day, resolveSince } from "../parser/dates.js";
import { RequestError } from "../platform/errors.js";
import { isBaseName, isPageName } from "../platform/paths.js";
import { withHint } from "../platform/suggest.js";
import { plural, quote } from "../platform/text.js";
import { nothingUnder } from "../query/rows/pages.js";
import type { ChangeEntry, ChangesResult, Listing } from "../results/result.js";
import { defineOp, paginate } from "./op.js";
import { authorHint } from "./select-pages.js";
import { limit, pageFilters, pageRef, text } from "./shared-arguments.js";

const DEFAULT_DAYS = 7;
/** More than this many cannot even be named in one result. */
const MAX_ENTRIES = 400;
const MAX_COMMITS = 10;
const MAX_DIFF_LINES = 2_000;
const SHORT_ID = 8;

const args = z.strictObject({
  prefix: pageFilters.prefix,
  path: pageRef.optional().describe("One page's whole history, commit by commit, also if renamed or deleted"),
  since: pageFilters.since.describe("The first day: 2026-03-01, 7d (the default) or 2w"),
  until: pageFilters.since.describe("The last day"),
  author: text.optional().describe("Only this person's commits and lines"),
  diff: z.boolean().default(true).describe("false leaves out the changed lines"),
  limit: limit(100),
  cursor: z
    .string()
    .refine((value) => /^\d{0,9}(\.\d{1,9})?$/.test(value), "give the value that the last result ended with.")
    .optional()
    .describe("From a result that was cut, to get the rest"),
});

type Args = z.output<typeof args>;

interface Window {
  /** Empty where it has no start, or no end. */
  readonly first: Day;
  readonly last: Day;
}

export const listChanges = defineOp({
  name: "list_changes",
  title: "List changes",
  description:
    "What changed: each page added, edited, renamed or deleted, with who, when, why and the changed lines. Use it for a digest or a page's history.",
  args,
  async run(reader, given): Promise<ChangesResult | Listing> {
    const history = await reader.history();
    const window = windowOf(given, reader.today);
    return history.obstacle
      ? byDate(reader, history, given, window, OBSTACLES[history.obstacle])
      : byRevisions(reader, history, given, window);
  },
});

function windowOf({ since, until, path }: Args, today: Day): Window {
  const last = (until && resolveSince(until, today)) || "";
  const first = (since && resolveSince(since, today)) || (path ? "" : addDays(last || today, -DEFAULT_DAYS));
  if (last && first > last)
    throw new RequestError(`\`since\` is ${first}, which is after \`until\`, ${last}.`);
  return { first, last };
}

function describeWindow({ first, last }: Window): string {
  return `${first && ` since ${first}`}${last && ` until ${last}`}`;
}

async function byRevisions(
  reader: Reader,
  history: History,
  given: Args,
  window: Window,
): Promise<ChangesResult> {
  const { path, author, cursor = "" } = given;
  const revisions = await revisionsIn(window, reader, history, path);
  const editsOf = ({ edits }: Revision): Edit[] => edits.filter((edit) => !author || isBy(edit, author));
  // A digest compares the branch's states. One person's lines, or one page's story, need the single commits.
  const changes: Run = path || author ? revisions.flatMap(editsOf) : revisions;
  const hasPrefix = prefixTest(reader, given.prefix);
  const touched = (path ? changes.map((change) => [change]) : bySubject(changes)).filter((run) =>
    run.flatMap(pathsOf).some(hasPrefix),
  );
  const runs = touched.filter((run) => {
    const { before, after } = endsOf(run);
    // Others may have written between one person's commits, so equal ends do not mean that these did nothing.
    return !isEqual(before, after) || (author && after);
  });

  // A cursor with a dot asks for the rest of one entry's diff.
  const [offset = 0, diffOffset] = cursor.split(".").map(Number);
  const stretch = runs.slice(
    offset,
    offset + (diffOffset === undefined ? Math.min(given.limit, MAX_ENTRIES) : 1),
  );
  const hasDiff = (run: Run): boolean =>
    run.every(({ subject: { path } }) => isPageName(path) || isBaseName(path));
  const diffs = await diffsOf(
    { page: (own) => reader.page(own) ?? reader.base(own) },
    stretch.map((run) => (hasDiff(run) ? run : [])),
  );
  const entries = stretch.flatMap((run, index) => {
    const diff = diffs[index];
    if (!path && hasDiff(run) && diff?.length === 0 && outcomeOf(endsOf(run)).change === "edited") return [];
    return {
      ...entryOf(reader, history, run, given.diff ? diff : [], diffOffset ?? 0),
      position: offset + index,
    };
  });

  const total = runs.length - (stretch.length - entries.length);
  const unchanged = touched.length - total;
  const files = runs.filter((run) => !hasDiff(run)).length;
  const found = path ? plural(total, "change") : describeChanged(total - files, files);
  const summary = `${total > 0 ? `Found ${found}` : "No changes"}${describeWindow(window)}.`;
  const notes = [
    unchanged > 0 &&
      `Not listed: ${plural(unchanged, "page")} only reformatted, or changed and changed back.`,
    total > 0 && stretch.length === 0 && "None is left after this cursor.",
    author && changes.length === 0 && authorNote(author, revisions),
    !!given.prefix && total === 0 && (await prefixNote(reader, history, given.prefix)),
    unreadableNote([], reader.leftOut().unreadableFolders()),
    ...uniq([
      ...history.caveats(window.first),
      ...revisions.flatMap(({ caveat, subject }) => [caveat, filterNote(subject)]),
    ]),
  ];
  const end = offset + stretch.length;
  const next = end < runs.length && diffOffset === undefined ? end : undefined;
  return { kind: "changes", summary, notes: compact(notes), entries, next };
}

function describeChanged(pages: number, files: number): string {
  const counts = [pages > 0 && plural(pages, "changed page"), files > 0 && plural(files, "changed file")];
  return counts.filter(Boolean).join(" and ");
}

/** Those of the pages, and then those of the documents and data files. */
async function revisionsSince(first: Day, { layout }: Reader, history: History): Promise<Revision[]> {
  const ofFiles = await history.fileRevisions(first);
  return [
    ...(await history.revisions(first)),
    ...ofFiles.filter((revision) =>
      pathsOf(revision).some((path) => hasText({ format: formatIn(layout, path) })),
    ),
  ];
}

async function revisionsIn(
  { first, last }: Window,
  reader: Reader,
  history: History,
  path: PageRef | undefined,
): Promise<Revision[]> {
  const subject = path && (await findSubject(reader, path));
  if (path && !subject) return [];
  const revisions = subject ? history.revisionsOf(subject) : await revisionsSince(first, reader, history);
  return revisions.filter(({ day, isCutOff }) => !isCutOff && day >= first && (!last || day <= last));
}

/** By name, or by the whole address. */
function isBy({ authors, commit }: Edit, typed: string): boolean {
  return (
    authors.some((author) => isSamePerson(author, typed)) ||
    !!commit?.identities.some((identity) => identity.toLowerCase().endsWith(`<${typed.toLowerCase()}>`))
  );
}

function bySubject(changes: Run): Run[] {
  const runs = new Map<Subject, Run[number][]>();
  for (const change of changes) {
    const run = runs.get(change.subject) ?? [];
    run.push(change);
    runs.set(change.subject, run);
  }
  return [...runs.values()];
}

function endsOf(run: Run): FileChange {
  return { before: run.at(-1)?.before, after: run[0]?.after };
}

function entryOf(
  reader: Reader,
  history: History,
  run: Run,
  diff: Diff | undefined,
  diffOffset: number,
): Omit<ChangeEntry, "position"> {
  const newest = run[0] as Run[number];
  const { subject } = newest;
  const committed = run
    .flatMap((change) => ("edits" in change ? change.edits : change))
    .filter(({ commit }) => commit);
  const file = reader.files.at(subject.path);
  const now = file ? reader.files.outline(file) : (reader.page(subject.path) ?? reader.base(subject.path));
  const page = subject.isDeleted ? undefined : now;
  return {
    ...outcomeOf(endsOf(run)),
    current: page && { path: page.path, title: page.title },
    last: { ...changeOf(newest), authors: uniq(run.flatMap(({ authors }) => authors)) },
    commits: committed.slice(0, MAX_COMMITS).map((edit) => ({
      id: edit.commit?.id.slice(0, SHORT_ID) ?? "",
      day: edit.day,
      author: edit.authors.join(", "),
      message: history.messageOf(edit),
    })),
    commitTotal: committed.length,
    diff: diff?.slice(diffOffset, diffOffset + MAX_DIFF_LINES),
    diffOffset,
    diffTotal: diff?.length ?? 0,
  };
}

function authorNote(typed: string, changes: readonly Change[]): string {
  const hint = authorHint(
    typed,
    changes.flatMap(({ authors }) => authors),
  );
  return hint ? withHint(`No commit's author is ${quote(typed)}.`, hint) : "";
}

/** A mistyped prefix must not read as a quiet week. */
async function prefixNote(reader: Reader, history: History, prefix: string): Promise<string> {
  const hasPrefix = prefixTest(reader, prefix);
  const paths = [...reader.paths(), ...reader.files.all().map(({ path }) => path)];
  if (paths.some(hasPrefix) || (await history.revisions()).flatMap(pathsOf).some(hasPrefix)) return "";
  const { message, hint } = nothingUnder(reader, prefix);
  return withHint(message, hint);
}

/** Where there is no past to read, this tells no more than list_pages does. */
async function byDate(
  reader: Reader,
  history: History,
  given: Args,
  window: Window,
  why: string,
): Promise<Listing> {
  const { path, author, limit, cursor = "" } = given;
  const hasPrefix = prefixTest(reader, given.prefix);
  const changed: { path: string; title: string; change: Change }[] = [];
  const { files } = reader;
  const pages = path
    ? [(await fileNamed(reader, path)) ?? (await findPage(reader, path))]
    : [
        ...(await reader.pages()),
        ...files.all().flatMap((file) => (hasText(file) ? files.outline(file) : [])),
      ];
  for (const page of pages) {
    const change = hasPrefix(page.path) && history.changeSince(page, window.first, window.last);
    if (change && (!author || change.authors.some((name) => isSamePerson(name, author))))
      changed.push({ path: page.path, title: page.title, change });
  }
  changed.sort((a, b) => newestFirst(a.change, b.change));
  const pageCount = changed.filter((entry) => isPageName(entry.path)).length;
  const found =
    changed.length > 0 ? `Found ${describeChanged(pageCount, changed.length - pageCount)}` : "No changes";
  const note = given.prefix && (await prefixNote(reader, history, given.prefix));
  const lead = {
    summary: `${found}${describeWindow(window)}.`,
    notes: compact([note, why, ...history.caveats(window.first)]),
  };
  return paginate(changed, { limit, cursor: Number.parseInt(cursor, 10) || 0 }, lead, (entry) => entry);
}
