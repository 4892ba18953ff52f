import { oneLine } from "../../platform/text.js";
import { idIn } from "../dialects/attributes.js";
import type { Dialect } from "../dialects/dialect.js";
import { logseqLink } from "../dialects/logseq.js";
import { type FoundLink, findWikiLink, pathIn, pathLink } from "../links.js";
import type { Offsets } from "../ranges.js";
import { htmlIds, htmlLinks } from "./html.js";
import { markdown, type Token } from "./syntax.js";
import type { Tokens } from "./tokens.js";

/** A link, a tag or other inline markup that the whole page needs to know of, at offsets in the page's clean text. */
export type Mark = Offsets &
  (
    | { readonly kind: "link"; readonly link: FoundLink }
    | { readonly kind: "tag"; readonly text: string }
    | { readonly kind: "id"; readonly text: string }
    | { readonly kind: "code"; readonly text: string }
    /** The `::` of an inline field, in the text that holds it. */
    | { readonly kind: "field"; readonly inline: Token }
    /** A `%%`, a `<%`, a `<!--` that its own block does not close, and a whole comment in a block of HTML. */
    | { readonly kind: "comment" | "template" | "open-comment" | "html-comment" }
  );

/** The elements that hold code are matched so that they are passed over. */
const COMMENT_IN_HTML = /%%|<!(?=--).*?(?:-->|$)|<(pre|code|script|style|textarea)\b.*?(?:<\/\1>|$)/gis;

/** Finds the marks of a page, in order. */
export class MarkFinder {
  readonly marks: Mark[] = [];
  /** The `[label]: path` lines. */
  readonly definitions: FoundLink[] = [];
  readonly #firstDefinitions = new Map<string, FoundLink | undefined>();
  readonly #dialect: Dialect;

  constructor(text: string, { tokens }: Tokens, dialect: Dialect) {
    this.#dialect = dialect;
    for (const token of tokens) if (token.type === "reference_definition") this.#readDefinition(text, token);
    for (const token of tokens) {
      if (token.type === "html_block") this.#readHtmlBlock(token);
      else if (token.children) this.#readInline(token, token.children);
    }
  }

  #readDefinition(text: string, { start, end, meta }: Token): void {
    const [opening = "", label = ""] =
      /^\[((?:[^\]\\]|\\.)*)\]:\s*(?:(?<=\n\s*)>\s*)*/s.exec(text.slice(start, end)) ?? [];
    const { to, target } = destinationAt(text, start + opening.length, 0);
    const link = to && { to, label, isEmbed: false, start, end, target };
    if (link) this.definitions.push(link);
    if (!this.#firstDefinitions.has(String(meta?.label)))
      this.#firstDefinitions.set(String(meta?.label), link);
  }

  #readInline(inline: Token, children: readonly Token[]): void {
    let linkEnd = 0;
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as Token;
      const start = inline.start + child.start;
      const end = inline.start + child.end;
      switch (child.type) {
        case "wiki_link":
          this.#addLink(this.#wikiLink(child.content, start));
          // Logseq writes a tag of several words as `#[[a b]]`.
          if (this.#dialect === "logseq" && inline.content[child.start - 1] === "#")
            this.marks.push({ kind: "tag", text: child.content.slice(2, -2), start, end });
          break;
        case "attributes":
          this.marks.push({ kind: "id", text: idIn(child.content) ?? "", start, end });
          break;
        case "link_open": {
          const close = closingOf(children, index);
          linkEnd = close.end;
          if (child.markup !== "autolink")
            this.#addLink(this.#pathLink(inline, child, close.start, close.end));
          break;
        }
        case "image":
          this.#addLink(this.#pathLink(inline, child, child.start + 2 + child.content.length, child.end));
          break;
        case "tag":
          if (child.start >= linkEnd)
            this.marks.push({ kind: "tag", text: child.content.slice(1), start, end });
          break;
        case "code_inline":
          // In a table, a `|` is escaped even in code.
          this.marks.push({
            kind: "code",
            text: inline.map ? child.content : child.content.replaceAll("\\|", "|"),
            start,
            end,
          });
          break;
        case "html_inline":
          this.#readHtml(inline, child);
          break;
        case "field_mark":
          this.marks.push({ kind: "field", inline, start, end });
          break;
        case "comment_mark":
          this.marks.push({ kind: "comment", start, end });
          break;
        case "open_comment":
          this.marks.push({ kind: "open-comment", start, end });
          break;
        case "template_mark":
          this.marks.push({ kind: "template", start, end });
      }
    }
  }

  #readHtmlBlock(block: Token): void {
    this.#readHtml(block, { start: 0, end: block.content.length });
    for (const { 0: typed, 1: verbatim, index } of block.content.matchAll(COMMENT_IN_HTML)) {
      if (verbatim) continue;
      const kind = typed === "%%" ? "comment" : typed.endsWith("-->") ? "html-comment" : "open-comment";
      this.marks.push({ kind, start: block.start + index, end: block.start + index + typed.length });
    }
  }

  #readHtml({ content, start }: Token, html: Offsets): void {
    for (const link of htmlLinks(content, html, start)) this.#addLink(link);
    for (const text of htmlIds(content.slice(html.start, html.end)))
      this.marks.push({ kind: "id", text, start: start + html.start, end: start + html.end });
  }

  #addLink(link: FoundLink | undefined): void {
    if (link) this.marks.push({ kind: "link", link, start: link.start, end: link.end });
  }

  #wikiLink(typed: string, start: number): FoundLink | undefined {
    const link = findWikiLink(typed, start, this.#dialect);
    if (!link || this.definitions.length === 0) return link;
    const label = markdown.utils.normalizeReference(typed.slice(link.isEmbed ? 3 : 2, -2));
    const definedAs = this.#firstDefinitions.get(label)?.to.target;
    return definedAs ? { ...link, to: { ...link.to, definedAs } } : link;
  }

  /** `labelEnd` and `linkEnd` are offsets in the inline text. */
  #pathLink(
    { content, start }: Token,
    opening: Token,
    labelEnd: number,
    linkEnd: number,
  ): FoundLink | undefined {
    const isEmbed = opening.type === "image";
    const reference = opening.meta?.label;
    const from = labelEnd + 2 + content.slice(labelEnd + 2, linkEnd).search(/\S|$/);
    const named =
      this.#dialect === "logseq" ? logseqLink(content.slice(from, linkEnd - 1), start + from) : undefined;
    const { to, target } =
      (reference
        ? this.#firstDefinitions.get(String(reference))
        : (named ?? destinationAt(content, from, start))) ?? {};
    if (!to || !target) return undefined;
    const label = oneLine(content.slice(opening.start + (isEmbed ? 2 : 1), labelEnd));
    return { to, label, isEmbed, start: start + opening.start, end: start + linkEnd, target };
  }
}

/** Links do not nest, but for an autolink in a label. One that the budget cut short closes where it opens. */
function closingOf(children: readonly Token[], opening: number): Token {
  const first = children[opening] as Token;
  for (let index = opening + 1; index < children.length; index++) {
    if (children[index]?.level === first.level) return children[index] as Token;
  }
  return first;
}

/** The destination at `index` of a text that itself starts at `start`. */
function destinationAt(
  text: string,
  index: number,
  start: number,
): { to: FoundLink["to"] | undefined; target: Offsets } {
  const { ok, pos, str } = markdown.helpers.parseLinkDestination(text, index, text.length);
  return { to: ok ? pathLink(str) : undefined, target: pathIn(text.slice(index, pos), start + index) };
}
