import type { Root as HtmlRoot } from "hast";
import type { Nodes, Root, RootContent, Text } from "mdast";
import rehypeSanitize, { defaultSchema } from "rehype-sanitize";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import remarkRehype from "remark-rehype";
import { unified } from "unified";
import { SKIP, visit } from "unist-util-visit";
import type { Phrase } from "../../mcp/widget/shapes.js";
import { BARE_ADDRESSES } from "./guard.js";
import { remarkWikiLinks } from "./wiki-links.js";

type Links = ReadonlyMap<string, Phrase>;

const EXTERNAL = /^(https?:\/\/|mailto:)/i;
const OTHER_SCHEME = /^\s*[a-z][a-z\d+.-]*:/i;
/** Lines of these lengths were wrapped by an editor. Others end where their author meant them to. */
const WRAPPED = { from: 56, to: 124 };

const processor = unified()
  .data("micromarkExtensions", [{ disable: { null: BARE_ADDRESSES } }])
  .use(remarkParse)
  .use(remarkGfm, { singleTilde: false })
  .use(remarkWikiLinks)
  .use(remarkRehype, { clobberPrefix: "", footnoteLabel: "Notes" })
  .use(rehypeSanitize, {
    ...defaultSchema,
    attributes: { ...defaultSchema.attributes, a: ["href", "dataPath", "dataHeading", "dataBroken"] },
  })
  .freeze();

/** A sanitised tree in which HTML is text, nothing loads, and a link leads to a page or to the web. */
export function toHtmlTree(markdown: string, links: Links): HtmlRoot {
  const tree = processor.parse(markdown);
  keepMeantBreaks(tree, markdown.split("\n"));
  visit(tree, "text", (text) => {
    text.value = text.value.replace(/\bdue:: ?(?=\d{4}-)/, "· due ");
  });
  const definitions = new Map<string, string>();
  visit(tree, "definition", ({ identifier, url }) => {
    if (!definitions.has(identifier)) definitions.set(identifier, url);
  });
  visit(tree, (node, index, parent) => {
    if (!parent || index === undefined) return;
    const source = (): string => markdown.slice(node.position?.start.offset, node.position?.end.offset);
    const url =
      "url" in node ? node.url : "identifier" in node ? definitions.get(node.identifier) : undefined;
    const harmless =
      node.type === "html" ? htmlAsText(node.value, parent) : asLink(node, url ?? "", links, source);
    // A link cannot hold another, as that around a badge would.
    const isNested = harmless?.type === "link" && (parent.type === "link" || parent.type === "linkReference");
    if (harmless)
      parent.children[index] = isNested ? { type: "emphasis", children: harmless.children } : harmless;
  });
  return processor.runSync(tree);
}

function htmlAsText(html: string, parent: Nodes): RootContent {
  if (/^<br\s*\/?>$/i.test(html)) return { type: "break" };
  const text: Text = { type: "text", value: html.replace(/^<!--.*?-->/s, "") };
  const isBlock = ["root", "blockquote", "listItem"].includes(parent.type) && text.value !== "";
  return isBlock ? { type: "paragraph", children: [text] } : text;
}

function asLink(node: Nodes, url: string, links: Links, source: () => string): RootContent | undefined {
  const isImage = node.type === "image" || node.type === "imageReference";
  if (!isImage && node.type !== "link" && node.type !== "linkReference") return undefined;
  const phrase = links.get(url);
  const label = isImage ? `Image: ${node.alt || url}` : phrase?.text;
  const children = label || isImage ? [{ type: "text", value: label ?? "" } as const] : node.children;
  if (EXTERNAL.test(url)) return { type: "link", url, children };
  if (OTHER_SCHEME.test(url)) return { type: "text", value: source() };
  const hProperties = phrase?.to
    ? { dataPath: phrase.to.path, dataHeading: phrase.to.heading }
    : { dataBroken: "true" };
  return { type: "link", url: "", children, data: { hProperties } };
}

/** The blanks that mark a hard break are gone from page text, so a line's length decides. */
function keepMeantBreaks(tree: Root, lines: readonly string[]): void {
  let line = 0;
  visit(tree, (node, index, parent) => {
    // The text around a bare address has no position, so lines are counted from the last node with one.
    line = node.position?.start.line ?? line;
    if (node.type !== "text" || !parent || index === undefined || !node.value.includes("\n"))
      return undefined;
    const pieces = node.value.split("\n").flatMap((value, offset): RootContent[] => {
      if (offset === 0) return [{ type: "text", value }];
      const { length } = lines[line++ - 1] ?? "";
      const isWrapped = length >= WRAPPED.from && length <= WRAPPED.to;
      return [isWrapped ? { type: "text", value: " " } : { type: "break" }, { type: "text", value }];
    });
    (parent.children as RootContent[]).splice(index, 1, ...pieces);
    return [SKIP, index + pieces.length];
  });
}
