import { unescape as percentDecode } from "node:querystring";
import { parseDocument, visit } from "yaml";
import { isCanvasName } from "../../brain/links/canvases.js";
import type { LinkSource } from "../../brain/links/link-graph.js";
import { fromJsonString } from "../../parser/dialects/canvas.js";
import { type Link, targetRange } from "../../parser/links.js";
import { offsetsOf } from "../../parser/ranges.js";

/** What would end or change a destination in Markdown, in a table, in an HTML attribute or in YAML. */
const UNSAFE_IN_PATH = /[\s"#%&'():<>?[\\\]`{|}$]/g;

/** Logseq puts any other name after its `#` in `[[ ]]`. */
const BARE_TAG = /^(?!\d+$)[\p{L}\p{N}_][\p{L}\p{M}\p{N}_/-]*$/u;

/** A new target as it has to be typed in the place of this link's. */
export function typedTarget(source: LinkSource, link: Link, target: string): string {
  const { start, end } = offsetsOf(source, targetRange(link));
  const typed = source.stored.slice(start, end);
  const before = source.stored.slice(Math.max(0, start - 2), start);
  if (isCanvasName(source.path))
    return JSON.stringify(inMarkdown(link, target, fromJsonString(typed), before)).slice(1, -1);
  if (link.kind === "wiki" && link.line < source.bodyLine) return inFrontMatter(source, start, target);
  return inMarkdown(link, target, typed, before);
}

/** `typed` is the old target, and `before` the characters just ahead of it. */
function inMarkdown({ kind, isTag }: Link, target: string, typed: string, before: string): string {
  if (kind === "path") return asUrl(target, typed, before.endsWith("<"));
  const canBeBare = before.endsWith("#") ? BARE_TAG : /^[^,#["]+$/;
  return isTag && !canBeBare.test(target) ? `[[${target}]]` : target;
}

function asUrl(target: string, typed: string, isBracketed: boolean): string {
  const keepsBlanks = typed.includes(" ") || (isBracketed && !typed.includes("%20"));
  const encoded = (name: string): string => {
    const safe = name.replace(UNSAFE_IN_PATH, (character) =>
      character === " " && keepsBlanks ? character : percentEncoded(character),
    );
    return /%[89a-f][\da-f]/i.test(typed) ? safe.replace(/\P{ASCII}/gu, percentEncoded) : safe;
  };
  // A name that stays keeps its spelling, since other programs find a file in NFD by no other.
  const kept = new Map(typed.split("/").map((name) => [percentDecode(name).normalize("NFC"), name]));
  return target.replace(/[^/]+/g, (name) => (!name.includes(":") && kept.get(name)) || encoded(name));
}

function percentEncoded(character: string): string {
  return Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&");
}

function inFrontMatter({ stored, bodyLine }: LinkSource, offset: number, target: string): string {
  if (!/['"]/.test(target)) return target;
  const opening = stored.indexOf("\n") + 1;
  const source = stored
    .split("\n", bodyLine - 2)
    .slice(1)
    .join("\n");
  let typed = target;
  visit(parseDocument(source), {
    Scalar(_, { type, range }) {
      if (!range || offset - opening < range[0] || offset - opening >= range[1]) return;
      if (type === "QUOTE_SINGLE") typed = target.replaceAll("'", "''");
      if (type === "QUOTE_DOUBLE") typed = target.replaceAll('"', '\\"');
    },
  });
  return typed;
}
