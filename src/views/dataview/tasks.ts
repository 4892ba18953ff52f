import type { Page } from "../../brain/page.js";
import { isTask } from "../../parser/items.js";
import type { Context } from "../../query/context.js";
import { type ItemNode, itemNodesOf, itemRecord, textOf } from "../../query/dataview/items.js";
import { withLinkedPages } from "../../query/dataview/shown.js";
import { toText } from "../../query/dataview/to-text.js";
import type { Row } from "../../query/rows/row.js";

interface ItemRow extends Row {
  readonly item: NonNullable<Row["item"]>;
  readonly node: ItemNode;
}

function itemRow(node: ItemNode): ItemRow {
  const { page, item } = node;
  return {
    title: page.title,
    path: page.path,
    page,
    line: item.line,
    item: { text: textOf(item), mark: isTask(item) ? item.status : undefined, due: undefined },
    fields: () => itemRecord(node).entries,
    node,
  };
}

export function taskRows(page: Page, context: Context): Row[] {
  return itemNodesOf(page, context).flatMap((node) => (isTask(node.item) ? itemRow(node) : []));
}

/** A task comes with all that is nested in it, and only there. A group inside a group is an item above its tasks. */
export function nestTasks(rows: readonly Row[], context: Context, depth = 0): Row[] {
  const selected = new Map(rows.flatMap((row) => (row.group ? [] : [[(row as ItemRow).node, row] as const])));
  const isInSelected = ({ parent }: ItemNode): boolean =>
    parent !== undefined && (selected.has(parent) || isInSelected(parent));
  const outline = (node: ItemNode, level: number): Row[] => {
    // `FLATTEN … AS visual` is how a query changes what a task shows.
    const given = selected.get(node)?.computed;
    const visual = given?.get("visual") ?? given?.get("text");
    const row = itemRow(node);
    const text = visual ? toText(visual, context) : row.item.text;
    context.budget.spend(5 + text.length / 4);
    const { linkedPages } = withLinkedPages(text, row.path, context);
    const own = { ...row, item: { ...row.item, text, linkedPages }, depth: level };
    return [own, ...node.children.flatMap((child) => outline(child, level + 1))];
  };
  return [
    ...rows.flatMap((row) =>
      row.group ? [{ ...row, depth }, ...nestTasks(row.group.members, context, depth + 1)] : [],
    ),
    ...[...selected.keys()].flatMap((node) => (isInSelected(node) ? [] : outline(node, depth))),
  ];
}
