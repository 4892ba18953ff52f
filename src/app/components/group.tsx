import { ChevronDown } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { ShownGroup, ShownRow } from "../../screens/shapes.js";
import { draw } from "./markup.js";
import { useRemembered } from "./memory.js";
import { useBatches } from "./use-batches.js";
import { formatNumber } from "./wording.js";

export interface GroupProps {
  group: ShownGroup;
  /** Drawn below its rows. */
  totals: VNode | undefined;
}

interface Fold {
  /** Absent where the view is not grouped. */
  readonly toggle: VNode | undefined;
  readonly rows: readonly ShownRow[];
  readonly more: VNode | undefined;
}

/** What a group shows now, the same in a list and in a table. */
export function useFold({ name, count, rows }: ShownGroup): Fold {
  const [isOpen, setOpen] = useRemembered("open", true);
  const [shown, more] = useBatches(isOpen ? rows : [], name === undefined ? 50 : 15, "rows");
  if (name === undefined) return { toggle: undefined, rows: shown, more };
  const toggle = (
    <button type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      <ChevronDown />
      <span>{name}</span>{" "}
      <span class="badge">
        {rows.length < count && `${formatNumber(rows.length)} of `}
        {formatNumber(count)}
      </span>
    </button>
  );
  return { toggle, rows: shown, more };
}

export function drawCell({ cells, markup }: ShownRow, column: number): ComponentChildren {
  return draw(markup[column] ?? [cells[column] ?? ""]);
}
