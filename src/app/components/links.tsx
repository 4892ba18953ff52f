import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Destination } from "../../mcp/widget/shapes.js";

/** How links open. The studio leaves that to the browser; the widget, in its sandbox, cannot. */
export interface Navigation {
  hrefOf(to: Destination): string;
  openPage?(to: Destination): void;
  openWeb?(url: string): void;
}

export const NavigationContext = createContext<Navigation>({ hrefOf: () => "#" });

function instead<T>(open: ((target: T) => void) | undefined, target: T): (event: Event) => void {
  return (event) => {
    if (!open) return;
    event.preventDefault();
    open(target);
  };
}

export function PageLink({ to, children }: { to: Destination; children: ComponentChildren }): VNode {
  const { hrefOf, openPage } = useContext(NavigationContext);
  return (
    <a href={hrefOf(to)} title={to.path} onClick={instead(openPage, to)}>
      {children}
    </a>
  );
}

export function WebLink({ url, children }: { url: string; children: ComponentChildren }): VNode {
  const { openWeb } = useContext(NavigationContext);
  return (
    <a class="web" href={url} title={url} target="_blank" rel="noreferrer" onClick={instead(openWeb, url)}>
      {children}
    </a>
  );
}
