import { memoize, once, uniq } from "es-toolkit";
import { byPosition } from "../../parser/diagnostic.js";
import { journalTitler } from "../../parser/dialects/logseq-journals.js";
import type { Link, LinkTarget } from "../../parser/links.js";
import { folderOf, isPageName, stemOf } from "../../platform/paths.js";
import { compareCodePoints, nameKey } from "../../platform/text.js";
import type { Layout } from "../layout.js";
import type { Page } from "../page.js";
import { isSameName, type LinkOrigin, matchLink } from "./match.js";
import { keysOfLink, type NameIndex, namesOf } from "./name-index.js";
import { HTML_EXTENSION, pathsAtAddress, permalinkOf, startsFromAddress } from "./site-addresses.js";

/** A file that holds links. Every page is one. */
export type LinkSource = Pick<
  Page,
  "path" | "title" | "dialect" | "links" | "definitions" | "stored" | "text" | "bodyLine"
>;

export function originOf(path: string, { contentRoots, settings }: Layout): LinkOrigin {
  const { isObsidianVault, links } = settings;
  return { path, contentRoots, isObsidianVault, hasPrettyPermalinks: links.hasPrettyPermalinks };
}

/** Equal for links that lead to the same place wherever they stand. */
export function resolutionKey({ kind, target }: LinkTarget, origin: LinkOrigin): string {
  const dependsOnPage = kind === "path" && startsFromAddress(target, origin);
  return `${kind}\0${dependsOnPage ? origin.path : folderOf(origin.path)}\0${target}`;
}

/** The links among the pages that one caller sees, at one moment. */
export class LinkGraph {
  readonly #pages: readonly Page[];
  readonly #index: NameIndex;
  readonly #layout: Layout;
  readonly #journalTitleOf: (page: Page) => string | undefined;
  readonly #resolved = new Map<string, readonly Page[]>();

  constructor(pages: readonly Page[], index: NameIndex, layout: Layout) {
    this.#pages = pages;
    this.#index = index;
    this.#layout = layout;
    const { journals } = layout.settings.links;
    const titleOf = journals && journalTitler(journals);
    this.#journalTitleOf = ({ path }) => titleOf?.(stemOf(path));
  }

  /** None if the link names no page, several if it is ambiguous. It leads to the first. */
  targetsOf(link: LinkTarget, from: Page): readonly Page[] {
    return link.target === "" ? [from] : this.targetsFrom(from.path, link);
  }

  /** The same from a path that need not be a page's. An empty one is the brain's folder. */
  targetsFrom(path: string, link: LinkTarget): readonly Page[] {
    if (link.definedAs) {
      const { definedAs, ...byName } = link;
      const defined = this.targetsFrom(path, { ...byName, kind: "path", target: definedAs });
      return defined.length > 0 ? defined : this.targetsFrom(path, byName);
    }
    const origin = originOf(path, this.#layout);
    const key = resolutionKey(link, origin);
    const targets = this.#resolved.get(key) ?? this.#resolve(link, origin);
    this.#resolved.set(key, targets);
    return targets;
  }

  /** The other pages that link to `target`, in order of path. */
  readonly backlinksOf: (target: Page) => readonly Page[] = memoize((target: Page) =>
    this.mayLinkTo(target).filter(
      (page) => page.path !== target.path && this.linksTo(target, page).length > 0,
    ),
  );

  /** The links in a page or a canvas that lead to `target`, in order. */
  linksTo(target: Page, source: LinkSource): Link[] {
    const byKey = this.#linksByKey(source);
    const links = new Set<Link>();
    for (const key of this.#keysOf(target))
      for (const link of byKey.get(key) ?? [])
        if (this.targetsFrom(source.path, link)[0]?.path === target.path) links.add(link);
    return [...links].sort(byPosition);
  }

  /** The pages with a link to this name or path that leads to no page, in order of path. */
  backlinksOfName(name: string): Page[] {
    return this.#linkingTo(keysOfLink({ target: name }, "")).filter(
      (page) => this.linksToName(name, page).length > 0,
    );
  }

  /** Those links in one page or canvas. */
  linksToName(name: string, { path, links }: LinkSource): Link[] {
    return links.filter(
      (link) =>
        link.target !== "" && isSameName(link, path, name) && this.targetsFrom(path, link).length === 0,
    );
  }

  /** The pages with a link that has one of `target`'s names, wherever it leads, in order of path. */
  mayLinkTo(target: Page): Page[] {
    return this.#linkingTo(this.#keysOf(target));
  }

  /** The Logseq journal that has this title in the graph's own date format. */
  journalTitled(title: string): Page | undefined {
    return this.#layout.settings.links.journals && this.#journals().get(nameKey(title));
  }

  /** The page whose `permalink` is the address that a link gives. */
  pageAtPermalink(path: string, { kind, target }: LinkTarget): Page | undefined {
    if (kind !== "path" || isPageName(target) || this.#permalinks().size === 0) return undefined;
    return pathsAtAddress(target.replace(HTML_EXTENSION, ""), originOf(path, this.#layout))
      .map((address) => this.#permalinks().get(address))
      .find(Boolean);
  }

  /** A name is linked to from many folders. */
  readonly #named = memoize((keys: string[]) => this.#index.named(keys), {
    getCacheKey: (keys) => keys.join("\0"),
  });
  readonly #permalinks = once(() => pagesBy(this.#pages, permalinkOf));
  readonly #journals = once(() => pagesBy(this.#pages, (page) => nameKey(this.#journalTitleOf(page) ?? "")));

  #resolve(link: LinkTarget, origin: LinkOrigin): readonly Page[] {
    const served = this.pageAtPermalink(origin.path, link);
    if (served) return [served];
    const candidates = this.#named(keysOfLink(link, origin.path));
    const matches = matchLink(link, candidates, origin);
    const journal = matches.length === 0 && link.kind === "wiki" && this.journalTitled(link.target);
    return journal ? [journal] : matches;
  }

  #linkingTo(keys: readonly string[]): Page[] {
    return this.#index.linkingTo(keys).sort((a, b) => compareCodePoints(a.path, b.path));
  }

  /** Any link that leads to the page has one of these keys. */
  readonly #keysOf = memoize((page: Page): string[] => {
    const otherNames = [this.#journalTitleOf(page), permalinkOf(page)];
    return uniq([...namesOf(page), ...otherNames.flatMap((name) => keysOfLink({ target: name ?? "" }, ""))]);
  });

  /** Kept, or an index page would be gone through once for each page that it lists. */
  readonly #linksByKey = memoize(({ path, links }: LinkSource) => {
    const byKey = new Map<string, Link[]>();
    for (const link of links) {
      for (const key of keysOfLink(link, path)) {
        const same = byKey.get(key);
        if (same) same.push(link);
        else byKey.set(key, [link]);
      }
    }
    return byKey;
  });
}

/** Of pages that share a key, the first. */
function pagesBy(pages: readonly Page[], keyOf: (page: Page) => string | undefined): Map<string, Page> {
  const byKey = new Map<string, Page>();
  for (const page of pages) {
    const key = keyOf(page);
    if (key && !byKey.has(key)) byKey.set(key, page);
  }
  return byKey;
}
