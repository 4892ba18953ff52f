import { compact, memoize, uniq } from "es-toolkit";
import { findSubject, OBSTACLES } from "../../brain/past-page.js";
import { type Edit, newestFirst, outcomeOf, pathsOf, type Subject } from "../../history/change.js";
import type { Diff } from "../../history/diff/page-diff.js";
import { lazyDiffsOf } from "../../history/diffs.js";
import type { History } from "../../history/history.js";
import { dateOfDay } from "../clock.js";
import type { Context } from "../context.js";
import { RowError } from "../notes.js";
import { entriesFrom, type Plain, toValue } from "../value.js";
import { findEach, nothingUnder, pagesIn, underTest } from "./pages.js";
import { type Extent, pageRow, type Row, type RowKind } from "./row.js";

/** Reading or comparing this much text takes about as long as a step. */
const BYTES_IN_A_STEP = 12;

type Field = (edit: Edit, diff: () => Diff | undefined, history: History) => Plain;

const FIELDS = new Map<string, Field>([
  ["change", (edit) => outcomeOf(edit).change],
  ["date", ({ day }) => dateOfDay(day)],
  ["author", ({ authors }) => oneOrAll(authors)],
  ["message", (edit, _, history) => history.messageOf(edit) || null],
  ["added", (_, diff) => countIn(diff(), "added")],
  ["removed", (_, diff) => countIn(diff(), "removed")],
]);

export const changes: RowKind = {
  about: "A row for each page in each commit, the newest first",
  noun: "change",
  columns: ["title", "change", "date", "author", "message"],
  fields: [...FIELDS.keys()],
  takesOf: "in place of under",
  isOrdered: true,
  async rows(extent, context) {
    const { reader, history, budget, notes } = context;
    if (history.obstacle) {
      notes.add(`${OBSTACLES[history.obstacle]} Each page has one row, for its last change.`);
      return lastChanges(extent, context);
    }
    const edits = await editsIn(extent, context);
    for (const caveat of history.caveats()) notes.add(caveat);
    for (const { caveat } of edits) if (caveat) notes.add(caveat);
    const diffAt = lazyDiffsOf(reader, edits, (bytes) =>
      budget.spend(bytes / BYTES_IN_A_STEP, "comparing versions of pages, which a `where` on `date` narrows"),
    );
    const rowOf = memoize(({ path, isDeleted }: Subject): Row => {
      const page = isDeleted ? undefined : reader.page(path);
      return page ? pageRow(page) : { title: path, path, page };
    });
    return edits.map((edit, index) => ({
      ...rowOf(edit.subject),
      fields: () => entriesFrom(FIELDS, edit, () => diffAt(index), history),
    }));
  },
};

async function editsIn({ of, under = "/" }: Extent, context: Context): Promise<Edit[]> {
  const { reader, history, home, notes } = context;
  if (of) {
    const subjects = uniq(compact(await findEach(of, context, (ref) => findSubject(reader, ref))));
    const edits = subjects
      .flatMap((subject) => history.revisionsOf(subject))
      .flatMap(({ edits, isCutOff }) => (isCutOff ? [] : edits));
    return subjects.length > 1 ? edits.sort(newestFirst) : edits;
  }
  const isUnder = underTest(reader, under);
  const edits = (await history.revisions())
    .flatMap((revision) => revision.edits)
    .filter((edit) => pathsOf(edit).some(isUnder));
  if (edits.length === 0 && !reader.paths().some(isUnder))
    notes.addAdvice(nothingUnder(reader, under.replace(/^\//, "")));
  return edits.filter(({ subject }) => subject.path !== home);
}

async function lastChanges(extent: Extent, context: Context): Promise<Row[]> {
  return (await pagesIn(extent, context))
    .map((page) => ({ page, change: context.history.lastChange(page) }))
    .sort((a, b) => newestFirst(a.change, b.change))
    .map(({ page, change: { day, authors, isCutOff, caveat } }) => {
      if (caveat) context.notes.add(caveat);
      const known: Record<string, Plain> = {
        date: isCutOff ? null : dateOfDay(day),
        author: oneOrAll(authors),
      };
      const fields = new Map([...FIELDS.keys()].map((name) => [name, toValue(known[name])]));
      return { ...pageRow(page), fields: () => fields };
    });
}

function oneOrAll(names: readonly string[]): Plain {
  return names.length > 1 ? names : (names[0] ?? null);
}

/** A field that gets another value counts on both sides, as a line does. */
function countIn(diff: Diff | undefined, side: "added" | "removed"): number {
  if (!diff) throw new RowError("a text is too large, is not text, or is not in this clone");
  const end = side === "added" ? "after" : "before";
  return diff.filter((change) => (change.kind === "field" ? change[end] !== undefined : change.kind === side))
    .length;
}
