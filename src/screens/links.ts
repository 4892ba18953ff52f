import { extname } from "node:path";
import { headingFor } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import { type LinkTarget, pathLink, splitWikiLink, wikiLink } from "../parser/links.js";
import type { LinkValue } from "../query/value.js";
import type { ScreenContext } from "./context.js";
import { element, type Node } from "./markup.js";
import type { Destination, Markup, ShownProse } from "./shapes.js";

export const WEB_ADDRESS = /^(https?:\/\/|mailto:)/i;

const IMAGE_BYTES = 2_000_000;
/** No SVG, which is a document and not a picture. */
const IMAGE_TYPES = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
  [".avif", "image/avif"],
  [".bmp", "image/bmp"],
]);
const IMAGE_DATA = /^data:image\/(?:png|jpeg|gif|webp|avif|bmp);base64,[\w+/=]+/;
/** Obsidian's `|400` or `|400x300` at the end of an image's label. */
const SIZE = /(?:^|\|) *(\d{1,4})(?:x\d{1,4})? *$/;

/** The app opens only pages and the web. A link of another scheme stays as typed, so that one sees where it points. */
export function isDrawn(address: string): boolean {
  return (
    WEB_ADDRESS.test(address) || /^data:image\//.test(address) || !/^\s*[a-z][a-z\d+.-]*:/i.test(address)
  );
}

/** A heading goes by its line, since its words can repeat, and are not drawn as they are typed. */
export function anchorOfLine(line: number): string {
  return `L${line}`;
}

export function destinationOf(page: Page, anchor: string): Destination {
  const { path } = page;
  if (anchor === "") return { path };
  if (anchor.startsWith("^")) return { path, heading: anchor.toLowerCase() };
  const heading = headingFor(page, anchor);
  return { path, heading: heading ? anchorOfLine(heading.line) : anchor };
}

function brokenLink(label: readonly Markup[]): Node {
  return element("span", { class: "broken", title: "This leads to no page" }, ...label);
}

function picture(src: string, label: string, name: string): Node {
  const width = SIZE.exec(label)?.[1];
  return element("img", { src, alt: label.replace(SIZE, "") || name, ...(width && { width }) });
}

/** Shows the links and images that are typed in one page, or in none, as a query's may be. */
export class PageLinks {
  readonly wikiLinks = new Map<string, ShownProse["links"][number][1]>();
  readonly #page: Page | undefined;
  readonly #context: ScreenContext;
  readonly #namesImages: boolean;

  constructor(page: Page | undefined, context: ScreenContext, { namesImages = false } = {}) {
    this.#page = page;
    this.#context = context;
    this.#namesImages = namesImages;
  }

  /** From what stands between `[[` and `]]`. */
  wiki(inner: string, isEmbed: boolean): Markup {
    const { target, label } = splitWikiLink(inner, this.#page?.dialect);
    const typed = wikiLink(inner, this.#page?.dialect);
    if (!typed) return `[[${inner}]]`;
    const definedAs = this.#page && this.#context.settingOf(this.#page).definedPaths.get(typed.target);
    const link = definedAs ? { ...typed, definedAs } : typed;
    const markup = isEmbed ? this.#embed(link, label, target) : this.#link(link, [label]);
    this.wikiLinks.set(`[[${inner}]]`, { text: label, ...(markup.kind === "link" && { to: markup.to }) });
    return markup;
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
    return link ? this.#link(link, label) : brokenLink(label);
  }

  /** An image on the web is named and never loaded. */
  image(href: string, label: string): Markup {
    const data = IMAGE_DATA.exec(href)?.[0];
    const { left } = this.#context;
    if (data && !this.#namesImages && data.length <= left.imageBytes) {
      left.imageBytes -= data.length;
      return picture(data, label, "Picture");
    }
    const link = pathLink(href);
    if (link) return this.#embed(link, label, link.target);
    return this.path(href, [`Image: ${label.replace(SIZE, "") || (data ? "Picture" : href)}`]);
  }

  #link(link: LinkTarget, label: readonly Markup[]): Node {
    const { links } = this.#context;
    const [page] = this.#page ? links.targetsOf(link, this.#page) : links.targetsFrom("", link);
    return page
      ? { kind: "link", to: destinationOf(page, link.anchor), children: label }
      : this.#file(link, label);
  }

  #file(link: LinkTarget, label: readonly Markup[]): Node {
    const file = this.#context.files.targetOf(link, this.#page?.path ?? "");
    return file === undefined ? brokenLink(label) : element("span", { class: "file", title: file }, ...label);
  }

  #embed(link: LinkTarget, label: string, name: string): Node {
    return this.#picture(link, label, name) ?? this.#link(link, [label.replace(SIZE, "") || name]);
  }

  #picture(link: LinkTarget, label: string, name: string): Node | undefined {
    const { files, left } = this.#context;
    const type = IMAGE_TYPES.get(extname(link.target).toLowerCase());
    const file = type && !this.#namesImages && files.targetOf(link, this.#page?.path ?? "");
    const bytes = file && files.read(file, Math.min(IMAGE_BYTES, left.imageBytes));
    if (!bytes) return undefined;
    left.imageBytes -= bytes.length;
    return picture(`data:${type};base64,${bytes.toString("base64")}`, label, name);
  }
}
