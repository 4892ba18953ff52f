import { range, uniq } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { depthOf } from "../parser/expression.js";
import { quoteAll } from "../platform/text.js";
import type { Matches } from "../search/matches.js";
import { type Context, type Term, withoutNotes } from "./context.js";
import { sizeOfAll } from "./cost.js";
import { valueFor } from "./evaluate.js";
import { filtered } from "./filter.js";
import { formatValue } from "./format.js";
import type { Plan, SortKey, Step, Summary } from "./plan.js";
import type { Row } from "./rows/row.js";
import { noteUnknownFields } from "./unknown-fields.js";
import { leavesOf, MISSING, type Value } from "./value.js";

/** What a plan selects. */
export interface Selection {
  /** These are groups, once a step has grouped. */
  readonly rows: readonly Row[];
  /** What the groups were made of, less any that a limit dropped. */
  readonly members?: readonly Row[];
  /** How many rows there were before any limit or grouping, and how many groups before any limit. */
  readonly total: number;
  readonly groupTotal?: number;
  /** One for each summary, over all rows. */
  readonly figures?: readonly Value[];
  readonly matches?: Matches;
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
  for (const step of plan.steps) {
    context.budget.task = describeTask(
      TASKS[step.kind],
      step.kind === "summarize" ? step.summaries : termsIn(step),
    );
    selection = await runStep(step, selection, context);
  }
  context.budget.task = "Checking the fields";
  noteUnknownFields(termsOnRows(plan), givenFields(plan), source, context);
  return selection;
}

const TASKS: Readonly<Record<Step["kind"], string>> = {
  compute: "Computing",
  filter: "Filtering by",
  search: "The search",
  sort: "Sorting by",
  flatten: "Flattening",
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
  if (step.kind === "filter") return step.terms;
  if (step.kind === "sort") return step.keys.map(({ term }) => term);
  if (step.kind === "summarize") return step.summaries.map(({ term }) => term);
  return "term" in step ? [step.term] : [];
}

/** The steps after a summary read the groups, whose fields are the figures. No other term can have those. */
function termsOnRows(plan: Plan): Term[] {
  const last = plan.steps.findIndex(({ kind }) => kind === "summarize");
  return termsOf(last < 0 ? plan : { ...plan, steps: plan.steps.slice(0, last + 1) });
}

function givenFields({ steps }: Plan): string[] {
  return steps.flatMap((step) => (step.kind === "flatten" || step.kind === "compute" ? step.name : []));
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
    case "flatten": {
      const values = await valuesOf(step.term, rows, context);
      const flattened = rows.flatMap((row, index) => {
        const value = values[index] ?? MISSING;
        const items = value.type === "list" ? value.items : [value];
        context.budget.spend(items.length * COPY_STEPS, "making a row for each item");
        return items.map((item) => withFields(row, [[step.name, item]]));
      });
      return withRows(flattened);
    }
    case "group": {
      const groups = await grouped(rows, step, context);
      return { ...selection, rows: groups, members: rows, groupTotal: groups.length };
    }
    case "summarize":
      return step.summaries.length > 0 ? summarized(selection, step.summaries, context) : selection;
    case "limit":
      return step.of === "members" && selection.members
        ? { ...selection, members: selection.members.slice(0, step.count) }
        : { ...selection, rows: rows.slice(0, step.count) };
  }
}

/** Copying a row takes as long as this many steps. */
const COPY_STEPS = 20;
/** Ordering and naming a group takes this many times as long as reading its key. */
const GROUP_STEPS = 10;

function withFields(row: Row, fields: readonly (readonly [string, Value])[]): Row {
  return { ...row, computed: new Map([...(row.computed ?? []), ...fields]) };
}

export async function valuesOf(term: Term, rows: readonly Row[], context: Context): Promise<Value[]> {
  const values = new Array<Value>(rows.length);
  for (let index = 0; index < rows.length; index++) {
    values[index] = valueFor(term, rows[index] as Row, context) ?? MISSING;
    if (context.budget.isPauseDue) await context.budget.pause();
  }
  return values;
}

