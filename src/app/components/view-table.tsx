import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { ShownRow, ShownView } from "../../screens/shapes.js";
import type { Order } from "./arrange-rows.js";
import { drawCell, type GroupProps, useFold } from "./group.js";
import { draw } from "./markup.js";
import { Scroller } from "./scroller.js";
import { TaskMark } from "./task.js";

type Layouts = Pick<ShownView, "layouts">;

interface TableProps {
  view: ShownView;
  order: Order | undefined;
  onOrder(order: Order | undefined): void;
  children: ComponentChildren;
}

function Row({ row, layouts }: { row: ShownRow } & Layouts): VNode {
  const { name, task, cells } = row;
  const dueColumn = Math.max(cells.indexOf(task?.due ?? ""), 0);
  return (
    <tr>
      {layouts.map((layout, column) => (
        <td class={layout}>
          {column === 0 && task?.state && <TaskMark state={task.state} />}
          {drawCell(row, column)}
          {column === dueColumn && task?.isOverdue && <span class="badge error">Overdue</span>}
          {column === 0 && name.length > 0 && <span class="origin">{draw(name)}</span>}
        </td>
      ))}
    </tr>
  );
}

export function TableGroup({ group, totals, layouts }: GroupProps & Layouts): VNode {
  const { toggle, rows, more } = useFold(group);
  const wide = (content: ComponentChildren): VNode => (
    <tr class="wide">
      <td colSpan={layouts.length}>{content}</td>
    </tr>
  );
  return (
    <tbody>
      {toggle && (
        <tr class="wide">
          <th scope="rowgroup" colSpan={layouts.length}>
            {toggle}
          </th>
        </tr>
      )}
      {rows.map((row) => (
        <Row key={row.id} row={row} layouts={layouts} />
      ))}
      {more && wide(more)}
      {totals && wide(totals)}
    </tbody>
  );
}

export function ViewTable({
  view: { columns, headings, layouts },
  order,
  onOrder,
  children,
}: TableProps): VNode {
  const head = (heading: string, index: number): VNode => {
    const column = columns[index] ?? "";
    const sort = order?.column !== column ? "none" : order.isDescending ? "descending" : "ascending";
    const Icon = { none: ChevronsUpDown, ascending: ArrowUp, descending: ArrowDown }[sort];
    const next = sort === "descending" ? undefined : { column, isDescending: sort === "ascending" };
    return (
      <th scope="col" class={layouts[index]} aria-sort={sort}>
        <button type="button" onClick={() => onOrder(next)}>
          {heading}
          <Icon />
        </button>
      </th>
    );
  };
  return (
    <Scroller>
      <table class="sortable">
        <thead>
          <tr>{headings.map(head)}</tr>
        </thead>
        {children}
      </table>
    </Scroller>
  );
}
