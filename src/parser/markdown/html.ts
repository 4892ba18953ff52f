import { oneLine } from "../../platform/text.js";
import { type FoundLink, pathIn, pathLink } from "../links.js";
import type { Offsets } from "../ranges.js";
import { markdown } from "./syntax.js";

/** The tags that only style the text between them. */
export const INLINE_TAGS = "a|abbr|b|big|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|u";
export const ENTITY = String.raw`&#?\w{1,32};`;

/** What an entity stands for, on the same line. One that is unknown stays as typed. */
export function decodeEntity(entity: string): string {
  return markdown.utils.unescapeAll(entity).replace(/\s/, " ");
}

/** A tag that can link, or else a comment or script, which is matched so that it is passed over. */
const TAG =
  /<!--.*?(?:-->|$)|<script\b.*?(?:<\/script>|$)|<(a|img|audio|video|source|track|iframe|embed|object)\s(?:[^<>]*?="[^"<>]*>[^"<]*"){0,3}[^<>]*>/gis;
const ADDRESSES =
  /(?<=\s(?:href|src|poster|data|(srcset))\s{0,9}=\s{0,9})(?:"([^"]*)"|'([^']*)'|([^\s"'{>][^\s>]*))/gi;
const WHOLE = /\S(?:.*\S)?/gs;
/** Each address of a `srcset` may have a size after it: `a.png 1x, b.png 2x`. GitBook leaves blanks and commas in names. */
const IN_SRCSET =
  /(?<=^\s{0,80}|,\s{1,80}|\s[\d.]{1,9}[wx],)[^\s,].*?(?=\s{1,80}[\d.]{1,9}[wx]\s{0,80}(?:,|$)|(?<=\.\w{2,5}),\s|,?\s{0,80}$)/gs;
const MAX_ADDRESSES = 20;
const MAX_LABEL_MARKUP = 500;

/** The `<a href>`, `<img src>` and their kin in one stretch of a text that itself starts at `offset`. */
export function htmlLinks(text: string, html: Offsets, offset: number): FoundLink[] {
  const markup = text.slice(html.start, html.end);
  if (!markup.includes("=")) return [];
  return [...markup.matchAll(TAG)].flatMap(({ 0: tag, 1: name, index }) => {
    if (!name) return [];
    const [start, end] = [html.start + index, html.start + index + tag.length];
    const isEmbed = name.toLowerCase() !== "a";
    return addressesIn(tag).flatMap(({ typed, at }) => {
      const to = pathLink(markdown.utils.unescapeAll(typed.replaceAll("\\", "/")));
      if (!to) return [];
      const shown = isEmbed
        ? /\salt="([^"]*)"/i.exec(tag)
        : /^(.*?)<\/a>/is.exec(text.slice(end, end + MAX_LABEL_MARKUP));
      const label = oneLine(shown?.[1]?.replace(/<[^<>]*>/g, "") ?? "");
      const target = pathIn(typed, offset + start + at);
      return { to, label, isEmbed, start: offset + start, end: offset + end, target };
    });
  });
}

function addressesIn(tag: string): { typed: string; at: number }[] {
  return [...tag.matchAll(ADDRESSES)]
    .flatMap(({ 1: isSet, 2: double, 3: single, 4: bare, index }) =>
      [...(double ?? single ?? bare ?? "").matchAll(isSet ? IN_SRCSET : WHOLE)].map((address) => ({
        typed: address[0],
        at: index + (bare ? 0 : 1) + address.index,
      })),
    )
    .slice(0, MAX_ADDRESSES);
}

export function htmlIds(html: string): string[] {
  if (!html.includes("=")) return [];
  return [...html.matchAll(/\s(?:id|name)=["']?([^\s"'>]+)/g)].map((match) => match[1] ?? "");
}
