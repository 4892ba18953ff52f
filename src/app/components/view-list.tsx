import type { VNode } from "preact";
import type { ShownRow } from "../../screens/shapes.js";
import { drawCell, type GroupProps, useFold } from "./group.js";
import { draw } from "./markup.js";
import { Scope } from "./memory.js";
import { DueDate, TaskMark } from "./task.js";

const MAX_DEPTH = 6;

function Item({ row }: { row: ShownRow }): VNode {
  const { name, task, cells, body, depth } = row;
  const asides = cells.map(
    (text, index) => (text || row.markup[index]) && <span class="aside">{drawCell(row, index)}</span>,
  );
  if (body || !task) {
    return (
      <li>
        <span class="main">{draw(name)}</span>
        {asides}
        {body && (
          <div class="prose">
            <Scope name={row.id}>{draw(body.parts)}</Scope>
            {body.isCut && <p class="note">The rest is too long to show here.</p>}
          </div>
        )}
      </li>
    );
  }
  return (
    <li
      class={task.state ? "item task" : "item"}
      style={{ marginLeft: `${Math.min(depth, MAX_DEPTH) * 22}px` }}
    >
      <span class={task.done ? "main quiet" : "main"}>
        {task.state && <TaskMark state={task.state} />}
        {draw(task.markup)}
      </span>
      <span class="details">
        {asides}
        <span class="aside">{draw(name)}</span>
        <DueDate task={task} />
      </span>
    </li>
  );
}

export function ListGroup({ group, totals }: GroupProps): VNode {
  const { toggle, rows, more } = useFold(group);
  return (
    <div class="group">
      {toggle}
      {rows.length > 0 && (
        <ul class="rows">
          {rows.map((row) => (
            <Item key={row.id} row={row} />
          ))}
        </ul>
      )}
      {more}
      {totals}
    </div>
  );
}
