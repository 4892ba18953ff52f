import { type Context, withoutNotes } from "./context.js";
import { sizeOfAll } from "./cost.js";
import { valuesOf } from "./evaluate.js";
import { formatValue } from "./format.js";
import type { Step, Summary } from "./plan.js";
import { type Row, withFields } from "./rows/row.js";
import { inOrder } from "./sort.js";
import { leavesOf, MISSING, type Value } from "./value.js";

/** Ordering and naming a group takes this many times as long as reading its key. */
const GROUP_STEPS = 10;

/** A row for each group, in the order of their keys. */
export async function grouped(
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
  const groups = new Map<string, { key: Value; places: number[] }>();
  const placesByKey = new Map<Value, number[]>();
  for (const [index, identity] of term.language.identities(distinct).entries()) {
    const key = distinct[index] as Value;
    const group = groups.get(identity) ?? { key, places: [] };
    groups.set(identity, group);
    placesByKey.set(key, group.places);
  }
  values.forEach((value, place) => {
    for (const key of keysByValue.get(value) ?? []) {
      const places = placesByKey.get(key) as number[];
      if (places.at(-1) !== place) places.push(place);
    }
  });
  const found = [...groups.values()];
  const keys = found.map(({ key }) => key);
  context.budget.spend(sizeOfAll(keys) * GROUP_STEPS, "making groups");
  return inOrder(found, term.language.ordering(keys, false)).map(({ key, places }) => ({
    title: formatValue(key),
    path: "",
    page: undefined,
    group: { key, places, members: places.map((place) => rows[place] as Row) },
    computed: new Map([[name, key]]),
  }));
}

/** Of the rows that were grouped, keeps those that are in one of these groups. */
export function withoutOtherMembers(
  groups: readonly Row[],
  all: readonly Row[],
): { rows: Row[]; members: Row[] } {
  const kept = new Set(groups.flatMap(({ group }) => group?.members ?? []));
  const members = all.filter((row) => kept.has(row));
  const placeOf = new Map(members.map((row, place) => [row, place]));
  const rows = groups.map(({ group, ...row }) =>
    group
      ? { ...row, group: { ...group, places: group.members.map((one) => placeOf.get(one) as number) } }
      : row,
  );
  return { rows, members };
}

/** Each summary's figure for all rows, and their groups with the figures as fields. A row is read only once. */
export async function summarized(
  rows: readonly Row[],
  groups: readonly Row[],
  summaries: readonly Summary[],
  context: Context,
): Promise<{ values: Value[]; groups: readonly Row[] }> {
  // What a group would note has been noted for all rows.
  const quiet = withoutNotes(context);
  const values: Value[] = [];
  const figures = new Map(groups.map((row): [Row, [string, Value][]] => [row, []]));
  for (const { label, term, reduce } of summaries) {
    const column = await valuesOf(term, rows, context);
    values.push(reduce(column, rows, context));
    for (const [row, fields] of figures) {
      const { places = [], members = [] } = row.group ?? {};
      const own = places.map((place) => column[place] as Value);
      context.budget.spend(sizeOfAll(own));
      fields.push([label, reduce(own, members, quiet)]);
      if (context.budget.isPauseDue) await context.budget.pause();
    }
  }
  return { values, groups: [...figures].map(([row, fields]) => withFields(row, fields)) };
}
