import { Check } from "lucide-preact";
import type { VNode } from "preact";
import type { ViewRow } from "../../mcp/widget/shapes.js";

/** A mark and no checkbox, since nothing here writes to a page. */
export function TaskState({ isDone }: { isDone: boolean }): VNode {
  return (
    <span class={isDone ? "task-state done" : "task-state"} role="img" aria-label={isDone ? "Done" : "Open"}>
      {isDone && <Check />}
    </span>
  );
}

export function DueDate({
  task,
  today,
}: {
  task: NonNullable<ViewRow["task"]>;
  today: string;
}): VNode | null {
  if (!task.due) return null;
  const isOverdue = !task.done && task.due < today;
  return (
    <span class={isOverdue ? "badge error" : "badge"}>
      {isOverdue ? "Overdue" : "Due"} {task.due}
    </span>
  );
}
