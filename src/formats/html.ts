import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import { type DefaultTreeAdapterTypes as Html, parse } from "parse5";
import { checkCells, checkCount } from "./check-limits.js";
import { type Convert, tooLarge, Unreadable } from "./document.js";
import { DOCUMENT_LIMITS, MEGABYTE } from "./limits.js";
import { blocks, codeBlock, heading, Outline, paragraph, quoted, table } from "./markdown.js";
import { inlineOf, type Span, superscript } from "./spans.js";

interface Style {
  readonly address?: string | undefined;
  readonly isStruck?: boolean;
  /** A heading or a cell can hold only lines of inline Markdown. */
  readonly isInline?: boolean;
}

/** A span of text, or a finished block of Markdown. */
type Piece = Span | string;

const UNSEEN = /^(?:script|style|template|noscript|iframe|noembed|noframes|datalist)$/;
const BLOCK =
  /^(?:title|p|div|section|article|aside|header|footer|main|nav|address|center|form|fieldset|legend|figure|figcaption|details|summary|hr|h[1-6]|blockquote|pre|[uod]l|li|d[td]|table|caption|t[rdh]|option)$/;
const MAX_SPAN = 100;

export const convert: Convert = (bytes) => {
  const { htmlMegabytes, htmlTags } = DOCUMENT_LIMITS;
  if (bytes.length > htmlMegabytes * MEGABYTE)
    throw new Unreadable(tooLarge(`it is over ${htmlMegabytes} MB`));
  const html = legacyHookDecode(bytes, sniffEncoding(bytes, { defaultEncoding: "UTF-8" }).toLowerCase());
  checkCount(html.split("<", htmlTags + 1).length, htmlTags, "tags");
  return { markdown: contentOf(parse(html), {}) };
};

function contentOf(parent: Html.ParentNode, style: Style): string {
  const found: string[] = [];
  let spans: Span[] = [];
  for (const piece of [...parent.childNodes.flatMap((node) => piecesOf(node, style)), ""]) {
    if (typeof piece !== "string") spans.push(piece);
    else {
      found.push(style.isInline ? inlineOf(spans).trim() : paragraph(inlineOf(spans)), piece);
      spans = [];
    }
  }
  return blocks(found);
}

function piecesOf(node: Html.ChildNode, style: Style): Piece[] {
  if ("value" in node) return [{ ...style, text: node.value.replace(/\s+/g, " ") }];
  if (!("tagName" in node) || UNSEEN.test(node.tagName) || attribute(node, "hidden") !== undefined) return [];
  const inner = (change: Style = {}): Piece[] =>
    node.childNodes.flatMap((one) => piecesOf(one, { ...style, ...change }));
  if (BLOCK.test(node.tagName)) {
    const block = style.isInline ? undefined : blockOf(node, style);
    return block === undefined ? ["", ...inner(), ""] : [block];
  }
  switch (node.tagName) {
    case "br":
      return [{ text: "\n" }];
    case "img":
      return [{ ...style, text: ` ${attribute(node, "alt") ?? ""} ` }];
    case "input":
      if (attribute(node, "type") !== "checkbox") return [];
      return [{ text: attribute(node, "checked") === undefined ? "☐ " : "☒ " }];
    case "a":
      return inner({ address: attribute(node, "href") });
    case "del":
    case "s":
      return inner({ isStruck: true });
    case "sup":
      return inner().map((one) =>
        typeof one !== "string" && "text" in one ? { ...one, text: superscript(one.text) } : one,
      );
    default:
      return inner();
  }
}

/** Nothing for a block that only sets its content apart. */
function blockOf(element: Html.Element, style: Style): string | undefined {
  const { tagName } = element;
  if (/^h\d$/.test(tagName)) return heading(Number(tagName[1]), contentOf(element, { isInline: true }));
  if (tagName === "blockquote") return quoted(contentOf(element, style));
  if (tagName === "pre") return codeBlock(rawText(element));
  if (tagName === "ul" || tagName === "ol") return listOf(element, style);
  return tagName === "table" ? tableOf(element, style) : undefined;
}

function listOf(list: Html.Element, style: Style): string {
  let number = Number(/^\s*(\d{1,9})/.exec(attribute(list, "start") ?? "")?.[1] ?? 1);
  const outline = new Outline();
  const items = list.childNodes.map((node) => {
    const text = contentOf({ ...list, childNodes: [node] }, style);
    if (node.nodeName !== "li") return text;
    const marker = list.tagName === "ol" ? `${number++}.` : "-";
    return text && outline.item(0, marker, text);
  });
  return items.filter(Boolean).join("\n");
}

/** Nothing for a table that only lays a page out: one of a single row, or with a table or a heading in a cell. */
function tableOf(element: Html.Element, style: Style): string | undefined {
  const lines = childrenOf(element, /^t(?:head|body|foot)$/).flatMap((group) => childrenOf(group, /^tr$/));
  const cellsOf = (line: Html.Element): Html.Element[] => childrenOf(line, /^t[dh]$/);
  if (lines.length < 2 || lines.flatMap(cellsOf).some((cell) => holds(cell, /^(?:table|h[1-3])$/)))
    return undefined;
  const rows = lines.map((): string[] => []);
  const span = (cell: Html.Element, name: string): number =>
    Math.min(Math.max(Number.parseInt(attribute(cell, name) ?? "", 10) || 1, 1), MAX_SPAN);
  let count = 0;
  lines.forEach((line, top) => {
    let left = 0;
    for (const cell of cellsOf(line)) {
      while (rows[top]?.[left] !== undefined) left++;
      const text = contentOf(cell, { ...style, isInline: true });
      const width = span(cell, "colspan");
      for (const row of rows.slice(top, top + span(cell, "rowspan"))) {
        for (let column = 0; column < width; column++) row[left + column] = column === 0 ? text : "";
        count += width;
      }
      checkCells(count);
    }
  });
  return blocks([
    ...childrenOf(element, /^caption$/).map((caption) => contentOf(caption, style)),
    table(rows),
  ]);
}

function childrenOf(parent: Html.Element, names = /./): Html.Element[] {
  return parent.childNodes.filter(
    (node): node is Html.Element => "tagName" in node && names.test(node.tagName),
  );
}

function holds(parent: Html.Element, names: RegExp): boolean {
  return childrenOf(parent).some((element) => names.test(element.tagName) || holds(element, names));
}

function attribute({ attrs }: Html.Element, wanted: string): string | undefined {
  return attrs.find(({ name }) => name === wanted)?.value;
}

function rawText(node: Html.ChildNode): string {
  if ("value" in node) return node.value;
  if (node.nodeName === "br") return "\n";
  return "childNodes" in node ? node.childNodes.map(rawText).join("") : "";
}
