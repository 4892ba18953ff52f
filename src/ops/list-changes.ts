import { uniq } from "es-toolkit";
import * as z from "zod";
import { findPage, type PageRef, prefixTest } from "../brain/find-page.js";
import { findSubject, OBSTACLES } from "../brain/past-page.js";
import type { Reader } from "../brain/reader.js";
import type { Diff } from "../history/diff/page-diff.js";
import { diffsOf } from "../history/diffs.js";
import { type Change, isSamePerson, newestFirst } from "../history/history.js";
import { outcomeOf, pathsOf } from "../history/outcome.js";
import type { Edit, Past, Subject } from "../history/past.js";
import { addDays, type Day, resolveSince } from "../parser/dates.js";
import { RequestError } from "../platform/errors.js";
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
  has(day: Day): boolean;
}

export const listChanges = defineOp({
  name: "list_changes",
  title: "List changes",
  description:
    "What changed: each page added, edited, renamed or deleted, with who, when, why and the changed lines. Use it for a digest or a page's history.",
  args,
  async run(reader, given): Promise<ChangesResult | Listing> {
    const past = await reader.past();
    const window = windowOf(given, reader.today);
    return past.obstacle
      ? byDate(reader, past, given, window, OBSTACLES[past.obstacle])
      : byEdits(reader, past, given, window);
  },
});

function windowOf({ since, until, path }: Args, today: Day): Window {
  const last = (until && resolveSince(until, today)) || "";
  const first = (since && resolveSince(since, today)) || (path ? "" : addDays(last || today, -DEFAULT_DAYS));
  if (last && first > last)
    throw new RequestError(`\`since\` is ${first}, which is after \`until\`, ${last}.`);
  return { first, last, has: (day) => day >= first && (!last || day <= last) };
}

function describeWindow({ first, last }: Window): string {
  return `${first && ` since ${first}`}${last && ` until ${last}`}`;
}

async function byEdits(reader: Reader, past: Past, given: Args, window: Window): Promise<ChangesResult> {
  const { path, author, cursor = "" } = given;
  const recent = await editsFrom(window.first, reader, past, path);
  const inWindow = recent.filter(({ day }) => window.has(day));
  const isTheirs = (edit: Edit): boolean => !author || isBy(edit, author);
  const edits = inWindow.filter(isTheirs);
  const hasPrefix = prefixTest(reader, given.prefix);
  const late = recent.filter(
    (edit) =>
      edit.day < window.first &&
      window.has(past.arrivalDay(edit)) &&
      isTheirs(edit) &&
      pathsOf(edit).some(hasPrefix),
  );
  const runs = (path ? edits.map((edit) => [edit]) : bySubject(edits)).filter((run) =>
    run.flatMap(pathsOf).some(hasPrefix),
  );

  // A cursor with a dot asks for the rest of one entry's diff.
  const [offset = 0, diffOffset] = cursor.split(".").map(Number);
  const stretch = runs.slice(
    offset,
    offset + (diffOffset === undefined ? Math.min(given.limit, MAX_ENTRIES) : 1),
  );
  const diffs = await diffsOf(reader, stretch);
  const entries = stretch.flatMap((run, index) => {
    const diff = diffs[index];
    if (!path && diff?.length === 0 && outcomeOf(run).change === "edited") return [];
    return {
      ...entryOf(reader, past, run, given.diff ? diff : [], diffOffset ?? 0),
      position: offset + index,
    };
  });

  const unchanged = stretch.length - entries.length;
  const total = runs.length - unchanged;
  const found = plural(total, path ? "change" : "changed page");
  const sentences = [
    `${total > 0 ? `Found ${found}` : "No changes"}${describeWindow(window)}.`,
    unchanged > 0 &&
      `Not listed: ${plural(unchanged, "page")} only reformatted, or changed and changed back.`,
    late.length > 0 && lateNote(late),
    total > 0 && stretch.length === 0 && "None is left after this cursor.",
    author && edits.length === 0 && authorNote(author, inWindow),
    !!given.prefix && total === 0 && prefixNote(reader, past, given.prefix),
    ...past.caveatsOn(stretch.flat()),
  ];
  const end = offset + stretch.length;
  const next = end < runs.length && diffOffset === undefined ? end : undefined;
  return { kind: "changes", summary: sentences.filter(Boolean).join(" "), entries, next };
}

