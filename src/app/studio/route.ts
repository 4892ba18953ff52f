import { useLayoutEffect, useState } from "preact/hooks";
import type { Memory } from "../components/memory.js";

const SCREENS = ["tools", "tool", "view", "report", "source", "search", "page", "history", "code"] as const;
const DETAILS = ["path", "line", "row", "anchor", "part", "query"] as const;
const MAX_REMEMBERED = 100;

export type Screen = (typeof SCREENS)[number];
type Details = { readonly [Key in (typeof DETAILS)[number]]?: string | undefined };

/** One entry of the browser's history. */
export interface Route extends Details {
  readonly screen: Screen;
  readonly id: string;
  readonly memory: Memory & { scrollY?: number };
}

/** The screen is named in the fragment, so the browser's own back button and reload work. */
export function hrefOf(
  screen: Screen,
  details: { readonly [Key in keyof Details]?: string | number | undefined } = {},
): string {
  const given = DETAILS.flatMap((key) => (details[key] ? [[key, String(details[key])]] : []));
  return `#${screen}?${new URLSearchParams(given)}`.replaceAll("%2F", "/").replace(/\?$/, "");
}

/** Changes the address of the screen that is open, and adds nothing to the history. */
export function replaceHref(href: string): void {
  history.replaceState(history.state, "", href);
}

const memories = new Map<string, Memory>(JSON.parse(sessionStorage.getItem("memories") ?? "[]"));

function currentRoute(): Route {
  const id: string = history.state ?? crypto.randomUUID();
  history.replaceState(id, "");
  const memory = memories.get(id) ?? {};
  memories.set(id, memory);
  const [name, query] = location.hash.slice(1).split("?");
  const screen = SCREENS.find((known) => known === name) ?? "tools";
  return { ...Object.fromEntries(new URLSearchParams(query)), screen, id, memory };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    // The browser would scroll before the screen's content has come.
    history.scrollRestoration = "manual";
    let current = route;
    addEventListener("popstate", () => {
      current.memory.scrollY = scrollY;
      current = currentRoute();
      setRoute(current);
    });
    addEventListener("pagehide", () => {
      current.memory.scrollY = scrollY;
      sessionStorage.setItem("memories", JSON.stringify([...memories].slice(-MAX_REMEMBERED)));
    });
  }, []);
  return route;
}
