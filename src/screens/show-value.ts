import { WIKI_LINK } from "../parser/links.js";
import { shorten } from "../platform/text.js";
import { formatValue } from "../query/format.js";
import { leavesOf, type Value } from "../query/value.js";
import type { PageLinks } from "./links.js";
import type { Markup } from "./shapes.js";

const MAX_CHARACTERS = 2_000;
const ADDRESS = String.raw`https?:\/\/(?:[^\s<>()"]|\([^\s<>()"]*\))+`;
const APP_ADDRESS = String.raw`[a-z][a-z\d+.-]{0,30}:\/\/[^\s()]+`;
const LINK_IN_TEXT = new RegExp(
  String.raw`!?${WIKI_LINK.source}|\[([^[\]\n]{1,300})\]\((${ADDRESS}|${APP_ADDRESS})\)|\b${ADDRESS}(?<![.,;:!?'\]])`,
  "g",
);

/** Plain text, as in front matter. Only its links are formatted. */
export function showText(whole: string, links: PageLinks): Markup[] {
  const text = shorten(whole, MAX_CHARACTERS);
  const markup: Markup[] = [];
  let end = 0;
  for (const { 0: typed, 1: inner, 2: label = typed, 3: url = typed, index } of text.matchAll(LINK_IN_TEXT)) {
    const link = inner === undefined ? links.path(url, [label]) : links.wiki(inner, typed.startsWith("!"));
    markup.push(text.slice(end, index), link);
    end = index + typed.length;
  }
  return [...markup, text.slice(end)].filter((node) => node !== "");
}

export function showValue(value: Value, links: PageLinks): Markup[] {
  return leavesOf(value).flatMap((leaf, index) => [...(index > 0 ? [", "] : []), ...showLeaf(leaf, links)]);
}

function showLeaf(value: Value, links: PageLinks): Markup[] {
  if (value.type === "text") return showText(value.value, links);
  return [value.type === "link" ? links.value(value) : formatValue(value)];
}
