import { unescape as percentDecode } from "node:querystring";
import type { Range } from "./diagnostic.js";
import { splitDendronLink } from "./dialects/dendron.js";
import type { Dialect } from "./dialects/dialect.js";
import type { Locator, Offsets } from "./ranges.js";

/** What a link names. */
export interface LinkTarget {
  /**
   * `wiki` for a name, as in `[[name]]`. `path` for a URL, as in `[text](path)` and HTML. `file` for a path from the
   * root that is not percent-encoded, as in a canvas or Jekyll's `{% link %}`.
   */
  readonly kind: "wiki" | "path" | "file";
  /** Empty for a link within its own page. */
  readonly target: string;
  /** A heading, a `^block`, or `A#B` for the heading B below A. */
  readonly anchor: string;
  /** The path in a wiki link's `[name]: path` definition, as Foam writes them. */
  readonly definedAs?: string;
  /** Logseq's `#name` or `tags:: name`, which needs no page of that name. */
  readonly isTag?: true;
}

/** A link in a page. Its range is all of it, with an embed's `!`; for HTML, the opening tag. */
export interface Link extends LinkTarget, Range {
  /** The text that it shows. Empty for a wiki link that shows its target. */
  readonly label: string;
  readonly isEmbed: boolean;
  // Read these through `targetRange`. They are flat because a brain holds a million links.
  readonly targetLine: number;
  readonly targetColumn: number;
  readonly targetEndColumn: number;
}

/** A link as a parser finds it, at offsets in the clean text. */
export interface FoundLink extends Offsets {
  readonly to: LinkTarget;
  readonly label: string;
  readonly isEmbed: boolean;
  readonly target: Offsets;
}

interface WikiLinkParts {
  readonly target: string;
  readonly anchor: string;
  /** What the link shows. */
  readonly label: string;
}

// A name may hold pairs of brackets, but one that holds nothing else is a nested list.
const PAIR = String.raw`\[[^[\]\n]{0,200}\]`;
const NESTED_LIST = String.raw`(?:${PAIR}[, ]{0,9}){1,1000}\]`;
export const WIKI_LINK = new RegExp(
  String.raw`\[\[(?!${NESTED_LIST})((?:[^[\]\n]|${PAIR}){1,1000})\]\]`,
  "g",
);

/** With an embed's `!`. `[[1]](a.md)` is a Markdown link, but `[[Ada]](1815)` has only a remark after it. */
export const WIKI_LINK_IN_TEXT = String.raw`!?${WIKI_LINK.source}(?!\((?=[^\s()]{0,1000}[.:/#])[^\s()]{1,1000}\))`;

const MAX_LABEL = 300;

/** `{{a}}`, `${a}` and `<% a %>` point nowhere until they are filled in. In `(<% a %>)`, Markdown drops the `<>`. */
const TEMPLATE_EXPRESSION = /\{[{%]|\$\{|<%|^%.*%$/s;

/** The parts of what stands between `[[` and `]]`. */
export function splitWikiLink(inner: string, dialect?: Dialect): WikiLinkParts {
  const { destination, label } = sidesOf(inner, dialect);
  // Logseq has pages such as `C#`.
  const [target = "", ...anchors] = destination.split(dialect === "logseq" ? /#(?=[^\s/])/ : "#");
  const anchor = anchors
    .map((part) => part.trim())
    .filter(Boolean)
    .join("#");
  return { target: target.trim(), anchor, label: label || destination.trim() };
}

/** `index` is where the destination starts. */
function sidesOf(inner: string, dialect?: Dialect): { destination: string; index: number; label: string } {
  if (dialect === "dendron") return splitDendronLink(inner);
  const [, destination = "", label = ""] = /^(.*?)(?:\\?\|(.*))?$/s.exec(inner) ?? [];
  return { destination, index: 0, label: label.trim() };
}

/** The text with each wiki link replaced by what it shows. */
export function withoutWikiLinks(text: string, dialect?: Dialect): string {
  return text.replace(WIKI_LINK, (_, inner: string) => splitWikiLink(inner, dialect).label);
}

export function wikiLink(inner: string, dialect?: Dialect): LinkTarget | undefined {
  const { target, anchor } = splitWikiLink(inner, dialect);
  return linkTarget("wiki", target, anchor);
}

export function pathLink(href: string): LinkTarget | undefined {
  if (/^([a-z][a-z\d+.-]*:|\/\/|www\.)/i.test(href)) return undefined;
  const [, path = "", anchor = ""] = /^([^#?]*)[^#]*#?(.*)$/s.exec(href) ?? [];
  return linkTarget("path", percentDecode(path), percentDecode(anchor));
}

export function linkTarget(kind: LinkTarget["kind"], target: string, anchor = ""): LinkTarget | undefined {
  if (target + anchor === "" || TEMPLATE_EXPRESSION.test(target + anchor)) return undefined;
  return { kind, target: target.replaceAll("\\", "/").normalize("NFC"), anchor: anchor.normalize("NFC") };
}

/** Reads `[[…]]` or `![[…]]`, typed at `start`. */
export function findWikiLink(typed: string, start: number, dialect: Dialect): FoundLink | undefined {
  const isEmbed = typed.startsWith("!");
  const opening = isEmbed ? 3 : 2;
  const inner = typed.slice(opening, -2);
  const to = wikiLink(inner, dialect);
  if (!to) return undefined;
  const { destination, index, label } = sidesOf(inner, dialect);
  const targetStart = start + opening + index + destination.length - destination.trimStart().length;
  const target = { start: targetStart, end: targetStart + to.target.length };
  return { to, label, isEmbed, start, end: start + typed.length, target };
}

/** The path alone in a destination that is typed at `start`: without `<>`, query and anchor. */
export function pathIn(destination: string, start: number): Offsets {
  const isBracketed = destination.startsWith("<");
  const bare = isBracketed ? destination.slice(1, -1) : destination;
  const from = isBracketed ? start + 1 : start;
  return { start: from, end: from + bare.search(/\?|(?<!&)#|$/) };
}

export function locateLink({ to, label, isEmbed, start, end, target }: FoundLink, locator: Locator): Link {
  const { line, column, endLine, endColumn } = locator.range(start, end);
  const targetAt = locator.range(target.start, target.end);
  const link = {
    kind: to.kind,
    target: to.target,
    anchor: to.anchor,
    label: label.slice(0, MAX_LABEL),
    isEmbed,
    line,
    column,
    endLine,
    endColumn,
    targetLine: targetAt.line,
    targetColumn: targetAt.column,
    targetEndColumn: targetAt.endColumn,
  };
  return Object.assign(link, to.definedAs && { definedAs: to.definedAs }, to.isTag && { isTag: to.isTag });
}

/** The name or path alone, as typed, without its anchor. A reference link's is in its definition. */
export function targetRange({ targetLine, targetColumn, targetEndColumn }: Link): Range {
  return { line: targetLine, column: targetColumn, endLine: targetLine, endColumn: targetEndColumn };
}
