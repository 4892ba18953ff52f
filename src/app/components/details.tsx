import type { ComponentChildren, VNode } from "preact";
import { useRemembered } from "./memory.js";

interface DetailsProps {
  /** Tells it from the others in its scope. */
  name: string | number;
  startsOpen?: boolean;
  class?: string;
  line?: number | undefined;
  children: ComponentChildren;
}

/** A `<details>` that Back and reload find as it was left. */
export function Details({ name, startsOpen = false, line, ...rest }: DetailsProps): VNode {
  const [isOpen, setOpen] = useRemembered(`details ${name}`, startsOpen);
  return (
    <details
      {...rest}
      data-line={line}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    />
  );
}
