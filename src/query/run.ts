import { uniq } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { depthOf } from "../parser/expression.js";
import { formatNumber, plural, quoteAll } from "../platform/text.js";
import type { Matches } from "../search/matches.js";
import type { Context, Term } from "./context.js";
import { filtered } from "./filter.js";
import { DEPTH, followed } from "./follow.js";
import { grouped, summarized, withoutOtherMembers } from "./group.js";
import type { Plan, Step, Summary } from "./plan.js";
import { filled, flattened } from "./reshape.js";
import { pageRows, type Row } from "./rows/row.js";
import { sorted } from "./sort.js";
import { noteUnknownFields } from "./unknown-fields.js";
import type { Value } from "./value.js";

/** What a plan selects. */
export interface Selection {
  /** These are groups, once a step has grouped. */
  readonly rows: readonly Row[];
  /** What the groups were made of, less any that a limit dropped. */
  readonly members?: readonly Row[];
  /** How many rows there were before any limit or grouping, and how many groups before any limit. */
  readonly total: number;
  readonly groupTotal?: number;
  /** A value for each summary, over all the rows that there were at that step. */
  readonly figures?: {
    readonly summaries: readonly Summary[];
    readonly values: readonly Value[];
    readonly covers: number;
  };
  readonly matches?: Matches<Page>;
  /** Of the pages that a search found, how many have every word, and how many only some. */
  readonly complete?: number;
  readonly partial?: number;
}

export async function runPlan(plan: Plan, context: Context): Promise<Selection> {
  for (const language of new Set(termsOf(plan).map((term) => term.language))) await language.prepare?.();
  context.budget.task = "Finding the rows";
  // Once the budget is spent, a further view is refused before its rows are made.
  context.budget.spend(1);
  const source = await plan.source(context);
  context.budget.spend(source.length);
  let selection: Selection = { rows: source, total: source.length };
  /** The rows that a view's fields and values are looked for in: all of them, in their final shape. */
  let checked = source;
  for (const step of plan.steps) {
    context.budget.task = describeTask(
      TASKS[step.kind],
      step.kind === "summarize" ? step.summaries : termsIn(step),
    );
    selection = await runStep(step, selection, context);
    // A chain ends where a page lacks its field, so only one that the whole brain lacks is a typo.
    if (step.kind === "follow") checked = [...selection.rows, ...pageRows(context.pages)];
    if (step.kind === "flatten" && step.needsItem && selection.total > 0) checked = selection.rows;
  }
  context.budget.task = "Checking the fields";
  noteUnknownFields(termsOnRows(plan), givenFields(plan), checked, context);
  return selection;
}

const TASKS: Readonly<Record<Step["kind"], string>> = {
  compute: "Computing",
  filter: "Filtering by",
  search: "The search",
  sort: "Sorting by",
  fill: "Filling",
  flatten: "Flattening",
  follow: "Following",
  having: "Filtering by",
  group: "Grouping by",
  summarize: "Computing",
  limit: "The limit",
};

/** How a refusal names a step: "Sorting by `due`". */
export function describeTask(action: string, terms: readonly { readonly label: string }[]): string {
  return `${action} ${quoteAll(uniq(terms.map(({ label }) => label)).slice(0, 5))}`.trim();
}

function termsOf({ steps, columns }: Plan): Term[] {
  return [...steps.flatMap(termsIn), ...columns];
}

function termsIn(step: Step): readonly Term[] {
  if (step.kind === "filter" || step.kind === "having") return step.terms;
  if (step.kind === "follow") return typeof step.along === "string" ? [] : [step.along];
  if (step.kind === "sort") return step.keys.map(({ term }) => term);
  if (step.kind === "summarize") return step.summaries.map(({ term }) => term);
  return "term" in step ? [step.term] : [];
}

