import { type FoundLink, pathIn, pathLink } from "../links.js";

/** Other template languages have an `include` too, so only one of GitBook's own folder counts. */
const TAG =
  /(\{% *(?:content-ref +url=|file +src=|include +(?="[./]*\.gitbook\/))")([^"\n]{1,1000})"[^%\n]{0,200}%\}/g;

/** The cards for pages and files, and the reused content. */
export function gitbookLinks(text: string): FoundLink[] {
  return [...text.matchAll(TAG)].flatMap(({ 0: typed, 1: opening = "", 2: path = "", index: start }) => {
    const to = pathLink(path);
    if (!to) return [];
    const target = pathIn(path, start + opening.length);
    return { to, label: "", isEmbed: false, start, end: start + typed.length, target };
  });
}

const SIGN_NAMES: Readonly<Record<string, string>> = {
  "&": "and",
  "|": "or",
  "<": "less than",
  ">": "greater than",
  $: "usd",
};

/** The words that GitBook makes a heading's anchor of. It spells out signs, and puts `id` before a leading digit. */
export function gitbookAnchorWords(heading: string): string {
  return heading.replace(/[&|<>$]/g, (sign) => ` ${SIGN_NAMES[sign]} `).replace(/^(?=\P{L}*?\d)/u, "id ");
}
