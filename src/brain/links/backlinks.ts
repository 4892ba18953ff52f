import type { Link } from "../../parser/links.js";
import { RequestError } from "../../platform/errors.js";
import { isWithin, joinPath, typedPath } from "../../platform/paths.js";
import { compareCodePoints } from "../../platform/text.js";
import { backlinksToFiles } from "../files/file-links.js";
import { findFile } from "../files/find-file.js";
import { findBase } from "../find-base.js";
import { type PageRef, rootedForms } from "../find-page.js";
import { findTarget, partsOfLink } from "../find-target.js";
import type { Page } from "../page.js";
import type { Reader } from "../reader.js";
import { shownCanvases } from "./canvases.js";
import { destinationsIn, destinationsOf } from "./destinations.js";
import type { LinkSource } from "./link-graph.js";

export interface Backlink {
  /** A page or a canvas. */
  readonly page: LinkSource;
  /** Those of its links that lead here. There is at least one. */
  readonly links: readonly Link[];
}

interface Backlinks {
  /** The path of the page or file, or the name as given if none has it. */
  readonly name: string;
  readonly isPage: boolean;
  readonly inbound: readonly Backlink[];
}

/** The other pages and the canvases that link to one of these pages, in order of path. */
export async function backlinksTo(reader: Reader, targets: readonly Page[]): Promise<Backlink[]> {
  const destinations = await destinationsIn(reader);
  const { links } = destinations;
  const canvases = shownCanvases(reader);
  const found = new Map<LinkSource, Link[]>();
  for (const target of targets) {
    for (const source of [...links.backlinksOf(target), ...canvases]) {
      for (const link of links.linksTo(target, source)) {
        // A file of the same name may outrank the page.
        if (destinationsOf(destinations, link, source.path)[0] !== target.path) continue;
        if (!found.has(source)) found.set(source, []);
        found.get(source)?.push(link);
      }
    }
  }
  return inPathOrder([...found].map(([page, leading]) => ({ page, links: leading })));
}

/** The same for a name that is no page's: that of a page not yet written, or of another file. */
export async function backlinksToName(reader: Reader, name: string): Promise<Backlink[]> {
  const links = await reader.links();
  const backlinks = [...links.backlinksOfName(name), ...shownCanvases(reader)].map((page) => ({
    page,
    links: links.linksToName(name, page),
  }));
  return inPathOrder(backlinks.filter((backlink) => backlink.links.length > 0));
}

/** The links to what an argument names. */
export async function findBacklinks(reader: Reader, ref: PageRef): Promise<Backlinks> {
  const file = findFile(reader, ref)?.file ?? (await findBase(reader, ref).catch(() => undefined))?.page;
  if (file) {
    const inbound = (await backlinksToFiles(reader, [file.path])).get(file.path) ?? [];
    return { name: file.path, isPage: true, inbound };
  }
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

function inPathOrder(backlinks: Backlink[]): Backlink[] {
  return backlinks.sort((a, b) => compareCodePoints(a.page.path, b.page.path));
}
