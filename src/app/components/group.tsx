import { ChevronDown } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ShownGroup, ViewRow } from "../../mcp/widget/shapes.js";
import { PageLink } from "./links.js";
import { useBatches } from "./use-batches.js";
import { formatNumber } from "./wording.js";

interface Fold {
  /** Absent where the view is not grouped. */
  readonly toggle: VNode | undefined;
  readonly rows: readonly ViewRow[];
  readonly more: VNode | undefined;
}

/** What a group shows now, the same in a list and in a table. */
export function useFold({ name, count, rows }: ShownGroup): Fold {
  const [isOpen, setOpen] = useState(true);
  const [shown, more] = useBatches(isOpen ? rows : [], name === undefined ? 50 : 15);
  const toggle = (
    <button type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      <ChevronDown />
      <span>{name}</span> <span class="badge">{formatNumber(count)}</span>
    </button>
  );
  return { toggle: name === undefined ? undefined : toggle, rows: shown, more };
}

export function RowLink({ row: { path, title }, text = title }: { row: ViewRow; text?: string }): VNode {
  return path === undefined ? <span>{text}</span> : <PageLink to={{ path }}>{text}</PageLink>;
}
