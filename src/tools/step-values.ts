import { uniqBy } from "es-toolkit";
import type { Reader } from "../brain/reader.js";
import { PAGE_START } from "../parser/diagnostic.js";
import { listUpTo, oneLine } from "../platform/text.js";
import { type Context, contextFor, withoutNotes } from "../query/context.js";
import { valuesOf } from "../query/evaluate.js";
import { formatValue } from "../query/format.js";
import { pageRow, type Row } from "../query/rows/row.js";
import type { Selection } from "../query/run.js";
import { noteUnknownFields } from "../query/unknown-fields.js";
import { leavesOf, pageLink, toValue, type Value } from "../query/value.js";
import { fieldTerm } from "../query/view/language.js";
import type { Result } from "../results/result.js";

/** What one read found, from which `{{step}}` and `{{step.FIELD}}` are taken. */
export interface Found {
  readonly rows: readonly Row[];
  readonly groups?: readonly Row[];
  /** That of a view, which has its formulas. */
  readonly context?: Context;
}

const MAX_ITEMS_IN_PROSE = 100;

/** The rows that a view's limit keeps, in the order in which it shows them. */
export function foundByView({ rows, members }: Selection, context: Context): Found {
  if (!members) return { rows, context };
  const kept = new Set(members);
  const shownIn = ({ group }: Row): Row[] => group?.members.filter((row) => kept.has(row)) ?? [];
  const groups = rows.filter((group) => shownIn(group).length > 0);
  return { rows: [...new Set(groups.flatMap(shownIn))], groups, context };
}

export function foundByOp(result: Result, reader: Reader): Found {
  const rowFor = ({ path, title }: Pick<Row, "path" | "title">): Row => ({
    path,
    title,
    page: reader.page(path),
  });
  switch (result.kind) {
    case "listing":
      return { rows: result.entries.map(rowFor) };
    case "changes":
      return {
        rows: uniqBy(
          result.entries.flatMap(({ current }) => (current ? rowFor(current) : [])),
          ({ path }) => path,
        ),
      };
    case "page":
      return { rows: [pageRow(result.page)] };
    case "pages":
      return { rows: result.reads.flatMap((read) => (read.kind === "page" ? pageRow(read.page) : [])) };
    case "view":
      return { rows: [] };
  }
}

/** Each page once. A row that is in no page, such as a data file's, gives its path. */
export function pagesIn(found: readonly Found[]): Value[] {
  const rows = uniqBy(
    found.flatMap(({ rows }) => rows),
    ({ path }) => path,
  );
  return rows.map(({ page, path }) => (page ? pageLink(page) : toValue(path)));
}

/** A field's values, row by row, with lists spread out. The field that rows are grouped by gives each group's key. */
export async function fieldIn(
  found: readonly Found[],
  field: string,
  reader: Reader,
): Promise<{ readonly items: Value[]; readonly notes: string[] }> {
  const term = fieldTerm(field, PAGE_START);
  const columns: Value[][] = [];
  const notes: string[] = [];
  for (const { rows, groups, context: own } of found) {
    const context = withoutNotes(own ?? (await contextFor(reader, "")));
    const holders = groups?.[0]?.computed?.has(field) ? groups : rows;
    columns.push(await valuesOf(term, holders, context));
    noteUnknownFields([term], [], holders, context);
    notes.push(...context.notes.list());
  }
  return { items: columns.flat().flatMap(leavesOf), notes };
}

/** A list as the prose shows it. A page comes with its path, so that the model can read it. */
export function describeList(items: readonly Value[]): string {
  const names = items.map((item) =>
    item.type === "link" && item.page ? `${item.page.title} (${item.page.path})` : formatValue(item),
  );
  return listUpTo(MAX_ITEMS_IN_PROSE, names.map(oneLine)) || "(none)";
}
