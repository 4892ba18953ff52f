import { useEffect, useState } from "preact/hooks";

const SCREENS = ["tools", "tool", "report", "source", "search", "page", "code"] as const;
const DETAILS = ["path", "line", "heading", "query"] as const;

export type Screen = (typeof SCREENS)[number];
export type Details = { readonly [Key in (typeof DETAILS)[number]]?: string | undefined };
export type Route = Details & { readonly screen: Screen };

/** The place is kept in the fragment, so the browser's own back button and reload work. */
export function hrefOf(screen: Screen, details: Details = {}): string {
  const given = DETAILS.flatMap((key) => (details[key] ? [[key, details[key]]] : []));
  return `#${screen}?${new URLSearchParams(given)}`.replaceAll("%2F", "/").replace(/\?$/, "");
}

function currentRoute(): Route {
  const [name, query] = location.hash.slice(1).split("?");
  const screen = SCREENS.find((known) => known === name) ?? "tools";
  return { ...Object.fromEntries(new URLSearchParams(query)), screen };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
  }, []);
  return route;
}
