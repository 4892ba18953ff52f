import { RequestError } from "../../platform/errors.js";
import { formatNumber } from "../../platform/text.js";
import type { PageResult, PagesResult, Prose } from "../result.js";
import { bytesOf, linesWithin, NOTE_BYTES, renderShared, startWithin } from "./budget.js";
import { describeChange } from "./listing.js";
import { renderProse } from "./prose.js";

const NO_COMMENTS = "Comments are left out; `raw` has them.";
const BETWEEN_PAGES = "\n\n=====\n";

/** One that is cut goes on in a read of its own. */
export function renderPages({ reads }: PagesResult, bytes: number): string {
  const texts = renderShared(reads, bytes - reads.length * BETWEEN_PAGES.length, (read, share) =>
    read.kind === "note"
      ? `Not read: ${read.text}`
      : renderPage(read, share, "call read_page for it alone, with the same `section` and").trimEnd(),
  );
  return texts.join(BETWEEN_PAGES) || "No page was given.";
}

export function renderPage(result: PageResult, bytes: number, resume: string): string {
  const { page, change, content, offset, outline, version, note } = result;
  const text = renderProse(content);
  if (offset > text.length)
    throw new RequestError(
      "The cursor is past the end. The page may have changed, so read it from its start.",
    );
  const path = page.path.replace(/\p{Cc}/gu, encodeURIComponent);
  const header = [path, describeChange(change), change.caveat, note, dropsComments(content) && NO_COMMENTS]
    .filter(Boolean)
    .join(" · ");
  const rest = text.slice(offset);
  const whole = `${header}${version ? ` · version: ${version}` : ""}\n${rest}`;
  if (whole.length <= bytes && bytesOf(whole) <= bytes) return whole;

  const sections = offset === 0 ? renderOutline(outline, bytes / 8) : "";
  const start = startWithin(rest, bytes - NOTE_BYTES - bytesOf(header + sections + resume));
  const shown = start.slice(0, start.lastIndexOf("\n") + 1) || start;
  const left = `${formatNumber(bytesOf(rest) - bytesOf(shown))} of ${formatNumber(bytesOf(text))} bytes`;
  const cut = `Cut for length, with ${left} left. For more, ${resume} cursor: ${offset + shown.length}`;
  return `${header}\n${shown}\n${sections}${cut}`;
}

export function dropsComments(prose: Prose): boolean {
  return (
    prose.dropsComments ||
    prose.insertions.some(({ content }) => content?.kind === "embed" && dropsComments(content.content))
  );
}

function renderOutline(outline: PageResult["outline"], bytes: number): string {
  if (outline.length === 0) return "";
  const lines = linesWithin(outline, bytes, ({ depth, text }) => `${"  ".repeat(depth - 1)}- ${text}`);
  const more =
    lines.length < outline.length ? `\n(and ${formatNumber(outline.length - lines.length)} more)` : "";
  return `Outline; read_page takes any of these as \`section\`:\n${lines.join("\n")}${more}\n\n`;
}
