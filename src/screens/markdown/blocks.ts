import { upperFirst } from "es-toolkit";
import type { ElementContent } from "hast";
import type { Token } from "../../parser/markdown/syntax.js";
import { unquoted } from "../../parser/markdown/tokens.js";
import { indexAround } from "../../parser/ranges.js";
import { TASK_BOX } from "../../parser/task.js";
import { taskStateOf } from "../markup.js";
import { admonitionHead, type CalloutHead, calloutHead } from "./callouts.js";
import { footnoteMarkOf } from "./footnotes.js";
import { MAX_INLINE_DEPTH, nodesOf, type Rendering, renderInline, renderText } from "./inline.js";
import { type InlineText, parseHtml } from "./inline-syntax.js";
import { showMaths } from "./maths.js";
import { isBlock } from "./to-markup.js";
import { attributeOf, html, type Node, nest, text } from "./tree.js";

export type Block = Node<Token>;

/** What blocks are rendered with: the Markdown that they were read from, and all that their text needs. */
export interface BlockRendering extends Rendering {
  readonly source: string;
  /** The page's line number for each line of the source. Empty unless a whole page is shown. */
  readonly lines: readonly number[];
}

/** The blocks that a link to a line can lead to. */
const NUMBERED_TAGS = /^(p|h\d|li|tr|pre|callout)$/;

export function renderBlocks(blocks: readonly Block[], rendering: BlockRendering): ElementContent[] {
  return blocks.flatMap((block) => {
    const parts = [renderBlock(block, rendering)].flat();
    const [first] = parts;
    const { type, map } = block.token;
    // A fence's code starts below its opening line.
    const line = map && rendering.lines[map[0] + (type === "fence" ? 1 : 0)];
    if (line && first?.type === "element" && NUMBERED_TAGS.test(first.tagName))
      first.properties.dataLine = line;
    return parts;
  });
}

function renderBlock(
  { token, children }: Block,
  rendering: BlockRendering,
): ElementContent | ElementContent[] {
  const { source, slots, around } = rendering;
  const { type, tag, content, start, end } = token;
  const replaced = token.map && around.replaced[indexAround(around.replaced, start)];
  const markup = replaced ? rendering.markupAt(replaced.start) : undefined;
  if (replaced && markup === undefined && replaced.end >= end) return [];
  const first = children[0]?.token ?? token;
  switch (type) {
    case "inline":
      return paragraphs(token, rendering);
    case "paragraph_open":
      return paragraphs(first, rendering, token.hidden);
    case "heading_open":
      return html(tag, renderText(first, rendering));
    case "th_open":
    case "td_open": {
      const nodes = nodesOf(first, rendering);
      // In a table, a `|` is escaped even in code.
      for (const { token: part } of nodes)
        if (part.type === "code_inline") part.content = part.content.replaceAll("\\|", "|");
      const align = attributeOf(token, "style")?.replace("text-align:", "");
      return html(tag, renderInline(nodes, rendering), { align });
    }
    case "fence":
      return markup ? html("p", [slots.add(markup)]) : html("pre", [text(content)]);
    case "code_block":
      return html("pre", [text(content || unquoted(source, token))]);
    case "maths_block": {
      const typed = unquoted(source, token);
      const { length } = typed.slice(0, typed.lastIndexOf("$$") + 2);
      const rest = renderText({ content: typed.slice(length), start: start + length }, rendering);
      return html("p", [slots.add(showMaths(typed.slice(0, length))), ...rest]);
    }
    case "html_block":
      return htmlBlock(token, rendering);
    case "list_item_open":
      return html(tag, listItem(children, rendering));
    case "blockquote_open":
      return callout(calloutHead, children, rendering) ?? html(tag, renderBlocks(children, rendering));
    case "indented_open":
      return indented({ token, children }, rendering);
    case "reference_definition":
      return [];
    default:
      return html(tag, renderBlocks(children, rendering), { start: attributeOf(token, "start") });
  }
}

/** A line that is only a comment leaves no gap, and one that is only a view or an embed parts its paragraph. */
function paragraphs(inline: InlineText, rendering: BlockRendering, isTight = false): ElementContent[] {
  const lines: { lineBreak?: Node; nodes: Node[] }[] = [{ nodes: [] }];
  for (const node of nodesOf(inline, rendering)) {
    if (node.token.type.endsWith("break")) lines.push({ lineBreak: node, nodes: [] });
    else lines.at(-1)?.nodes.push(node);
  }
  const parts: ElementContent[][] = [];
  let open: ElementContent[] | undefined;
  for (const { lineBreak, nodes } of lines) {
    const line = renderInline(nodes, rendering);
    if (line.length === 0) continue;
    const markup = nodes.length === 1 ? rendering.markupAt(nodes[0]?.token.meta?.start) : undefined;
    const isApart = markup !== undefined && isBlock(markup);
    if (open && lineBreak && !isApart)
      for (const part of [...renderInline([lineBreak], rendering), ...line]) open.push(part);
    else {
      parts.push(line);
      open = isApart ? undefined : line;
    }
  }
  return isTight ? parts.flat() : parts.map((part) => html("p", part));
}

/** Text that is left with no tag around it becomes a paragraph. */
function htmlBlock(block: InlineText, rendering: BlockRendering): ElementContent[] {
  const tokens = parseHtml(block, rendering.around);
  for (const token of tokens) if (token.type === "text") token.type = "html_inline";
  const parts = renderInline(nest(tokens, MAX_INLINE_DEPTH), rendering);
  const hasTag = parts.some((part) => part.type === "raw" && part.value.includes("<"));
  const isBlank = parts.every((part) => part.type === "raw" && part.value.trim() === "");
  return hasTag || isBlank ? parts : [html("p", parts)];
}

function listItem(blocks: readonly Block[], rendering: BlockRendering): ElementContent[] {
  const [first, ...rest] = blocks;
  const inline = first?.token.type === "paragraph_open" ? first.children[0]?.token : undefined;
  const [box, mark = ""] = TASK_BOX.exec(inline?.content ?? "") ?? [];
  if (!inline || !box || (box === inline.content && !/[ x]/.test(mark)))
    return renderBlocks(blocks, rendering);
  const words = { content: inline.content.slice(box.length), start: inline.start + box.length };
  const task = [
    rendering.slots.add({ kind: "task", state: taskStateOf(mark) }),
    ...paragraphs(words, rendering, true),
  ];
  return [...(first?.token.hidden ? task : [html("p", task)]), ...renderBlocks(rest, rendering)];
}

/** An admonition or a tab, a definition, a footnote, or text that is merely indented. */
function indented({ token, children }: Block, rendering: BlockRendering): ElementContent[] {
  if (footnoteMarkOf(token)) return [];
  if (token.markup.startsWith(":")) return [html("blockquote", renderBlocks(children, rendering))];
  const box = token.markup && callout((first) => admonitionHead(token.markup, first), children, rendering);
  return box ? [box] : renderBlocks(children, rendering);
}

/** A `callout` element, whose first child is the title. */
function callout(
  readHead: (paragraph: InlineText) => CalloutHead | undefined,
  [first, ...blocks]: readonly Block[],
  rendering: BlockRendering,
): ElementContent | undefined {
  const inline = first?.children[0]?.token;
  const head = inline?.type === "inline" && readHead(inline);
  if (!head) return undefined;
  const title = head.title.content ? renderText(head.title, rendering) : [text(upperFirst(head.type))];
  const children = [
    html("p", title),
    ...paragraphs(head.rest, rendering),
    ...renderBlocks(blocks, rendering),
  ];
  return html("callout", children, { type: head.type, dataFold: head.fold });
}
