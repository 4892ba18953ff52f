import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ShownGroup, ShownView } from "../../mcp/widget/shapes.js";
import { isNumber, type Order } from "./arrange-rows.js";
import { RowLink, useFold } from "./group.js";
import { Scroller } from "./prose.js";
import { TaskState } from "./task.js";
import { labelOf } from "./wording.js";

interface Column {
  readonly name: string;
  readonly isLink: boolean;
  readonly style: "number" | "short" | "long";
}

interface TableProps {
  view: ShownView;
  groups: readonly ShownGroup[];
  order: Order | undefined;
  onOrder(order: Order | undefined): void;
}

const SHORT_CELL = 20;

function columnsOf({ columns, groups }: ShownView): Column[] {
  const rows = groups.flatMap((group) => group.rows);
  const title = columns.findIndex((name) => name.toLowerCase() === "title");
  return columns.map((name, index) => {
    const cells = rows.map((row) => row.cells[index] ?? "").filter(Boolean);
    const isShort = cells.every(({ length }) => length <= SHORT_CELL);
    const style =
      index > 0 && cells.length > 0 && cells.every(isNumber) ? "number" : isShort ? "short" : "long";
    // Without a title, the first column leads to the row's page.
    return { name, style, isLink: index === Math.max(title, 0) };
  });
}

function Body({ group, columns }: { group: ShownGroup; columns: readonly Column[] }): VNode {
  const { toggle, rows, more } = useFold(group);
  return (
    <tbody>
      {toggle && (
        <tr class="wide">
          <th scope="rowgroup" colSpan={columns.length}>
            {toggle}
          </th>
        </tr>
      )}
      {rows.map((row) => (
        <tr>
          {columns.map(({ isLink, style }, index) => (
            <td class={style}>
              {index === 0 && row.task && <TaskState isDone={row.task.done} />}
              {isLink ? <RowLink row={row} text={row.cells[index] || row.title} /> : row.cells[index]}
            </td>
          ))}
        </tr>
      ))}
      {more && (
        <tr class="wide">
          <td colSpan={columns.length}>{more}</td>
        </tr>
      )}
    </tbody>
  );
}

export function ViewTable({ view, groups, order, onOrder }: TableProps): VNode {
  const columns = useMemo(() => columnsOf(view), [view]);
  const head = ({ name, style }: Column, column: number): VNode => {
    const sort = order?.column !== column ? "none" : order.isDescending ? "descending" : "ascending";
    const Icon = { none: ChevronsUpDown, ascending: ArrowUp, descending: ArrowDown }[sort];
    const next = sort === "descending" ? undefined : { column, isDescending: sort === "ascending" };
    return (
      <th scope="col" class={style} aria-sort={sort}>
        <button type="button" onClick={() => onOrder(next)}>
          {labelOf(name)}
          <Icon />
        </button>
      </th>
    );
  };
  return (
    <Scroller>
      <table class="sortable">
        <thead>
          <tr>{columns.map(head)}</tr>
        </thead>
        {groups.map((group) => (
          <Body key={group.name} group={group} columns={columns} />
        ))}
      </table>
    </Scroller>
  );
}
