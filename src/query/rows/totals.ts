import { amountOf } from "../../parser/amount.js";
import type { TableRow } from "../../parser/tables.js";

const LABEL =
  /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt\w*|totaa?le?|somme|suma|итого|合計|合计|总计)(?!\p{L})/iu;
const BARE_LABEL = /^(grand )?total:?$/i;

/**
 * The places of the rows that sum up others. A label is not enough, as `Total storage` may be one quota among many:
 * a figure must be the sum of those above it, since the last total or in all. Only a last row that is just `Total` needs none.
 */
export function totalsAmong(rows: readonly TableRow[]): Set<number> {
  const totals = new Set<number>();
  const labels = rows.map(({ cells }) => cells.find((cell) => cell.length > 0)?.[0]?.text ?? "");
  if (!labels.some((label) => LABEL.test(label))) return totals;
  const [inAll, sinceLast] = [new Sums(), new Sums()];
  for (const [index, { cells }] of rows.entries()) {
    const figures = cells.map(([item]) => item && amountOf(item.text)?.value);
    const label = labels[index] ?? "";
    const addsUp = LABEL.test(label) && (sinceLast.isMetBy(figures) || inAll.isMetBy(figures));
    if (addsUp || (index === rows.length - 1 && BARE_LABEL.test(label))) {
      totals.add(index);
      sinceLast.clear();
    } else for (const sums of [inAll, sinceLast]) sums.add(figures);
  }
  return totals;
}

type Figures = readonly (number | undefined)[];

/** A running sum for each column. */
class Sums {
  readonly #byColumn = new Map<number, number>();

  add(figures: Figures): void {
    for (const [column, figure] of figures.entries())
      if (figure) this.#byColumn.set(column, (this.#byColumn.get(column) ?? 0) + figure);
  }

  /** Each figure may have been rounded for show. */
  isMetBy(figures: Figures): boolean {
    return [...this.#byColumn].some(
      ([column, sum]) => Math.abs(sum - (figures[column] ?? NaN)) <= Math.abs(sum) / 1000,
    );
  }

  clear(): void {
    this.#byColumn.clear();
  }
}
