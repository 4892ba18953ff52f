import { range } from "es-toolkit";
import type { Context } from "./context.js";
import { valuesOf } from "./evaluate.js";
import type { SortKey } from "./plan.js";
import type { Row } from "./rows/row.js";

export async function sorted(
  rows: readonly Row[],
  keys: readonly SortKey[],
  context: Context,
): Promise<Row[]> {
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

/** `compare` takes two indexes. */
export function inOrder<T>(items: readonly T[], compare: (a: number, b: number) => number): T[] {
  return range(items.length)
    .sort(compare)
    .map((index) => items[index] as T);
}
