import { folderOf, isFolderNote, isPageName, joinPath } from "../../platform/paths.js";

// The pages of a docs site link to the addresses that they will have once it is built.

export const HTML_EXTENSION = /\.html?$/i;
/** Docusaurus's name for the site's own folder. */
export const SITE_ALIAS = "@site/";

/** The folders that a site's `/` may stand for: any above the page, or one that is published as it is. */
export function siteRootsOf(page: string): string[] {
  return [...[...page.matchAll(/\//g)].map(({ index }) => page.slice(0, index)), "static", "public"];
}

/** MkDocs and Hugo serve `a.md` as `a/`, so that its neighbour is `../b/`. A folder note is its folder. */
export function climbsFromPage(target: string, page: string): boolean {
  return target.startsWith("../") && !/\.\w+$/.test(target) && !isFolderNote(page);
}

/** What a target can mean as an address, the likeliest first. */
export function pathsAtAddress(target: string, from: string): string[] {
  if (target.startsWith(SITE_ALIAS)) return [joinPath("", target.slice(SITE_ALIAS.length))];
  if (isPageName(target)) return [];
  if (target.startsWith("/")) return ["", ...siteRootsOf(from)].map((root) => joinPath(root, target));
  const routes = climbsFromPage(target, from) ? [target.slice("../".length), target] : [target];
  return routes.map((route) => joinPath(folderOf(from), route));
}
