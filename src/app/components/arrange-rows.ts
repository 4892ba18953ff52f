import type { ShownGroup, ViewRow } from "../../mcp/widget/shapes.js";

export interface Order {
  readonly column: number;
  readonly isDescending: boolean;
}

const collator = new Intl.Collator("en", { numeric: true, sensitivity: "accent" });
const searchTexts = new WeakMap<ViewRow, string>();

function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

function searchTextOf(row: ViewRow): string {
  const { title, cells, description, task } = row;
  const text = searchTexts.get(row) ?? fold([title, ...cells, description, task?.text, task?.due].join("\n"));
  searchTexts.set(row, text);
  return text;
}

/** The rows that, with their group's name, hold every word. */
export function filtered(groups: readonly ShownGroup[], filter: string): readonly ShownGroup[] {
  const words = fold(filter).split(/\s+/).filter(Boolean);
  if (words.length === 0) return groups;
  return groups.flatMap(({ name, rows }) => {
    const wanted = words.filter((word) => !fold(name ?? "").includes(word));
    const kept = rows.filter((row) => wanted.every((word) => searchTextOf(row).includes(word)));
    return kept.length > 0 ? { name, rows: kept, count: kept.length } : [];
  });
}

export function isNumber(cell: string): boolean {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(cell);
}

/** As a view's `sort` does: numbers by value and before text, and empty cells last either way. */
export function sorted(groups: readonly ShownGroup[], order: Order | undefined): readonly ShownGroup[] {
  if (!order) return groups;
  const direction = order.isDescending ? -1 : 1;
  const compare = (a: string, b: string): number => {
    if (a === "" || b === "") return Number(a === "") - Number(b === "");
    if (isNumber(a) && isNumber(b)) return direction * (Number(a) - Number(b));
    return direction * (Number(isNumber(b)) - Number(isNumber(a)) || collator.compare(a, b));
  };
  const cellOf = (row: ViewRow): string => row.cells[order.column] ?? "";
  return groups.map((group) => ({
    ...group,
    rows: group.rows.toSorted((a, b) => compare(cellOf(a), cellOf(b))),
  }));
}
