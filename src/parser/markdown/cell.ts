import { oneLine } from "../../platform/text.js";
import type { Dialect } from "../dialects/dialect.js";
import type { FoundLink, LinkTarget } from "../links.js";
import { plainInline } from "../plain-text.js";
import { indexAround } from "../ranges.js";
import type { Token } from "./syntax.js";

/** A table's cell: an item for each line that `<br>` makes, and none if it is blank. */
export type Cell = readonly CellItem[];

export interface CellItem {
  /** As shown, and trimmed. */
  readonly text: string;
  /** If the item is just one link, and not to the web. */
  readonly link?: LinkTarget;
}

const LINE_BREAK = /^<\/?br\b/i;
/** `[^1]`, `^[a note]`, and a raised link or `[1]`. */
const FOOTNOTE = String.raw`\[\^[^\s\]]{1,200}\]|\^\[[^\]]{1,500}\]|<sup>\s?(?:\\?\[|<a )(?:(?!<sup>).){1,500}?</sup>`;
/** Code and escapes are matched so that they are passed over. */
const RAISED = new RegExp(String.raw`(\x60[^\x60]+\x60|\\.)|${FOOTNOTE}|<sup>([\d, ]{1,20})</sup>`, "gi");

/** `links` are those of the whole page, in order. */
export function readCell(cell: Token, links: readonly FoundLink[], dialect: Dialect): Cell {
  const show = (markdown: string): string =>
    plainInline(withoutFootnotes(markdown.replaceAll("\\|", "|")), dialect);
  const { content, start, children } = cell;
  let markdown = "";
  let position = 0;
  const replace = (from: number, to: number, text: string): void => {
    markdown += content.slice(position, from) + text;
    position = to;
  };
  /** By line of the cell, its first link and what that shows. */
  const firstLinks: { to: LinkTarget; text: string }[] = [];
  let line = 0;
  let opening: Token | undefined;
  for (const child of children ?? []) {
    if (child.type === "html_inline" && LINE_BREAK.test(child.content)) {
      replace(child.start, child.end, "\n");
      line++;
    } else if (child.type === "link_open") opening = child;
    // Only the parser knows which brackets refer to a definition, so such a link is given the inline form.
    else if (child.type === "link_close" && opening?.meta?.label) replace(child.start, child.end, "]()");
    else if (child.type === "image") replace(child.start, child.end, "");
    const link = links[indexAround(links, start + child.start)];
    if (link) firstLinks[line] ??= { to: link.to, text: link.label || content.slice(child.start, child.end) };
  }
  return show(markdown + content.slice(position))
    .split("\n")
    .map((shown, index): CellItem => {
      const text = oneLine(shown);
      const link = firstLinks[index];
      return link && oneLine(show(link.text)) === text ? { text, link: link.to } : { text };
    })
    .filter(({ text }) => text !== "");
}

/** A raised number may be a footnote or a power. Either way it stays raised, and so is no digit of its neighbour. */
function withoutFootnotes(markdown: string): string {
  return markdown.replace(
    RAISED,
    (_, kept?: string, raised = "") =>
      kept ?? raised.replace(/\d/g, (digit: string) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]),
  );
}
