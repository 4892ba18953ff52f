import { countBy } from "es-toolkit";
import { type BrainFile, isData } from "../brain/files/brain-file.js";
import { headingFor } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import { FENCE, LIST_MARKER } from "../parser/markdown/markers.js";
import { formatNumber, oneLine } from "../platform/text.js";
import type { ListedPage, Listing } from "../results/result.js";
import { leadOf } from "../results/text/listing.js";
import type { Excerpt } from "../search/best-line.js";
import type { ScreenContext } from "./context.js";
import { labelOf } from "./label.js";
import { destinationOf } from "./links.js";
import { showLine } from "./markdown/render.js";
import { textOf, withoutLinks } from "./markup.js";
import type { ShownEntry, ShownExcerpt, ShownListing } from "./shapes.js";

const OPENING_MARKS = new RegExp(
  String.raw`^(?:\s*(?:#{1,6} |(?:!!!|\?\?\?\+?) [\w-]+ |\[\^[^\s\]]+\]: |> ?(?:\[![\w-]+\][+-]? )?|${LIST_MARKER} (?=\S))){1,5}(?:\[.\] )?`,
);
/** A line that opens a block of its own. Any other continues the one before. */
const BLOCK_START = new RegExp(String.raw`\n(?=[|#>]|${LIST_MARKER} |[\w-]+::? )`);
/** A fence, a rule, or the line below a table's head. */
const ONLY_MARKS = new RegExp(`^(?:${FENCE}.*|[-|: ]+)$`, "gm");
const FIELD = /^([\p{L}\p{N}_][^:=]{0,100}?) *[:=](?: |$)/u;
const SPAN = /!?\[\[[^[\]]{1,300}\]\]|!?\[[^[\]]{1,300}\]\([^()]{1,500}\)|`[^`]{1,300}`|\*\*[^*]{1,300}\*\*/g;
const TABLE_LINE = /^\|.*$/;
const LONGEST_LINE = 10_000;

export function showListing(listing: Listing, context: ScreenContext): ShownListing {
  const { entries, total } = listing;
  const counts = countBy(entries, ({ title }) => `title ${title}`);
  const shown = entries.map((entry): ShownEntry => {
    const { path, title, change, linesLeft = 0, labels } = entry;
    const found = showExcerpts(entry, context);
    // Excerpts from one section share its heading.
    const excerpts = found
      .filter(({ lines }) => textOf(lines.flat()) !== title)
      .map((excerpt, index, kept) =>
        excerpt.section?.name === kept[index - 1]?.section?.name ? { lines: excerpt.lines } : excerpt,
      );
    const isShared = (counts[`title ${title}`] ?? 0) > 1;
    const needsPath = isShared || (found.length > 0 && excerpts.length === 0);
    return { path, title, change, excerpts, linesLeft, labels, needsPath };
  });
  return { kind: "listing", summary: leadOf(listing), entries: shown, total };
}

function showExcerpts(
  { path, excerpts = [], linesLeft }: ListedPage,
  context: ScreenContext,
): ShownExcerpt[] {
  const [page, file] = [context.reader.page(path), context.reader.files.at(path)];
  // Only backlinks and a pattern's matches are lines of the stored text, and count those that are left.
  const isExact = linesLeft !== undefined;
  return excerpts.map((excerpt, index) => {
    const next = excerpts[index + 1];
    // A ranked search gives a table's header above the row that it found.
    const isHeader = !isExact && TABLE_LINE.test(excerpt.text) && next?.text.startsWith("|");
    return {
      lines: isExact && !excerpt.isMarkdown ? [[excerpt.text]] : showLines(excerpt, page, context),
      section: file
        ? placeInFile(isHeader && next ? next : excerpt, file, isExact)
        : sectionOf(excerpt, page),
    };
  });
}

/** Its links become plain text, so that the entry leads to just one page. */
function showLines(excerpt: Excerpt, page: Page | undefined, context: ScreenContext): ShownExcerpt["lines"] {
  const { text, isMarkdown } = excerpt;
  return (isMarkdown && page ? widened(excerpt, page) : text)
    .replace(ONLY_MARKS, "")
    .split(BLOCK_START)
    .map(withoutBlockMarks)
    .filter(Boolean)
    .map((line) => (isMarkdown ? withoutLinks(showLine(line, page, context)) : [line]));
}

function sectionOf({ section }: Excerpt, page: Page | undefined): ShownExcerpt["section"] {
  if (!page || !section) return undefined;
  return { name: headingFor(page, section)?.text ?? section, to: destinationOf(page, section) };
}

/** A ranked search counts the lines of a CSV file's table, and a pattern those of the file as it is stored. */
function placeInFile(
  { section, line }: Excerpt,
  { path, format }: BrainFile,
  isExact: boolean,
): ShownExcerpt["section"] {
  if (!isData(format)) return { name: section ?? "Text", to: { path, line } };
  if (format === "csv" && !isExact) return { name: "In the table", to: { path, line } };
  return { name: `Line ${formatNumber(line)}`, to: { path, row: line } };
}

/** Labels a line of front matter. Widens any other, so that no link, code or bold text is cut in two. */
function widened({ text, line }: Excerpt, page: Page): string {
  const lines = page.text.split("\n", line);
  if (line < page.bodyLine) {
    const key = lines.map((above) => FIELD.exec(above)?.[1]).findLast(Boolean);
    const value = text.replace(FIELD, "").replace(/^\s*(?:- )?(?:\[(?=["']))?|(?<=["'])\]$/g, "");
    return key ? `${labelOf(key)}: ${value.replace(/["'](?=!?\[)|(?<=[\])])["']/g, "")}` : text;
  }
  const whole = oneLine(lines.at(-1) ?? "");
  const kept = text.replace(/^…|…$/g, "");
  let start = whole.indexOf(kept);
  let end = start + kept.length;
  if (start < 0 || whole.length > LONGEST_LINE) return text;
  for (const { 0: span, index } of whole.matchAll(SPAN))
    if (index < end && index + span.length > start)
      [start, end] = [Math.min(start, index), Math.max(end, index + span.length)];
  return `${start > 0 ? "…" : ""}${whole.slice(start, end)}${end < whole.length ? "…" : ""}`;
}

function withoutBlockMarks(block: string): string {
  const line = block.replaceAll("\n", " ").trim().replace(OPENING_MARKS, "");
  return /^\|.*\|$/.test(line)
    ? line
        .split(/(?<=^| )\|(?= |$)/)
        .map((cell) => cell.trim())
        .filter(Boolean)
        .join(" · ")
    : line;
}
