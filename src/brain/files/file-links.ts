import type { Link } from "../../parser/links.js";
import { baseName } from "../../platform/paths.js";
import { compareCodePoints } from "../../platform/text.js";
import type { Backlink } from "../links/backlinks.js";
import { shownCanvases } from "../links/canvases.js";
import { destinationsIn, destinationsOf } from "../links/destinations.js";
import { keysOfLink } from "../links/name-index.js";
import type { Reader } from "../reader.js";

/** For each of these files, the pages and canvases that link to it, in order of path. */
export async function backlinksToFiles(
  reader: Reader,
  paths: readonly string[],
): Promise<Map<string, Backlink[]>> {
  const destinations = await destinationsIn(reader);
  const names = new Set(paths.map((path) => baseName(path).toLowerCase()));
  const keys = [...names].flatMap((target) => keysOfLink({ target }, ""));
  const sources = [...(await reader.names()).linkingTo(keys), ...shownCanvases(reader)];
  const found = new Map(paths.map((path) => [path, [] as { page: Backlink["page"]; links: Link[] }[]]));
  for (const page of sources.sort((a, b) => compareCodePoints(a.path, b.path))) {
    for (const link of page.links.filter(({ target }) => names.has(baseName(target).toLowerCase()))) {
      const backlinks = found.get(destinationsOf(destinations, link, page.path)[0] ?? "");
      if (backlinks?.at(-1)?.page === page) backlinks.at(-1)?.links.push(link);
      else backlinks?.push({ page, links: [link] });
    }
  }
  return found;
}
