import { Check, Minus } from "lucide-preact";
import type { VNode } from "preact";
import type { ShownItem, TaskState } from "../../screens/shapes.js";

const LABELS = { open: "Open", started: "In progress", done: "Done", cancelled: "Cancelled" };

/** An icon and not a checkbox, since nothing here writes to a page. */
export function TaskMark({ state }: { state: TaskState }): VNode {
  return (
    <span class={`task-state ${state}`} role="img" aria-label={LABELS[state]}>
      {state === "done" && <Check />}
      {state === "cancelled" && <Minus />}
    </span>
  );
}

export function DueDate({ task: { due, isOverdue } }: { task: ShownItem }): VNode | null {
  if (!due) return null;
  return (
    <span class={isOverdue ? "badge error" : "badge"}>
      {isOverdue ? "Overdue" : "Due"} {due}
    </span>
  );
}
