import { countBy, uniq } from "es-toolkit";
import type { Reader } from "../brain/reader.js";
import { Budget } from "../platform/budget.js";
import { LIMITS } from "../platform/limits.js";
import { withoutExtension } from "../platform/paths.js";
import { plural } from "../platform/text.js";
import { type Context, contextFor, type Term, withoutNotes } from "../query/context.js";
import { checkLength, sizeOfAll } from "../query/cost.js";
import { valueFor } from "../query/evaluate.js";
import { formatValue } from "../query/format.js";
import { summarized } from "../query/group.js";
import type { Plan, Summary } from "../query/plan.js";
import { nameOfLink } from "../query/read-value.js";
import { linkToRow, type Row } from "../query/rows/row.js";
import { describeTask, runPlan, type Selection } from "../query/run.js";
import { unknownMembers } from "../query/unknown-fields.js";
import { MISSING, pathOfLink, toValue, type Value } from "../query/value.js";
import type { Figure, Group, ViewResult, ViewRow, ViewStyle } from "../results/result.js";

/** A plan, and how to show what it selects. A view, a base and a Dataview query are each lowered to this. */
export interface Query {
  readonly plan: Plan;
  /** The path of the file that `this` means. Empty if there is none. */
  readonly home: string;
  readonly inputs?: ReadonlyMap<string, Value>;
  readonly style: ViewStyle;
  readonly noun: string;
  readonly label?: string | undefined;
  /** What a list names a row by, in place of a link to it. It must be in the language of another of the plan's terms. */
  readonly name?: Term;
  /** Whether a group is a heading above its members. If not, it is a row like any other. */
  readonly showsGroups: boolean;
  readonly showsPaths: boolean;
  /** In place of the plan's columns, where they depend on the rows that are selected. */
  columnsFor?(rows: readonly Row[], context: Context): readonly Term[];
  /** Makes an outline of the rows under one heading, which may bring in the rows that are nested in them. */
  nest?(rows: readonly Row[], context: Context): readonly Row[];
}

/** Far more than any result shows, and little enough to hold. */
const MAX_MARKDOWN_CHARACTERS = 3_000_000;
/** Showing a row takes as long as this many steps. */
const ROW_STEPS = 10;

/** `offset` skips that many rows, or for a count that many groups. */
export async function runQuery(reader: Reader, query: Query, offset = 0): Promise<ViewResult> {
  const context = await contextFor(reader, query.home, query.inputs);
  return resultOf(query, await runPlan(query.plan, context), context, offset);
}

/** What is shown of the rows that a query has selected. */
export async function resultOf(
  query: Query,
  selection: Selection,
  context: Context,
  offset = 0,
): Promise<ViewResult> {
  const { plan, style, noun, label, showsPaths } = query;
  const columns = query.columnsFor?.(selection.members ?? selection.rows, context) ?? plan.columns;
  context.budget.task = columns.length > 0 ? describeTask("Showing", columns) : "Showing the rows";
  const { summaries = [], values = [], covers = 0 } = selection.figures ?? {};
  const labels = summaries.map(({ label }) => label);
  const isGrouped = query.showsGroups && selection.members !== undefined;
  const selected = isGrouped
    ? groupsOf(selection, labels)
    : [{ key: undefined, name: "", count: selection.rows.length, figures: [], rows: selection.rows }];
  const groups = selected.map((group) => ({
    ...group,
    rows: query.nest?.(group.rows, context) ?? group.rows,
  }));
  const { rowsById, ...shown } =
    style === "count"
      ? { groups: groups.slice(offset).map((group) => ({ ...group, rows: [] })), left: 0, rowsById: [] }
      : await withRowsShown(groups, { ...query, plan: { ...plan, columns } }, context, offset);
  for (const advice of unknownMembers(context)) context.notes.addAdvice(advice);
  const result: ViewResult = {
    kind: "view",
    style,
    noun,
    label,
    columns: columns.map((column) => column.label),
    showsPaths,
    ...shown,
    figures: labelled(summaries, values),
    total: isGrouped ? selection.total : (selection.groupTotal ?? selection.total),
    kept: isGrouped ? keptIn(groups, selection) : selection.rows.length,
    groupTotal: (isGrouped && selection.groupTotal) || 0,
    keptGroups: isGrouped ? selection.rows.length : 0,
    offset,
    notes: context.notes.list(),
    ...(summaries.length > 0 && {
      summary: { covers, figuresOf: figuresAmong(rowsById, summaries, context) },
    }),
  };
  return withPartialMatchesMarked(result, selection);
}

function labelled(summaries: readonly Summary[], values: readonly Value[]): Figure[] {
  return summaries.map(({ label }, index) => ({ label, value: values[index] ?? MISSING }));
}

