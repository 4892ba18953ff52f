import { unescape as percentDecode } from "node:querystring";
import type { Position } from "./diagnostic.js";

export interface Link extends Position {
  /** `wiki` for `[[name]]`; `path` for `[text](path)` and its reference forms. */
  readonly kind: "wiki" | "path";
  /** Empty for a link within its own page. */
  readonly target: string;
  readonly anchor: string;
  /** The path in a wiki link's `[name]: path` definition, as Foam writes them. */
  readonly definedAs?: string;
}

export const WIKI_LINK = /\[\[([^[\]\n]{1,1000})\]\]/g;

/** The parts of what stands between `[[` and `]]`. */
export function splitWikiLink(inner: string): { target: string; anchor: string; label: string } {
  const [, destination = "", label] = /^(.*?)(?:\\?\|(.*))?$/s.exec(inner) ?? [];
  const [target = "", ...anchors] = destination.split("#");
  return {
    target: target.trim(),
    anchor: anchors.at(-1)?.trim() ?? "",
    label: label?.trim() || destination.trim(),
  };
}

/** The text with each wiki link replaced by what it shows. */
export function withoutWikiLinks(text: string): string {
  return text.replace(WIKI_LINK, (_, inner: string) => splitWikiLink(inner).label);
}

export function wikiLink(inner: string, at: Position): Link | undefined {
  const { target, anchor } = splitWikiLink(inner);
  return link("wiki", target, anchor, at);
}

export function pathLink(href: string, at: Position): Link | undefined {
  if (/^([a-z][a-z\d+.-]*:|\/\/|www\.)/i.test(href)) return undefined;
  const [, path = "", anchor = ""] = /^([^#?]*)[^#]*#?(.*)$/s.exec(href) ?? [];
  return link("path", percentDecode(path), percentDecode(anchor), at);
}

function link(
  kind: Link["kind"],
  target: string,
  anchor: string,
  { line, column }: Position,
): Link | undefined {
  // A template's `[[{{date}}]]` points nowhere until it is filled in.
  if (target + anchor === "" || /\{\{|<%/.test(target + anchor)) return undefined;
  const path = target.replaceAll("\\", "/").normalize("NFC");
  return { kind, target: path, anchor: anchor.normalize("NFC"), line, column };
}
