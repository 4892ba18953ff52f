import { textAt } from "../../parser/yaml-fields.js";
import {
  folderOf,
  foldersAbove,
  isFolderNote,
  isPageName,
  joinPath,
  withoutExtension,
} from "../../platform/paths.js";
import type { Page } from "../page.js";
import type { LinkOrigin } from "./match.js";

// The pages of a docs site link to the addresses that they will have once it is built.

export const HTML_EXTENSION = /\.html?$/i;
/** Docusaurus's name for the site's own folder. */
export const SITE_ALIAS = "@site/";

/** The folders that a site's `/` may stand for: any above the page, or one that is published as it is. */
export function siteRootsOf(page: string): string[] {
  return [...foldersAbove(page), "static", "public"];
}

/** The folder that a page is served as, where `a.md` becomes `a/`. A folder note is its own folder. */
export function folderServing(page: string): string {
  return isFolderNote(page) ? folderOf(page) : withoutExtension(page);
}

/** Whether a relative target may start from `folderServing`. MkDocs and Hugo write a neighbour as `../b/`. */
export function startsFromAddress(target: string, { hasPrettyPermalinks }: LinkOrigin): boolean {
  return hasPrettyPermalinks ? !isPageName(target) : target.startsWith("../") && !/\.\w+$/.test(target);
}

/** What a target can mean as an address, the likeliest first. */
export function pathsAtAddress(target: string, origin: LinkOrigin): string[] {
  const { path } = origin;
  if (target.startsWith(SITE_ALIAS)) return [joinPath("", target.slice(SITE_ALIAS.length))];
  if (target.startsWith("/")) {
    // `/b.md` for the page next door is a slip, and no path from a root.
    const isSlip = (root: string): boolean =>
      root === folderOf(path) && isPageName(target) && target.lastIndexOf("/") === 0;
    return ["", ...siteRootsOf(path)].flatMap((root) => (isSlip(root) ? [] : joinPath(root, target)));
  }
  if (isPageName(target)) return [];
  const starts = startsFromAddress(target, origin) ? [folderServing(path), folderOf(path)] : [folderOf(path)];
  return starts.map((start) => joinPath(start, target));
}

/** The address that a page gives itself in its front matter, without the slashes around it and `.html`. */
export function permalinkOf({ fields }: Page): string | undefined {
  const typed = textAt(fields, "permalink");
  return typed && joinPath("", typed).replace(HTML_EXTENSION, "");
}
