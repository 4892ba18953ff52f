import { amountOf } from "./amount.js";

const WORD = String.raw`(?:grand |sub-?)?totals?|(?:zwischen)?summe|sum|gesamt\w*|totaa?le?|somme|suma|итого|合計|合计|总计`;
/** `Total`, `Total costs`, and `North Total` as a spreadsheet labels its subtotals. */
const LABEL = new RegExp(String.raw`^(?:${WORD})(?!\p{L})| (?:${WORD}):?$`, "iu");
const BARE_LABEL = /^(grand )?total:?$/i;

/**
 * The places of the rows that sum up others. A label is not enough, as `Total storage` may be one quota among many:
 * a figure must be the sum of those above it, since the last total or in all.
 */
export function totalsAmong<Cell>(
  rows: readonly (readonly Cell[])[],
  textOf: (cell: Cell) => string,
): Set<number> {
  const totals = new Set<number>();
  const isLabelled = rows.map((cells) => LABEL.test(labelOf(cells, textOf)));
  const [inAll, sinceLast] = [new Sums(), new Sums()];
  for (const [index, cells] of rows.slice(0, isLabelled.lastIndexOf(true) + 1).entries()) {
    const figures = cells.map((cell) => amountOf(textOf(cell))?.value);
    if (isLabelled[index] && (sinceLast.isMetBy(figures) || inAll.isMetBy(figures))) {
      totals.add(index);
      sinceLast.clear();
    } else for (const sums of [inAll, sinceLast]) sums.add(figures);
  }
  return totals;
}

/** Whether the last row is labelled as nothing but the total, whatever its figures. */
export function endsWithTotal<Cell>(
  rows: readonly (readonly Cell[])[],
  textOf: (cell: Cell) => string,
): boolean {
  return BARE_LABEL.test(labelOf(rows.at(-1) ?? [], textOf));
}

function labelOf<Cell>(cells: readonly Cell[], textOf: (cell: Cell) => string): string {
  const cell = cells.find((one) => textOf(one) !== "");
  return cell === undefined ? "" : textOf(cell);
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