/** At least the edits that were written or merged from that day on. */
async function editsFrom(first: Day, reader: Reader, past: Past, path: PageRef | undefined): Promise<Edit[]> {
  if (!path) {
    // No time zone is a day off, and comparing numbers is far quicker than finding each commit's day.
    const earliest = Date.parse(addDays(first, -1));
    return past.edits((time) => time >= earliest);
  }
  const subject = await findSubject(reader, path);
  return subject ? past.editsOf(subject) : [];
}

/** By name, or by the whole address. */
function isBy({ author, commit }: Edit, typed: string): boolean {
  return isSamePerson(author, typed) || !!commit?.identity.toLowerCase().endsWith(`<${typed.toLowerCase()}>`);
}

function bySubject(edits: readonly Edit[]): Edit[][] {
  const runs = new Map<Subject, Edit[]>();
  for (const edit of edits) runs.get(edit.subject)?.push(edit) ?? runs.set(edit.subject, [edit]);
  return [...runs.values()];
}

function entryOf(
  reader: Reader,
  past: Past,
  edits: readonly Edit[],
  diff: Diff | undefined,
  diffOffset: number,
): Omit<ChangeEntry, "position"> {
  const { subject, day, time, commit } = edits[0] as Edit;
  const committed = edits.filter((edit) => edit.commit);
  const page = subject.isDeleted ? undefined : reader.page(subject.path);
  return {
    ...outcomeOf(edits),
    current: page && { path: page.path, title: page.title },
    last: { day, time, authors: uniq(committed.map(({ author }) => author)), isUncommitted: !commit },
    commits: committed.slice(0, MAX_COMMITS).map((edit) => ({
      id: edit.commit?.id.slice(0, SHORT_ID) ?? "",
      day: edit.day,
      author: edit.author,
      message: past.messageOf(edit),
    })),
    commitTotal: committed.length,
    diff: diff?.slice(diffOffset, diffOffset + MAX_DIFF_LINES),
    diffOffset,
    diffTotal: diff?.length ?? 0,
  };
}

/** A branch that waited for its review would otherwise be in no week's digest. */
function lateNote(edits: readonly Edit[]): string {
  const [earliest] = edits.map(({ day }) => day).sort();
  const commits = new Set(edits.map(({ commit }) => commit)).size;
  return `Not listed: ${plural(commits, "commit")} merged in this time but written before it, which \`since: ${earliest}\` takes in.`;
}

function authorNote(typed: string, edits: readonly Edit[]): string {
  const hint = authorHint(
    typed,
    edits.map(({ author }) => author),
  );
  return hint ? withHint(`No commit's author is ${quote(typed)}.`, hint) : "";
}

/** A mistyped prefix must not read as a quiet week. */
function prefixNote(reader: Reader, past: Past, prefix: string): string {
  const hasPrefix = prefixTest(reader, prefix);
  if (reader.paths().some(hasPrefix) || past.edits().flatMap(pathsOf).some(hasPrefix)) return "";
  const { message, hint } = nothingUnder(reader, prefix);
  return withHint(message, hint);
}

/** Where there is no past to read, this tells no more than list_pages does. */
async function byDate(
  reader: Reader,
  past: Past,
  given: Args,
  window: Window,
  why: string,
): Promise<Listing> {
  const { path, author, limit, cursor = "" } = given;
  const history = await reader.history();
  const hasPrefix = prefixTest(reader, given.prefix);
  const changed: { path: string; title: string; change: Change }[] = [];
  for (const page of path ? [await findPage(reader, path)] : await reader.pages()) {
    const change = hasPrefix(page.path) && history.changeSince(page, window.first, window.last);
    if (change && (!author || change.authors.some((name) => isSamePerson(name, author))))
      changed.push({ path: page.path, title: page.title, change });
  }
  changed.sort((a, b) => newestFirst(a.change, b.change));
  const found = changed.length > 0 ? `Found ${plural(changed.length, "changed page")}` : "No changes";
  const note = given.prefix && prefixNote(reader, past, given.prefix);
  const summary = [`${found}${describeWindow(window)}.`, note, why].filter(Boolean).join(" ");
  return paginate(changed, { limit, cursor: Number.parseInt(cursor, 10) || 0 }, summary, (entry) => entry);
}
