import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import type { Root as Html } from "hast";
import sniffEncoding from "html-encoding-sniffer";
import type { List, Nodes, Root } from "mdast";
import rehypeParse from "rehype-parse";
import rehypeRemark from "rehype-remark";
import { unified } from "unified";
import { visit } from "unist-util-visit";
import { type Convert, tooLarge, Unreadable } from "./document.js";
import { DOCUMENT_LIMITS, MEGABYTE } from "./limits.js";
import { blocks, codeBlock, heading, Outline, paragraph, table } from "./markdown.js";
import { inlineOf, raised, type Span } from "./spans.js";

const MAX_SPAN = 100;

const processor = unified()
  .use(rehypeParse)
  .use(() => prepare)
  .use(rehypeRemark);

export const convert: Convert = async (bytes) => {
  const { htmlMegabytes } = DOCUMENT_LIMITS;
  if (bytes.length > htmlMegabytes * MEGABYTE)
    throw new Unreadable(tooLarge(`it is over ${htmlMegabytes} MB`));
  const html = legacyHookDecode(bytes, sniffEncoding(bytes, { defaultEncoding: "UTF-8" }).toLowerCase());
  return { markdown: blockOf((await processor.run(processor.parse(html))) as Root) };
};

/** Mends what the conversion would lose or misread. */
function prepare(tree: Html): void {
  visit(tree, "element", (element) => {
    const { tagName, properties, children } = element;
    const [first] = children;
    if (properties.hidden === true) element.children = [];
    if (tagName === "sup" && first?.type === "text") first.value = raised(first.value);
    for (const span of ["colSpan", "rowSpan"])
      if (span in properties) properties[span] = Math.min(Number(properties[span]) || 1, MAX_SPAN);
    if (tagName !== "table") return;
    // The conversion drops a caption, so the table is wrapped in a block that starts with it.
    const caption = children.find((one) => one.type === "element" && one.tagName === "caption");
    if (caption?.type !== "element") return;
    const rest = { ...element, children: children.filter((one) => one !== caption) };
    Object.assign(element, { tagName: "div", children: [{ ...caption, tagName: "p" }, rest] });
  });
}

// remark would print the tree too, but knows nothing of tags, fields and the rest of a page's markup.
function blockOf(node: Nodes): string {
  switch (node.type) {
    case "root":
    case "listItem":
      return blocks(node.children.map(blockOf));
    case "heading":
      return heading(node.depth, inlineOf(spansOf(node)));
    case "blockquote":
      return blocks(node.children.map(blockOf)).replace(/^(?=.)|(?<=\n)/g, "> ");
    case "list":
      return listOf(node);
    case "code":
      return codeBlock(node.value);
    case "table":
      return table(node.children.map((row) => row.children.map((cell) => inlineOf(spansOf(cell)))));
    default:
      return paragraph(inlineOf(spansOf(node)));
  }
}

function listOf({ children, ordered, start }: List): string {
  const items = children.map((item, index) => {
    const box = typeof item.checked === "boolean" ? (item.checked ? "☒ " : "☐ ") : "";
    return new Outline().item(0, ordered ? `${(start ?? 1) + index}.` : "-", box + blockOf(item));
  });
  return items.join("\n");
}

function spansOf(node: Nodes, style: { address?: string; isStruck?: boolean } = {}): Span[] {
  if (node.type === "html") return [];
  if (node.type === "break") return [{ text: "\n" }];
  if (node.type === "image") return [{ ...style, text: node.alt ?? "" }];
  if ("value" in node) return [{ ...style, text: node.value }];
  const own = node.type === "link" ? { address: node.url } : node.type === "delete" ? { isStruck: true } : {};
  return "children" in node ? node.children.flatMap((one) => spansOf(one, { ...style, ...own })) : [];
}