async function search(
  rows: readonly Row[],
  { words, needsEveryWord }: Extract<Step, { kind: "search" }>,
  context: Context,
): Promise<Selection> {
  const matches = await context.reader.search(words);
  const wanted = new Set(rows.map(({ page }) => page));
  for (const note of matches.notes) context.notes.add(note);
  const { pages, total, complete } = matches.best(
    wanted.size,
    (page) => wanted.has(page) && (!needsEveryWord || matches.hasEveryWord(page)),
  );
  const rowsByPage = new Map<Page | undefined, Row[]>(pages.map((page) => [page, []]));
  for (const row of rows) rowsByPage.get(row.page)?.push(row);
  const found = [...rowsByPage.values()].flat();
  return {
    rows: found,
    total: found.length,
    matches,
    complete,
    partial: total - complete,
  };
}

async function sorted(rows: readonly Row[], keys: readonly SortKey[], context: Context): Promise<Row[]> {
  context.budget.spend(rows.length * Math.log2(rows.length + 1), "sorting");
  const orderings: ((a: number, b: number) => number)[] = [];
  for (const { term, isDescending } of keys) {
    const values = await valuesOf(term, rows, context);
    term.language.checkOrder?.(term, values, rows, context);
    orderings.push(term.language.ordering(values, isDescending));
  }
  const compare = (a: number, b: number): number => {
    for (const ordering of orderings) {
      const order = ordering(a, b);
      if (order !== 0) return order;
    }
    return 0;
  };
  return inOrder(rows, compare);
}

function inOrder<T>(items: readonly T[], compare: (a: number, b: number) => number): T[] {
  return range(items.length)
    .sort(compare)
    .map((index) => items[index] as T);
}

async function grouped(
  rows: readonly Row[],
  { name, term, spreadsLists }: Extract<Step, { kind: "group" }>,
  context: Context,
): Promise<Row[]> {
  const values = await valuesOf(term, rows, context);
  term.language.checkGrouping?.(term.label, values, context);
  const keysIn = (value: Value): readonly Value[] => {
    const items = spreadsLists ? leavesOf(value) : [value];
    return items.length > 0 ? items : [MISSING];
  };
  // Rows that share a value mostly share the very object, which then is named once.
  const keysByValue = new Map([...new Set(values)].map((value) => [value, keysIn(value)]));
  const distinct = [...new Set([...keysByValue.values()].flat())];
  const groups = new Map<string, { key: Value; members: Row[] }>();
  const membersByKey = new Map<Value, Row[]>();
  for (const [index, identity] of term.language.identities(distinct).entries()) {
    const key = distinct[index] as Value;
    const group = groups.get(identity) ?? { key, members: [] };
    groups.set(identity, group);
    membersByKey.set(key, group.members);
  }
  rows.forEach((row, index) => {
    for (const key of keysByValue.get(values[index] as Value) ?? []) {
      const members = membersByKey.get(key) as Row[];
      if (members.at(-1) !== row) members.push(row);
    }
  });
  const found = [...groups.values()];
  const keys = found.map(({ key }) => key);
  context.budget.spend(sizeOfAll(keys) * GROUP_STEPS, "making groups");
  return inOrder(found, term.language.ordering(keys, false)).map((group) => ({
    title: formatValue(group.key),
    path: "",
    page: undefined,
    group,
    computed: new Map([[name, group.key]]),
  }));
}

async function summarized(
  selection: Selection,
  summaries: readonly Summary[],
  context: Context,
): Promise<Selection> {
  const figuresOf = async (rows: readonly Row[], context: Context): Promise<[string, Value][]> => {
    const figures: [string, Value][] = [];
    for (const { label, term, reduce } of summaries)
      figures.push([label, reduce(await valuesOf(term, rows, context), rows, context)]);
    return figures;
  };
  const figures = (await figuresOf(selection.members ?? selection.rows, context)).map(([, figure]) => figure);
  if (!selection.members) return { ...selection, figures };
  // What a group would note has been noted for all rows.
  const quiet = withoutNotes(context);
  const rows: Row[] = [];
  for (const row of selection.rows)
    rows.push(withFields(row, await figuresOf(row.group?.members ?? [], quiet)));
  return { ...selection, rows, figures };
}
