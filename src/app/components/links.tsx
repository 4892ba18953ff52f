import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Destination } from "../../screens/shapes.js";
import { reveal } from "./scrolling.js";

/** How links open. The studio leaves that to the browser; the widget, in its sandbox, cannot. */
export interface Navigation {
  hrefOf(to: Destination): string;
  openPage?(to: Destination, opener: HTMLElement): void;
  openWeb?(url: string): void;
}

export const NavigationContext = createContext<Navigation>({ hrefOf: () => "#" });

type Click = Event & { readonly currentTarget: HTMLElement };

function instead<T>(
  open: ((target: T, link: HTMLElement) => void) | undefined,
  target: T,
): (event: Click) => void {
  return (event) => {
    if (!open) return;
    event.preventDefault();
    open(target, event.currentTarget);
  };
}

/** Scrolls to a place in the page that the link stands in, if it leads to one. */
function revealHere(to: Destination, link: HTMLElement): boolean {
  const prose = link.closest(".page")?.querySelector<HTMLElement>(".prose");
  return prose?.dataset.path === to.path && reveal(prose, to);
}

export function PageLink({ to, children }: { to: Destination; children: ComponentChildren }): VNode {
  const { hrefOf, openPage } = useContext(NavigationContext);
  const follow = (event: Click & { readonly currentTarget: HTMLAnchorElement }): void => {
    const link = event.currentTarget;
    // A browser follows a link itself, but does nothing for the address that it is already at.
    if (!openPage && link.href !== location.href) return;
    event.preventDefault();
    if (!revealHere(to, link)) openPage?.(to, link);
  };
  return (
    <a href={hrefOf(to)} title={to.path} onClick={follow}>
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

interface JumpProps {
  anchor: string;
  label: string | undefined;
  children: ComponentChildren;
}

function jump(anchor: string, link: HTMLElement): void {
  reveal(link.closest(".prose") ?? document.body, { anchor });
}

/** A link within the text that it stands in. */
export function JumpLink({ anchor, label, children }: JumpProps): VNode {
  return (
    <a class="jump" href={location.hash || "#"} aria-label={label} onClick={instead(jump, anchor)}>
      {children}
    </a>
  );
}
