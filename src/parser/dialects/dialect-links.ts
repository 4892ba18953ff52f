import type { FoundLink } from "../links.js";
import type { Mark } from "../markdown/marks.js";
import type { Token } from "../markdown/syntax.js";
import { indexAround } from "../ranges.js";
import type { Source } from "../source.js";
import { gitbookLinks } from "./gitbook.js";
import { jekyllLinks } from "./jekyll.js";
import { logseqLinks, tagLink } from "./logseq.js";

/** A page's links in order: those among its marks, and those that apps and site generators write their own way. */
export function withDialectLinks(
  { text, dialect }: Source,
  tokens: readonly Token[],
  marks: readonly Mark[],
): FoundLink[] {
  const common = marks.filter((mark) => mark.kind === "link").map(({ link }) => link);
  if (dialect !== "logseq" && !text.includes("{%")) return common;
  const prose = tokens.filter(
    ({ type, content }) => content !== "" && (type === "inline" || type === "html_block"),
  );
  const code = marks.filter(({ kind }) => kind === "code");
  const found = dialect === "logseq" ? logseqLinks(text) : [...jekyllLinks(text), ...gitbookLinks(text)];
  const own = found.filter(({ start }) => indexAround(prose, start) >= 0 && indexAround(code, start) < 0);
  const tags = marks.flatMap((mark) =>
    dialect === "logseq" && mark.kind === "tag" && !text.startsWith("[[", mark.start)
      ? tagLink(text.slice(mark.start, mark.end), mark.start)
      : [],
  );
  // Of two readings of one text, the one that starts first holds the other: `{{embed [[a]]}}` is one link.
  const byTargetEnd = new Map<number, FoundLink>();
  const inOrder = [...own, ...tags].sort((a, b) => a.start - b.start);
  for (const link of inOrder) if (!byTargetEnd.has(link.target.end)) byTargetEnd.set(link.target.end, link);
  const kept = [...byTargetEnd.values()];
  const others = common.filter(({ target }) => indexAround(kept, target.end - 1) < 0);
  return [...others, ...kept].sort((a, b) => a.start - b.start);
}
