import type { Diagnostic } from "../diagnostic.js";
import type { Dialect } from "../dialects/dialect.js";
import { type FoundLink, findWikiLink, pathIn, pathLink, WIKI_LINK } from "../links.js";
import type { Offsets } from "../ranges.js";
import type { Fields, Quoted } from "../yaml-fields.js";

/** What front matter gives, in whichever language. Offsets are in the page's clean text. */
export interface Reading {
  readonly fields: Fields;
  readonly quoted?: Quoted | undefined;
  readonly entries: readonly FieldOffsets[];
  readonly links: readonly FoundLink[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Where a top-level key and its value are. */
export interface FieldOffsets {
  readonly name: string;
  readonly key: Offsets;
  readonly value: Offsets;
}

export const MAX_DEPTH = 64;

export function noFields(...diagnostics: Diagnostic[]): Reading {
  return { fields: {}, entries: [], links: [], diagnostics };
}

/** Whether a text would be a number, a boolean or null, but for its quotes. */
export function looksTyped(text: string): boolean {
  return /^(|true|false|[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|0x[\da-f]+|0o[0-7]+)$/i.test(text);
}

/** A destination with `|` or `*` belongs to a pattern, such as `[a-z](x|y)`. */
const MARKDOWN_LINK = String.raw`\[([^[\]\n]*)\]\((<[^<>\n]*>|(?:[^\s()|*]|\([^\s()]*\)){1,1000})(?: \\?["'][^()\n]*)?\)`;
const LINK = new RegExp(`(!?)(?:${WIKI_LINK.source}|${MARKDOWN_LINK})`, "g");

/** The wiki links and Markdown links in a value that is typed at `offset`. */
export function linksIn(typed: string, offset: number, dialect: Dialect): FoundLink[] {
  if (!typed.includes("[")) return [];
  const unescaped = (text: string): string => (typed.startsWith("'") ? text.replaceAll("''", "'") : text);
  return [...typed.matchAll(LINK)].flatMap(
    ({ 0: whole, 1: bang = "", 3: label = "", 4: destination, index }) => {
      const start = offset + index;
      const link = destination
        ? markdownLink(bang, label, destination, start, start + whole.length)
        : findWikiLink(whole, start, dialect);
      if (!link) return [];
      if (!typed.includes("''")) return link;
      const to = { ...link.to, target: unescaped(link.to.target), anchor: unescaped(link.to.anchor) };
      return { ...link, to, label: unescaped(link.label) };
    },
  );
}

function markdownLink(
  bang: string,
  label: string,
  destination: string,
  start: number,
  end: number,
): FoundLink | undefined {
  const to = pathLink(destination.replace(/^<(.*)>$/, "$1"));
  const target = pathIn(destination, start + `${bang}[${label}](`.length);
  return to && { to, label, isEmbed: bang !== "", start, end, target };
}
