import { plural, quote } from "../platform/text.js";
import type { Context } from "./context.js";
import { valuesOf } from "./evaluate.js";
import type { Step } from "./plan.js";
import { type Row, withFields } from "./rows/row.js";
import { MISSING, type Value } from "./value.js";

// The steps that give rows another value for one field.

/** Copying a row takes as long as this many steps. */
const COPY_STEPS = 8;

export async function filled(
  rows: readonly Row[],
  { name, term }: Extract<Step, { kind: "fill" }>,
  context: Context,
): Promise<Row[]> {
  const values = await valuesOf(term, rows, context);
  let above: { readonly value: Value; readonly holder: unknown } | undefined;
  return rows.map((row, index) => {
    const [value = MISSING, holder] = [values[index], holderOf(row)];
    if (value.type !== "missing") above = { value, holder };
    if (value.type !== "missing" || !above || above.holder !== holder) return row;
    context.budget.spend(COPY_STEPS);
    return withFields(row, [[name, above.value]]);
  });
}

/** The table or the page that a row is a part of. */
function holderOf({ table, line, path }: Row): unknown {
  return table ?? (line === undefined ? undefined : path);
}

export async function flattened(
  rows: readonly Row[],
  { name, term, needsItem }: Extract<Step, { kind: "flatten" }>,
  context: Context,
): Promise<Row[]> {
  const values = await valuesOf(term, rows, context);
  const copies: Row[] = [];
  let empty = 0;
  for (const [index, row] of rows.entries()) {
    const value = values[index] ?? MISSING;
    const all = value.type === "list" ? value.items : [value];
    const items = needsItem ? all.filter(({ type }) => type !== "missing") : all;
    if (items.length === 0) empty++;
    context.budget.spend(items.length * COPY_STEPS, "making a row for each item");
    for (const item of items) copies.push(withFields(row, [[name, item]]));
    if (context.budget.isPauseDue) await context.budget.pause();
  }
  if (needsItem && empty > 0)
    context.notes.add(`\`flatten\` leaves out ${plural(empty, "row")} with nothing in ${quote(name)}.`);
  return copies;
}
