import type { Dialect } from "./dialects/dialect.js";
import { readMarkdown } from "./markdown/document.js";
import { isHidden } from "./markdown/hidden.js";
import type { Offsets } from "./ranges.js";

/** The `<!-- … -->` and `%% … %%` of clean text from `firstLine` on, in order. One that stands alone takes its lines along. */
export function commentsIn(text: string, firstLine: number, dialect: Dialect): Offsets[] {
  if (!text.includes("<!--") && !text.includes("%%")) return [];
  const { tokens, hidden } = readMarkdown(text, firstLine, dialect);
  const inline = tokens.flatMap(({ start, children }) =>
    (children ?? [])
      .filter(({ type, content }) => type === "html_inline" && content.startsWith("<!--"))
      .map((child) => ({ start: start + child.start, end: start + child.end })),
  );
  return [...hidden.comments, ...inline.filter(({ start }) => !isHidden(hidden, start))]
    .sort((a, b) => a.start - b.start)
    .map((comment) => withItsLines(text, comment));
}

/** Between two blank lines, one of those goes too. */
function withItsLines(text: string, { start, end }: Offsets): Offsets {
  const isAlone = (start === 0 || text[start - 1] === "\n") && text[end] === "\n";
  if (!isAlone) return { start, end };
  const isApart = (start === 0 || text[start - 2] === "\n") && text[end + 1] === "\n";
  return { start, end: end + (isApart ? 2 : 1) };
}
