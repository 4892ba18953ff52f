import { splitWikiLink, WIKI_LINK } from "../../parser/links.js";
import { oneLine } from "../../platform/text.js";
import { formatValue } from "../../query/format.js";
import { leavesOf, type TextValue, type Value } from "../../query/value.js";
import { asText, escapeMarkup, linkTo } from "./markdown.js";

/** One line of Markdown. A link that a page typed is only its label, unless `showsPaths`. */
export function renderValue(value: Value, showsPaths: boolean): string {
  if (value.type === "list" || value.type === "map") {
    return leavesOf(value)
      .map((item) => renderValue(item, showsPaths))
      .join(", ");
  }
  if (value.type === "text" && value.linkedPages) return withLinks(value);
  const page = linkedPage(value, showsPaths);
  return page === undefined ? asText(formatValue(value)) : linkTo(formatValue(value), page);
}

function withLinks({ value, linkedPages }: TextValue): string {
  // Splitting on a pattern with a group puts each link's inside at an odd index.
  const pieces = oneLine(value)
    .split(WIKI_LINK)
    .map((piece, index) => {
      if (index % 2 === 0) return escapeMarkup(piece);
      const [{ label }, page] = [splitWikiLink(piece), linkedPages?.get(piece)];
      return page ? linkTo(label, page.path) : asText(label);
    });
  // A `!` in front would make an image of the link.
  return pieces
    .map((piece, index) => (index < pieces.length - 1 ? piece.replace(/!$/, "\\!") : piece))
    .join("");
}

export function linkedPage(value: Value, showsPaths: boolean): string | undefined {
  return value.type === "link" && (showsPaths || value.typed === undefined) ? value.page?.path : undefined;
}
