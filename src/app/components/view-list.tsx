import type { VNode } from "preact";
import type { ShownGroup, ViewRow } from "../../mcp/widget/shapes.js";
import { RowLink, useFold } from "./group.js";
import { DueDate, TaskState } from "./task.js";

function Item({ row, today }: { row: ViewRow; today: string }): VNode {
  const { task, description } = row;
  const aside = description && <span class="aside">{description}</span>;
  if (!task) {
    return (
      <li>
        <span class="main">
          <RowLink row={row} />
        </span>
        {aside}
      </li>
    );
  }
  return (
    <li class="task">
      <span class={task.done ? "main quiet" : "main"}>
        <TaskState isDone={task.done} />
        {task.text}
      </span>
      <span class="details">
        {aside}
        <span class="aside">
          <RowLink row={row} />
        </span>
        <DueDate task={task} today={today} />
      </span>
    </li>
  );
}

export function ListGroup({ group, today }: { group: ShownGroup; today: string }): VNode {
  const { toggle, rows, more } = useFold(group);
  return (
    <div class="group">
      {toggle}
      {rows.length > 0 && (
        <ul class="rows">
          {rows.map((row) => (
            <Item row={row} today={today} />
          ))}
        </ul>
      )}
      {more}
    </div>
  );
}
