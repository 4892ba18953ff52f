import { withFenceClosed } from "../../parser/markdown/fences.js";
import { MARGIN } from "../../parser/markdown/markers.js";
import { oneLine, quote } from "../../platform/text.js";
import type { Computed, Embed, Prose } from "../result.js";
import { linkTo } from "./markdown.js";
import { renderValue } from "./value.js";
import { renderView } from "./view.js";

/** A page is cut as a whole, with a cursor. This only bounds what one view can add to it. */
const VIEW_BYTES = 1_000_000;

const MARGIN_OF_LINE = new RegExp(`^${MARGIN}`);
const LINE_WITH_TEXT = /^\r?\n[ \t>]*[^\s>]/;

export function renderProse({ markdown, insertions }: Prose): string {
  const pieces: string[] = [];
  let next = 0;
  for (const { start, end, content } of insertions) {
    pieces.push(markdown.slice(next, start));
    next = end;
    if (!content) continue;
    const source = content.kind === "note" ? content.source : undefined;
    pieces.push(source ?? "");
    const before = source ? (source.includes("\n") ? "\n" : " ") : "";
    // With no blank line between, the next line would be read as part of the last row.
    const after = content.kind === "view" && LINE_WITH_TEXT.test(markdown.slice(end, end + 200)) ? "\n" : "";
    const text = before + renderComputed(content) + after;
    pieces.push(text.includes("\n") ? fitted(text, markdown, start, content.kind === "view") : text);
  }
  return pieces.join("") + markdown.slice(next);
}

/** Inside a list item or a quote, further lines take its indentation. A table's cell holds one line. */
function fitted(text: string, markdown: string, offset: number, needsOwnLine: boolean): string {
  const line = markdown.slice(offset === 0 ? 0 : markdown.lastIndexOf("\n", offset - 1) + 1, offset);
  const margin = MARGIN_OF_LINE.exec(line)?.[0] ?? "";
  if (line[margin.length] === "|") return oneLine(text).replace(/(?<!\\)\|/g, "\\|");
  return (needsOwnLine && line !== margin ? `\n\n${text}` : text).replaceAll(
    "\n",
    `\n${margin.replace(/[^>\s]/g, " ")}`,
  );
}

function renderComputed(content: Computed): string {
  switch (content.kind) {
    case "view":
      return renderView(content, VIEW_BYTES);
    case "value":
      return [renderValue(content.value, true), ...content.notes.map((note) => `(${note})`)].join(" ");
    case "embed":
      return renderEmbed(content);
    case "note":
      return `(${content.text})`;
  }
}

function renderEmbed({ anchor, content }: Embed): string {
  const { title, path } = content.page;
  const source = `${linkTo(title, path)}${anchor && `, ${quote(`#${anchor}`)}`}`;
  const text = withFenceClosed(renderProse(content)).replace(/^\n+/, "").trimEnd();
  return `(Embedded from ${source}:)\n${text}\n(End of embed.)`;
}
