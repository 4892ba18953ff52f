import { linkedBase } from "../brain/find-base.js";
import { headingFor } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import { type LinkTarget, pathLink, splitWikiLink, wikiLink } from "../parser/links.js";
import { isBaseName, isPageName } from "../platform/paths.js";
import type { LinkValue } from "../query/value.js";
import type { ScreenContext } from "./context.js";
import { element, type Node } from "./markup.js";
import { altTextOf, isPictureName, showPictureData, showPictureFile } from "./pictures.js";
import type { Destination, Markup } from "./shapes.js";

const WEB_ADDRESS = /^(https?:\/\/|mailto:)/i;

const SCHEME = /^[a-z][a-z\d+.-]*:/i;

/** A link that holds a script or a document stays as typed, so that the reader sees what it is. */
export function isAllowedAddress(address: string): boolean {
  return !/^\s*(javascript:|vbscript:|data:(?!image\/))/i.test(address);
}

/** A heading goes by its line, since its words can repeat, and are not drawn as they are typed. */
export function destinationOf(page: Page, anchor: string): Destination {
  const { path } = page;
  if (anchor === "") return { path };
  if (!isPageName(path)) return { path, part: anchor };
  if (anchor.startsWith("^")) return { path, anchor: anchor.toLowerCase() };
  const heading = headingFor(page, anchor);
  return heading ? { path, line: heading.line } : { path, anchor };
}

function brokenLink(label: readonly Markup[]): Node {
  return element("span", { class: "broken", title: "This leads to no page" }, ...label);
}

/** Resolves the links and images of one page. Those that a query makes may have no page. */
export class PageLinks {
  readonly #page: Page | undefined;
  readonly #context: ScreenContext;
  readonly #altTextOnly: boolean;

  constructor(page: Page | undefined, context: ScreenContext, { altTextOnly = false } = {}) {
    this.#page = page;
    this.#context = context;
    this.#altTextOnly = altTextOnly;
  }

  /** From what stands between `[[` and `]]`. */
  wiki(inner: string, isEmbed: boolean): Markup {
    const { target, label } = splitWikiLink(inner, this.#page?.dialect);
    const typed = wikiLink(inner, this.#page?.dialect);
    if (!typed) return `[[${inner}]]`;
    const definedAs = this.#page && this.#context.definitionsOf(this.#page).definedPaths.get(typed.target);
    const link = definedAs ? { ...typed, definedAs } : typed;
    return isEmbed ? this.#embed(link, label, target) : this.#link(link, [label]);
  }

  /** The query engine has resolved it. Without a page, it may still name an attachment. */
  value({ page, target, anchor, label, isEmbed }: LinkValue): Markup {
    if (page) return { kind: "link", to: destinationOf(page, anchor), children: [label] };
    if (WEB_ADDRESS.test(target)) return this.path(target, [label]);
    const link: LinkTarget = { kind: "wiki", target, anchor };
    return (isEmbed && this.#picture(link, label, target)) || this.#file(link, [label]);
  }

  path(href: string, label: readonly Markup[]): Markup {
    if (WEB_ADDRESS.test(href)) return { kind: "web", url: href, children: label };
    const link = pathLink(href);
    if (link) return this.#link(link, label);
    // The app opens only pages and the web, so an `obsidian:` link is its label.
    return SCHEME.test(href)
      ? element("span", { class: "address", title: href }, ...label)
      : brokenLink(label);
  }

  /** An image on the web is named and never loaded. */
  image(href: string, label: string): Markup {
    const picture = !this.#altTextOnly && showPictureData(href, label, this.#context);
    if (picture) return picture;
    const link = pathLink(href);
    if (link) return this.#embed(link, label, link.target);
    if (href.startsWith("data:")) return `Image: ${altTextOf(label, "Picture")}`;
    return this.path(href, [`Image: ${altTextOf(label, href)}`]);
  }

  #link(link: LinkTarget, label: readonly Markup[]): Node {
    const { links } = this.#context;
    const [page] = this.#page ? links.targetsOf(link, this.#page) : links.targetsFrom("", link);
    return page
      ? { kind: "link", to: destinationOf(page, link.anchor), children: label }
      : this.#file(link, label);
  }

  #file(link: LinkTarget, label: readonly Markup[]): Node {
    const from = this.#page?.path ?? "";
    const base = isBaseName(link.target) && linkedBase(this.#context.reader, link, from);
    if (base) return { kind: "link", to: { path: base.path, part: link.anchor }, children: label };
    const file = this.#context.files.targetOf(link, from);
    if (file === undefined) return brokenLink(label);
    if (this.#context.reader.files.at(file)?.format)
      return { kind: "link", to: { path: file, part: link.anchor }, children: label };
    return element("span", { class: "file", title: file }, ...label);
  }

  #embed(link: LinkTarget, label: string, name: string): Node {
    return this.#picture(link, label, name) ?? this.#link(link, [altTextOf(label, name)]);
  }

  #picture(link: LinkTarget, label: string, name: string): Node | undefined {
    if (this.#altTextOnly || !isPictureName(link.target)) return undefined;
    const path = this.#context.files.targetOf(link, this.#page?.path ?? "");
    return path ? showPictureFile(path, label, name, this.#context) : undefined;
  }
}
