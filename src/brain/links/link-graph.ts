import { memoize, once } from "es-toolkit";
import { journalTitler } from "../../parser/dialects/logseq-journals.js";
import type { Link, LinkTarget } from "../../parser/links.js";
import { folderOf, isPageName, stemOf } from "../../platform/paths.js";
import { compareCodePoints, nameKey } from "../../platform/text.js";
import type { Layout } from "../layout.js";
import type { Page } from "../page.js";
import { isSameName, type LinkOrigin, matchLink } from "./match.js";
import { keysOfLink, type NameIndex, namesOf } from "./name-index.js";
import { HTML_EXTENSION, pathsAtAddress, permalinkOf, startsFromAddress } from "./site-addresses.js";

export interface InboundLink {
  readonly page: Page;
  /** Those of its links that lead here, in order. There is at least one. */
  readonly links: readonly Link[];
}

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
  readonly #isVisible: (page: Page) => boolean;
  readonly #journalTitleOf: (page: Page) => string | undefined;
  readonly #resolved = new Map<string, readonly Page[]>();

  constructor(pages: readonly Page[], index: NameIndex, layout: Layout, isVisible: (page: Page) => boolean) {
    this.#pages = pages;
    this.#index = index;
    this.#layout = layout;
    this.#isVisible = isVisible;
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
      (page) => page.path !== target.path && this.#linkedFrom(page).has(target.path),
    ),
  );

  /** The same, with their links to it. */
  inbound(target: Page): InboundLink[] {
    return this.backlinksOf(target).map((page) => ({
      page,
      links: page.links.filter((link) => this.targetsOf(link, page)[0]?.path === target.path),
    }));
  }

  /** The pages with a link to this name or path that leads to no page, in order of path. */
  backlinksOfName(name: string): Page[] {
    return this.#linkingTo(keysOfLink({ target: name }, "")).filter((page) =>
      page.links.some((link) => isSameName(link, page.path, name) && this.targetsOf(link, page).length === 0),
    );
  }

  inboundToUnwritten(name: string): { page: Page }[] {
    return this.backlinksOfName(name).map((page) => ({ page }));
  }

  /** The pages with a link that has one of `target`'s names, wherever it leads, in order of path. */
  mayLinkTo(target: Page): Page[] {
    const otherNames = [this.#journalTitleOf(target), permalinkOf(target)];
    const otherKeys = otherNames.flatMap((name) => keysOfLink({ target: name ?? "" }, ""));
    return this.#linkingTo([...namesOf(target), ...otherKeys]);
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

  readonly #permalinks = once(() => pagesBy(this.#pages, permalinkOf));
  readonly #journals = once(() => pagesBy(this.#pages, (page) => nameKey(this.#journalTitleOf(page) ?? "")));

  #resolve(link: LinkTarget, origin: LinkOrigin): readonly Page[] {
    const served = this.pageAtPermalink(origin.path, link);
    if (served) return [served];
    const candidates = this.#index.named(keysOfLink(link, origin.path)).filter(this.#isVisible);
    const matches = matchLink(link, candidates, origin);
    const journal = matches.length === 0 && link.kind === "wiki" && this.journalTitled(link.target);
    return journal ? [journal] : matches;
  }

  #linkingTo(keys: readonly string[]): Page[] {
    return this.#index
      .linkingTo(keys)
      .filter(this.#isVisible)
      .sort((a, b) => compareCodePoints(a.path, b.path));
  }

  /** The paths that a page links to. Kept, or an index page would be gone through once for each page that it lists. */
  readonly #linkedFrom = memoize(
    (page: Page) => new Set(page.links.flatMap((link) => this.targetsOf(link, page)[0]?.path ?? [])),
  );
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
