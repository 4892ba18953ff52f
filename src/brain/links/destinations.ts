import type { LinkTarget } from "../../parser/links.js";
import { isPageName } from "../../platform/paths.js";
import type { Layout } from "../layout.js";
import type { Reader } from "../reader.js";
import { type LinkGraph, originOf } from "./link-graph.js";
import { type FileLookup, matchFile } from "./match-file.js";

/** All that a link can lead to: the pages, and the other files and folders. */
export interface Destinations {
  readonly links: LinkGraph;
  readonly files: FileLookup;
  readonly layout: Layout;
}

export async function destinationsIn(reader: Reader): Promise<Destinations> {
  return { links: await reader.links(), files: reader.otherFiles(), layout: reader.layout };
}

/** The paths that a link in the file at `from` means equally well. It leads to the first. */
export function destinationsOf(
  { links, files, layout }: Destinations,
  link: LinkTarget,
  from: string,
): string[] {
  if (link.target === "") return [from];
  const pages = links.targetsFrom(from, link).map(({ path }) => path);
  const hasOtherExtension = /\.\w+$/.test(link.target) && !isPageName(link.target);
  if (pages.length > 0 && !hasOtherExtension) return pages;
  const file = matchFile(link, originOf(from, layout), files);
  if (file === undefined) return pages;
  // `p.png` is the picture before it is the note `p.png.md`, and `a.html` the file before the address of `a.md`.
  return pages.length === 0 || (!isPageName(file) && files.has(file, false)) ? [file] : pages;
}