/** The app may ask long after the call and many times, so each time has a budget of its own. */
function figuresAmong(
  rowsById: readonly Row[],
  summaries: readonly Summary[],
  context: Context,
): (ids: readonly number[]) => Promise<Figure[]> {
  return async (ids) => {
    const rows = uniq(ids).flatMap((id) => rowsById[id] ?? []);
    const { values } = await summarized(rows, [], summaries, {
      ...withoutNotes(context),
      budget: new Budget(),
    });
    return labelled(summaries, values);
  };
}

/** A search's rows get one more cell, if some of their pages lack a word. */
function withPartialMatchesMarked(
  result: ViewResult,
  { matches, complete = 0, partial }: Selection,
): ViewResult {
  const isPartial = ({ page }: Pick<Row, "page">): boolean => !!page && matches?.hasEveryWord(page) === false;
  if (!partial) return result;
  const notes = [
    ...result.notes,
    `${plural(complete, "page")} here ${complete === 1 ? "has" : "have"} every word of the search.`,
  ];
  const marked = (row: ViewRow): ViewRow => ({
    ...row,
    cells: [...row.cells, isPartial(row) ? toValue("partial match") : MISSING],
  });
  const groups = result.groups.map((group) => ({ ...group, rows: group.rows.map(marked) }));
  return { ...result, columns: [...result.columns, "match"], groups, notes };
}

type SelectedGroup = Omit<Group, "rows"> & { readonly rows: readonly Row[] };

/** A group whose rows a limit dropped stays only for the sake of its figures. */
function groupsOf({ rows, members = [], total }: Selection, labels: readonly string[]): SelectedGroup[] {
  const kept = members.length < total ? new Set(members) : undefined;
  const names = groupNames(rows.map(({ group }) => group?.key ?? MISSING));
  return rows.flatMap(({ group, computed }, index) => {
    const figures = labels.map((label): Figure => ({ label, value: computed?.get(label) ?? MISSING }));
    const shown = group?.members.filter((row) => kept?.has(row) ?? true) ?? [];
    if (!group || shown.length + figures.length === 0) return [];
    return { key: group.key, name: names[index] ?? "", count: group.members.length, figures, rows: shown };
  });
}

/** A row may be in several groups, so they are counted apart only where a group is missing. */
function keptIn(groups: readonly SelectedGroup[], { members = [], groupTotal }: Selection): number {
  return groups.length === groupTotal ? members.length : new Set(groups.flatMap(({ rows }) => rows)).size;
}

function groupNames(keys: readonly Value[]): string[] {
  const names = keys.map((key) =>
    key.type === "link" ? nameOfLink(key) : formatValue(key).trim() || "(none)",
  );
  // The blank keeps a name such as `constructor` from meeting an object's own.
  const counts = countBy(names, (name) => ` ${name.toLowerCase()}`);
  return names.map((name, index) => {
    const key = keys[index];
    const isShared = (counts[` ${name.toLowerCase()}`] ?? 0) > 1;
    return isShared && key?.type === "link" ? withoutExtension(pathOfLink(key)) : name;
  });
}

async function withRowsShown(
  groups: readonly SelectedGroup[],
  query: Query,
  context: Context,
  offset: number,
): Promise<Pick<ViewResult, "groups" | "left"> & { rowsById: Row[] }> {
  const shownRows = new Map<Row, ViewRow>();
  const shown: Group[] = [];
  let [position, left, characters] = [0, 0, 0];
  for (const group of groups) {
    const rows: ViewRow[] = [];
    for (const row of group.rows) {
      if (position++ < offset) continue;
      if (position - offset > LIMITS.rowsInResult || characters > MAX_MARKDOWN_CHARACTERS) {
        left++;
        continue;
      }
      const viewRow = shownRows.get(row) ?? showRow(row, shownRows.size, query, context);
      shownRows.set(row, viewRow);
      rows.push(viewRow);
      characters += viewRow.markdown?.length ?? 0;
      if (context.budget.isPauseDue) await context.budget.pause();
    }
    const isInReach = group.rows.length === 0 && position >= offset && left === 0;
    if (rows.length > 0 || isInReach) shown.push({ ...group, rows });
  }
  return { groups: shown, left, rowsById: [...shownRows.keys()] };
}

function showRow(row: Row, id: number, { plan, style, name }: Query, context: Context): ViewRow {
  const { page, item, depth = 0 } = row;
  context.budget.spend(ROW_STEPS);
  const cells = plan.columns.map((column) => valueFor(column, row, context) ?? MISSING);
  // A result is cut between rows, so one row must stay within the size of one value.
  checkLength("list", sizeOfAll(cells));
  return {
    id,
    name: name ? (valueFor(name, row, context) ?? MISSING) : linkToRow(row),
    page,
    line: row.line,
    item,
    depth,
    cells,
    markdown: style === "text" ? (row.markdown?.() ?? page?.text.slice(page.bodyOffset) ?? "") : undefined,
  };
}
