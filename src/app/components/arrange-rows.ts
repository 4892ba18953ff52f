import type { ShownGroup, ShownRow } from "../../screens/shapes.js";

export interface Order {
  /** By name, since its position changes when the view is edited. */
  readonly column: string;
  readonly isDescending: boolean;
}

const searchTexts = new WeakMap<ShownRow, string>();

function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

function searchTextOf(row: ShownRow): string {
  const { title, cells, description, task } = row;
  const text = searchTexts.get(row) ?? fold([title, ...cells, description, task?.text, task?.due].join("\n"));
  searchTexts.set(row, text);
  return text;
}

/** The rows that, with their group's name, hold every word. */
export function filtered(groups: readonly ShownGroup[], filter: string): readonly ShownGroup[] {
  const words = fold(filter).split(/\s+/).filter(Boolean);
  if (words.length === 0) return groups;
  return groups.flatMap((group) => {
    const wanted = words.filter((word) => !fold(group.name ?? "").includes(word));
    const rows = group.rows.filter((row) => wanted.every((word) => searchTextOf(row).includes(word)));
    return rows.length > 0 ? { ...group, rows } : [];
  });
}

/** By the server's ranks. Cells that have none are last either way. */
export function sorted(
  groups: readonly ShownGroup[],
  columns: readonly string[],
  order: Order | undefined,
): readonly ShownGroup[] {
  const column = order ? columns.indexOf(order.column) : -1;
  if (!order || column < 0) return groups;
  const sortKey = ({ ranks }: ShownRow): number =>
    ranks[column]?.[order.isDescending ? 1 : 0] ?? Number.MAX_SAFE_INTEGER;
  return groups.map((group) => ({ ...group, rows: group.rows.toSorted((a, b) => sortKey(a) - sortKey(b)) }));
}
