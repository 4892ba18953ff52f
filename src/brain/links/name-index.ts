import { uniq } from "es-toolkit";
import type { LinkTarget } from "../../parser/links.js";
import { baseName, folderOf, isRelative, joinPath, stemOf } from "../../platform/paths.js";
import { nameKey } from "../../platform/text.js";
import type { Page } from "../page.js";
import { nameOf } from "../page-names.js";
import { KeyIndex, type PageSet } from "./key-index.js";
import { ExactStore, NameStore } from "./path-stores.js";
import { HTML_EXTENSION } from "./site-addresses.js";

/**
 * Narrows a link to the few pages that it could mean, and a page to the few that could link to it.
 * No resolved link is stored: what a link means depends on who asks, and on every other page.
 */
export interface NameIndex {
  named(keys: readonly string[]): Page[];
  /** Those that may have a name a few letters from this key, in no order. */
  namedNear(key: string): Page[];
  linkingTo(keys: readonly string[]): Page[];
}

/** Makes the name index of each state of one brain. Each half is filled when first needed. */
export function nameIndexes(): (state: PageSet) => NameIndex {
  const byName = new KeyIndex(namesOf, () => new NameStore());
  const byLink = new KeyIndex(
    (page) => page.linksInPassing().flatMap((link) => keysOfLink(link, page.path)),
    () => new ExactStore(),
  );
  return (state) => ({
    named: (keys) => byName.get(keys, state),
    namedNear: (key) =>
      uniq(byName.storeFor(state.pages).near(key)).flatMap((path) => state.pageAt(path) ?? []),
    linkingTo: (keys) => byLink.get(keys, state),
  });
}

export function namesOf({ path, title, aliases, otherNames }: Page): string[] {
  return [...new Set([stemOf(path), nameOf(path), title, ...aliases, ...otherNames])].map(nameKey);
}

/** Any page that the link can mean has one of these among its names. */
export function keysOfLink(
  { target, definedAs }: Pick<LinkTarget, "target" | "definedAs">,
  from: string,
): string[] {
  if (definedAs) return [definedAs, target].flatMap((name) => keysOfLink({ target: name }, from));
  if (target === "") return [];
  if (/(^|\/)\.{0,2}$/.test(target)) {
    // A link to a folder means its folder note.
    const name = baseName(joinPath(isRelative(target) ? folderOf(from) : "", target));
    return name === "" || name === ".." ? ["index", "readme"] : [nameKey(name)];
  }
  const stem = stemOf(target);
  if (HTML_EXTENSION.test(target)) return [stem, target, stem.replace(HTML_EXTENSION, "")].map(nameKey);
  return stem === target ? [nameKey(stem)] : [nameKey(stem), nameKey(target)];
}