/** The steps after a summary read the groups, whose fields are the figures. No other term can have those. */
function termsOnRows(plan: Plan): Term[] {
  const steps = plan.steps.filter(({ kind }) => kind !== "having");
  const last = steps.findLastIndex(({ kind }) => kind === "summarize");
  return termsOf({ ...plan, steps: last < 0 ? steps : steps.slice(0, last + 1) });
}

function givenFields({ steps }: Plan): string[] {
  return steps.flatMap((step) => {
    if (step.kind === "follow") return DEPTH;
    return step.kind === "compute" || (step.kind === "flatten" && !step.needsItem) ? step.name : [];
  });
}

async function runStep(step: Step, selection: Selection, context: Context): Promise<Selection> {
  const { rows } = selection;
  const withRows = (next: readonly Row[]): Selection => ({
    ...selection,
    rows: next,
    ...(selection.members ? { groupTotal: next.length } : { total: next.length }),
  });
  switch (step.kind) {
    case "compute": {
      const { name, term } = step;
      const formula = { term, depth: depthOf(term.expression), results: new Map() };
      if (!context.formulas.has(name.toLowerCase())) context.formulas.set(name.toLowerCase(), formula);
      context.formulas.set(name, formula);
      return selection;
    }
    case "filter":
      return withRows(await filtered(rows, step, context));
    case "search":
      return search(rows, step, context);
    case "sort":
      if (step.keys.length === 0) return selection;
      return { ...selection, rows: await sorted(rows, step.keys, context) };
    case "fill":
      return withRows(await filled(rows, step, context));
    case "flatten":
      return withRows(await flattened(rows, step, context));
    case "follow":
      return withRows(await followed(rows, step, context));
    case "having":
      return passingGroups(selection, step.terms, context);
    case "group": {
      const groups = await grouped(rows, step, context);
      return { ...selection, rows: groups, members: rows, groupTotal: groups.length };
    }
    case "summarize": {
      const { summaries } = step;
      if (summaries.length === 0) return selection;
      const covered = selection.members ?? rows;
      const { values, groups } = await summarized(covered, selection.members ? rows : [], summaries, context);
      return {
        ...selection,
        rows: selection.members ? groups : rows,
        figures: { summaries, values, covers: covered.length },
      };
    }
    case "limit":
      return step.of === "members" && selection.members
        ? { ...selection, members: selection.members.slice(0, step.count) }
        : { ...selection, rows: rows.slice(0, step.count) };
  }
}

async function passingGroups(
  selection: Selection,
  terms: readonly Term[],
  context: Context,
): Promise<Selection> {
  const passing = await filtered(selection.rows, { kind: "filter", terms }, context);
  const { rows, members } = withoutOtherMembers(passing, selection.members ?? []);
  if (selection.total > 0)
    context.notes.add(
      `\`having\` keeps ${formatNumber(rows.length)} of ${plural(selection.rows.length, "group")}.`,
    );
  return { ...selection, rows, members, total: members.length, groupTotal: rows.length };
}

async function search(
  rows: readonly Row[],
  { words, needsEveryWord }: Extract<Step, { kind: "search" }>,
  context: Context,
): Promise<Selection> {
  const matches = await context.reader.search(words);
  const wanted = new Set(rows.map(({ path }) => path));
  for (const note of matches.notes) context.notes.add(note);
  const { pages, total, complete } = matches.best(
    wanted.size,
    (page, hasEveryWord) => wanted.has(page.path) && (hasEveryWord || !needsEveryWord),
  );
  if (rows[0]?.table)
    context.notes.add(
      "`search` keeps all rows of each page or file that has the words. To choose rows, use `where`.",
    );
  const rowsByPage = new Map<string, Row[]>(pages.map(({ path }) => [path, []]));
  for (const row of rows) rowsByPage.get(row.path)?.push(row);
  const found = [...rowsByPage.values()].flat();
  return {
    rows: found,
    total: found.length,
    matches,
    complete,
    partial: total - complete,
  };
}
