import type { Element, Properties, RootContent } from "hast";
import type { PageLinks } from "../links.js";
import { anchorAt, element, SHORT_CELL, textOf, withoutLinks } from "../markup.js";
import type { Callout, Markup } from "../shapes.js";
import { html, text } from "./tree.js";

/** Between the children of these, a line end means nothing. */
const LAYOUT_TAGS = /^(ul|ol|dl|table|thead|tbody|tfoot|tr|section|blockquote|callout)$/;

/** Markup that is already finished waits here while the tree is sanitized, in which a `slot` element stands for it. */
export class Slots {
  readonly #markups: Markup[] = [];

  /** `typed` is shown instead where the slot turns out to lie in a `<pre>`. */
  add(markup: Markup, typed = ""): Element {
    return html("slot", [text(typed)], { dataIndex: this.#markups.push(markup) - 1 });
  }

  markupOf({ properties }: Element): Markup {
    return this.#markups[Number(properties.dataIndex)] ?? "";
  }
}

/** Makes what the app draws of a sanitized tree: every link resolved, and every slot filled. */
export class MarkupMaker {
  readonly #links: PageLinks;
  readonly #slots: Slots;

  constructor(links: PageLinks, slots: Slots) {
    this.#links = links;
    this.#slots = slots;
  }

  blocks(nodes: readonly RootContent[]): Markup[] {
    return this.inline(nodes.filter((node) => node.type !== "text" || node.value.trim() !== ""));
  }

  inline(nodes: readonly RootContent[]): Markup[] {
    return nodes.flatMap((node) => {
      if (node.type === "text") return node.value || [];
      if (node.type !== "element") return [];
      const { id, name, ...properties } = node.properties;
      const markup = this.#element({ ...node, properties });
      if ((id ?? name) === undefined) return markup;
      // A list or a table can hold nothing but its items.
      const [only] = markup;
      return typeof only === "object" && only.kind === "element" && only.tag !== "img"
        ? { ...only, children: [anchorAt(String(id ?? name)), ...only.children] }
        : [anchorAt(String(id ?? name)), ...markup];
    });
  }

  #element(node: Element): Markup[] {
    const tag = node.tagName;
    const { dataLine, ...properties } = node.properties;
    const line = Number(dataLine) || undefined;
    if (tag === "slot") return [this.#slots.markupOf(node)];
    if (tag === "img") return [this.#image(properties)];
    if (tag === "pre")
      return [{ kind: "code", text: sourceOf(node).replace(/\n$/, ""), isAsTyped: false, line }];
    const children = LAYOUT_TAGS.test(tag) ? this.blocks(node.children) : this.inline(node.children);
    if (tag === "a") return this.#link(properties, children);
    if (tag === "callout") return [{ ...calloutOf(properties, children), line }];
    if (tag === "p" && children.every(isBlock)) return children.map(inOwnBlock);
    const attributes = Object.entries(properties).map(([name, value]) => [name, String(value)]);
    if (tag === "td") attributes.push(["class", textOf(children).length > SHORT_CELL ? "long" : "short"]);
    return [
      {
        kind: "element",
        // The page's title is the one first-level heading.
        tag: tag === "h1" ? "h2" : tag,
        ...(attributes.length > 0 && { attributes: Object.fromEntries(attributes) }),
        line,
        children,
      },
    ];
  }

  #image({ src = "", alt = "", width }: Properties): Markup {
    return this.#links.image(String(src), String(alt) + (/^\d+$/.test(String(width)) ? `|${width}` : ""));
  }

  #link({ href }: Properties, children: Markup[]): Markup[] {
    // A link cannot hold another, as that around a badge would.
    return href === undefined ? children : [this.#links.path(String(href), withoutLinks(children))];
  }
}

function sourceOf(node: RootContent): string {
  if (node.type === "text") return node.value;
  return node.type === "element" ? node.children.map(sourceOf).join("") : "";
}

export function isBlock(node: Markup): boolean {
  return typeof node !== "string" && ["view", "note", "embed"].includes(node.kind);
}

/** A note may also stand in running text. */
function inOwnBlock(node: Markup): Markup {
  return typeof node !== "string" && node.kind === "note" ? element("div", {}, node) : node;
}

function calloutOf({ type, dataFold }: Properties, [title, ...children]: Markup[]): Callout {
  return {
    kind: "callout",
    type: String(type),
    fold: dataFold === "+" ? "open" : dataFold === "-" ? "closed" : undefined,
    title: typeof title === "object" && "children" in title ? title.children : [],
    children,
  };
}
