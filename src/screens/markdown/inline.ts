import type { ElementContent } from "hast";
import { idIn } from "../../parser/dialects/attributes.js";
import { markdown } from "../../parser/markdown/syntax.js";
import { plainLine } from "../../parser/plain-text.js";
import type { PageLinks } from "../links.js";
import { anchorAt } from "../markup.js";
import type { Markup } from "../shapes.js";
import type { Footnotes } from "./footnotes.js";
import type { HtmlFilter } from "./html.js";
import { type InlineText, parseInline, type Surroundings } from "./inline-syntax.js";
import { showMaths } from "./maths.js";
import type { Slots } from "./to-markup.js";
import { attributeOf, html, type Node, nest, text } from "./tree.js";

/** What rendering needs besides the tree. */
export interface Rendering {
  readonly links: PageLinks;
  readonly slots: Slots;
  readonly filter: HtmlFilter;
  readonly around: Surroundings;
  /** What stands for the replaced stretch that starts at an offset. */
  readonly markupAt: (start: unknown) => Markup | undefined;
  /** Absent for a single line, which has no place for them. */
  readonly footnotes?: Footnotes;
  /** A reference to the footnote with this mark, if it is defined. */
  readonly referTo?: (mark: string) => ElementContent | undefined;
}

/** Deeper emphasis is not drawn. */
export const MAX_INLINE_DEPTH = 16;

export function nodesOf(inline: InlineText, { around }: Rendering): Node[] {
  return nest(parseInline(inline, around), MAX_INLINE_DEPTH);
}

export function renderText(inline: InlineText, rendering: Rendering): ElementContent[] {
  return renderInline(nodesOf(inline, rendering), rendering);
}

export function renderInline(nodes: readonly Node[], rendering: Rendering): ElementContent[] {
  return nodes.flatMap((node) => renderNode(node, rendering));
}

function renderNode({ token, children }: Node, rendering: Rendering): ElementContent | ElementContent[] {
  const { links, slots, filter, footnotes } = rendering;
  const { type, tag, content } = token;
  const inner = (): ElementContent[] => renderInline(children, rendering);
  switch (type) {
    case "softbreak":
      return text("\n");
    case "hardbreak":
      return [html("br"), text("\n")];
    case "code_inline":
      return html("code", [text(content)]);
    case "em_open":
    case "strong_open":
      return html(tag, inner());
    case "s_open":
      return html("del", inner());
    case "highlight":
      return html("mark", inner());
    case "html_inline":
      return content.startsWith("<!--") ? [] : filter.raw(content);
    case "comment":
      return [];
    case "link_open":
      return html("a", inner(), { href: attributeOf(token, "href") });
    case "web_address": {
      const address = markdown.utils.unescapeAll(content);
      return html("a", [text(address)], { href: address.replace(/^www\./, "http://www.") });
    }
    case "email_address":
      return html("a", [text(content)], { href: `mailto:${content}` });
    case "image":
      return html("img", [], { src: attributeOf(token, "src"), alt: plainLine(content) });
    case "wiki_link": {
      const isEmbed = content.startsWith("!");
      return slots.add(links.wiki(content.slice(isEmbed ? 3 : 2, -2), isEmbed), content);
    }
    case "maths":
      return slots.add(showMaths(content), content);
    case "replaced": {
      const markup = rendering.markupAt(token.meta?.start);
      return markup === undefined ? [] : slots.add(markup, content);
    }
    case "block_id":
      return slots.add(anchorAt(content.toLowerCase()));
    case "heading_id":
      return slots.add(anchorAt(idIn(content) ?? ""));
    case "due_date":
      return text("· due ");
    case "inline_footnote":
      return footnotes?.reference(token, () => [html("p", inner())]) ?? [text(" ("), ...inner(), text(")")];
    case "footnote_mark":
    case "loose_footnote_mark":
      return !footnotes && type === "footnote_mark" ? [] : (rendering.referTo?.(content) ?? text(content));
    default:
      return text(content);
  }
}
