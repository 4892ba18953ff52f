import type { Link, LinkTarget } from "../../parser/links.js";
import { folderOf } from "../../platform/paths.js";
import { compareCodePoints } from "../../platform/text.js";
import type { Layout } from "../layout.js";
import type { Page } from "../page.js";
import { isSameName, type LinkOrigin, matchLink } from "./match.js";
import { keysOfLink, type NameIndex, namesOf } from "./name-index.js";
import { climbsFromPage } from "./site-addresses.js";

export interface InboundLink {
  readonly page: Page;
  /** Those of its links that lead here, in order. There is at least one. */
  readonly links: readonly Link[];
}

export function originOf(path: string, { contentRoots, settings }: Layout): LinkOrigin {
  return { path, contentRoots, isObsidianVault: settings.isObsidianVault };
}

/** The links among the pages that one caller sees, at one moment. */
export class LinkGraph {
  readonly #pages: readonly Page[];
  readonly #index: NameIndex;
  readonly #layout: Layout;
  readonly #isVisible: (page: Page) => boolean;
  readonly #resolved = new Map<string, readonly Page[]>();
  #inboundCounts: Map<Page, number> | undefined;

  constructor(pages: readonly Page[], index: NameIndex, layout: Layout, isVisible: (page: Page) => boolean) {
    this.#pages = pages;
    this.#index = index;
    this.#layout = layout;
    this.#isVisible = isVisible;
  }

  /** None if the link names no page, several if it is ambiguous. It leads to the first. */
  targetsOf(link: LinkTarget, from: Page): readonly Page[] {
    if (link.target === "") return [from];
    if (link.definedAs) {
      const { definedAs, ...byName } = link;
      const defined = this.targetsOf({ ...byName, kind: "path", target: definedAs }, from);
      return defined.length > 0 ? defined : this.targetsOf(byName, from);
    }
    return this.targetsFrom(from.path, link);
  }

  /** The same from a path that need not be a page's. An empty one is the brain's folder. */
  targetsFrom(path: string, link: LinkTarget): readonly Page[] {
    const key = `${link.kind}\0${folderOf(path)}\0${link.target}\0${climbsFromPage(link.target, path)}`;
    let targets = this.#resolved.get(key);
    if (!targets) {
      const candidates = this.#index.named(keysOfLink(link, path)).filter(this.#isVisible);
      targets = matchLink(link, candidates, originOf(path, this.#layout));
      this.#resolved.set(key, targets);
    }
    return targets;
  }

  /** The other pages that link to `target`, in order of path. */
  inbound(target: Page): InboundLink[] {
    const leadsHere = (link: Link, from: Page): boolean =>
      this.targetsOf(link, from)[0]?.path === target.path;
    return this.#linking(namesOf(target), leadsHere).filter(({ page }) => page.path !== target.path);
  }

  /** The pages with a link that `target` fits, though another page may fit it as well. */
  mayLinkTo(target: Page): Page[] {
    const fits = (link: Link, from: Page): boolean => this.targetsOf(link, from).includes(target);
    return this.#linking(namesOf(target), fits).map(({ page }) => page);
  }

  /** The pages with a link to this name or path that leads to no page, in order of path. */
  inboundToUnwritten(name: string): InboundLink[] {
    return this.#linking(
      keysOfLink({ target: name }, ""),
      (link, from) => isSameName(link, from.path, name) && this.targetsOf(link, from).length === 0,
    );
  }

  #linking(keys: readonly string[], isWanted: (link: Link, from: Page) => boolean): InboundLink[] {
    return this.#index
      .linkingTo(keys)
      .filter(this.#isVisible)
      .flatMap((page) => {
        const links = page.links.filter(
          (link) => keysOfLink(link, page.path).some((key) => keys.includes(key)) && isWanted(link, page),
        );
        return links.length > 0 ? { page, links } : [];
      })
      .sort((a, b) => compareCodePoints(a.page.path, b.page.path));
  }

  inboundCount(target: Page): number {
    this.#inboundCounts ??= this.#countInbound();
    return this.#inboundCounts.get(target) ?? 0;
  }

  #countInbound(): Map<Page, number> {
    const counts = new Map<Page, number>();
    for (const page of this.#pages) {
      for (const target of new Set(page.links.map((link) => this.targetsOf(link, page)[0]))) {
        if (target && target !== page) counts.set(target, (counts.get(target) ?? 0) + 1);
      }
    }
    return counts;
  }
}
