import type { Link } from "../../parser/links.js";
import { RequestError } from "../../platform/errors.js";
import { isWithin, joinPath, typedPath } from "../../platform/paths.js";
import { compareCodePoints } from "../../platform/text.js";
import { type PageRef, rootedForms } from "../find-page.js";
import { findTarget, partsOfLink } from "../find-target.js";
import type { Page } from "../page.js";
import type { Reader } from "../reader.js";
import { type LinkSource, readCanvases } from "./canvases.js";
import { destinationsIn, destinationsOf } from "./destinations.js";
import { isSameName } from "./match.js";

export interface Backlink {
  /** A page or a canvas. */
  readonly page: LinkSource;
  /** Those of its links that lead here, in order. There is at least one. */
  readonly links: readonly Link[];
}

export interface Backlinks {
  /** The page's path, or the name as given if no page has it. */
  readonly name: string;
  readonly isPage: boolean;
  readonly inbound: readonly Backlink[];
}

/** The other pages and the canvases that link to one of these pages, in order of path. */
export async function backlinksTo(reader: Reader, targets: readonly Page[]): Promise<Backlink[]> {
  const destinations = await destinationsIn(reader);
  const { links } = destinations;
  const paths = new Set<string | undefined>(targets.map(({ path }) => path));
  return linking(
    [...new Set(targets.flatMap((target) => links.backlinksOf(target))), ...readCanvases(reader).canvases],
    // The disk is asked only about a link that fits one of the pages.
    (link, from) =>
      paths.has(links.targetsFrom(from, link)[0]?.path) &&
      paths.has(destinationsOf(destinations, link, from)[0]),
  );
}

/** The same for a name that is no page's: that of a page not yet written, or of another file. */
export async function backlinksToName(reader: Reader, name: string): Promise<Backlink[]> {
  const links = await reader.links();
  return linking(
    [...links.backlinksOfName(name), ...readCanvases(reader).canvases],
    (link, from) => isSameName(link, from, name) && links.targetsFrom(from, link).length === 0,
  );
}

/** The links to what an argument names. */
export async function findBacklinks(reader: Reader, ref: PageRef): Promise<Backlinks> {
  try {
    const { page } = await findTarget(reader, ref);
    return { name: page.path, isPage: true, inbound: await backlinksTo(reader, [page]) };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const name = typedPath(partsOfLink(ref.name)[0] ?? "");
    const isInFolder = rootedForms(reader, ref.within ?? "").some((folder) =>
      isWithin(folder, joinPath("", name)),
    );
    const inbound = isInFolder ? await backlinksToName(reader, name) : [];
    if (inbound.length === 0) throw error;
    return { name, isPage: false, inbound };
  }
}

function linking(
  sources: readonly LinkSource[],
  leadsHere: (link: Link, from: string) => boolean,
): Backlink[] {
  return sources
    .map((page) => ({ page, links: page.links.filter((link) => leadsHere(link, page.path)) }))
    .filter(({ links }) => links.length > 0)
    .sort((a, b) => compareCodePoints(a.page.path, b.page.path));
}
