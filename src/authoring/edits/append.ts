import { minBy } from "es-toolkit";
import { makePage, type Page } from "../../brain/page.js";
import { isPartlyRead } from "../../brain/unread.js";
import { type Heading, sectionsOf } from "../../parser/headings.js";
import { FENCE, LIST_MARKER } from "../../parser/markdown/markers.js";
import { RequestError } from "../../platform/errors.js";
import { findSection } from "./find-section.js";
import { LINE_END, linesOf, withLineEndsOf } from "./stored-text.js";

const LIST_ITEM = new RegExp(String.raw`^([ \t]*)(${LIST_MARKER})`);
const RULE = /^ *([-*_])(?: *\1){2,}$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ :|-]+$/;
const DEFINITION = /^\[[^\]]+\]:/;
const BLOCK_ID = /^\^[\w-]+$/;
/** kramdown's `{: .wide }` and the formulas of Advanced Tables, which apply to the block above them. */
const ANNOTATION = /^(\{:.*\}|<!-- *TBLFM:.*-->)$/;
const OPENING_MARK = new RegExp(String.raw`${FENCE}|%%|\$\$|<!--|<pre|<script|<style`, "i");
/** Obsidian's Kanban plugin finds these only at the end of the page. */
const KANBAN_SETTINGS = "%% kanban:settings";

/** Text that goes in after this many of the page's lines. */
interface Insertion {
  readonly count: number;
  readonly text: string;
}

/**
 * Adds text at the end of the page or of a section. In a section, plain text goes before the subsections, and
 * headings go where they take over none of them.
 */
export function appendText(page: Page, text: string, section: string | undefined): string {
  const heading = section === undefined ? undefined : findSection(page, section);
  const addition = withoutOwnHeading(page, heading, trimmed(text.replace(LINE_END, "\n")));
  if (addition === "") return page.stored;
  const lines = linesOf(page.stored);
  for (const { count, text } of insertionsFor(page, heading, addition).toReversed()) {
    requireClosed(page, [...page.text.split("\n", count), text].join("\n"));
    const opening = count === 0 || /[\r\n]$/.test(lines[count - 1] ?? "") ? "" : "\n";
    lines.splice(count, 0, withLineEndsOf(page.stored, `${opening}${text}\n`));
  }
  return lines.join("");
}

function insertionsFor(page: Page, heading: Heading | undefined, addition: string): Insertion[] {
  if (!heading) {
    const isOutline = page.dialect === "logseq" && page.items.length > 0;
    const isBlock = isOutline && !asTableRows(page.text.trimEnd().split("\n"), addition);
    return [atEndOf(page, page.bodyLine - 1, undefined, isBlock ? asBlock(addition) : addition)];
  }
  const child = page.dialect === "logseq" && asLastChild(page, heading, addition);
  if (child) return [child];
  const later = sectionsOf(page).filter(({ line }) => line > heading.line);
  const headings = sectionsOf(parsed(page, addition));
  const [first] = headings;
  const next = first
    ? headingAfter(heading, later, minBy(headings, ({ depth }) => depth) ?? first)
    : later[0];
  if (!first || next === later[0]) return [atEndOf(page, heading.line - 1, next, addition)];
  const lines = addition.split("\n");
  const lead = trimmed(lines.slice(0, first.line - 2).join("\n"));
  return [
    ...(lead ? [atEndOf(page, heading.line - 1, later[0], lead)] : []),
    atEndOf(page, heading.line - 1, next, lines.slice(first.line - 2).join("\n")),
  ];
}

/** The heading that new ones go in front of: past all of the section's that are as deep, and past any that they would take over. */
function headingAfter(section: Heading, later: readonly Heading[], { depth }: Heading): Heading | undefined {
  const passed = later.findLastIndex((one) => one.line <= section.lastLine && one.depth >= depth);
  return later.slice(passed + 1).find((one) => one.depth <= depth);
}

/** After the last text between the line at index `start` and the heading `next`. */
function atEndOf(page: Page, start: number, next: Heading | undefined, addition: string): Insertion {
  const lines = page.text.split("\n");
  const settings = lines.indexOf(KANBAN_SETTINGS, start);
  const end = Math.min(next ? next.line - 1 : lines.length, settings < 0 ? lines.length : settings);
  const endOfLast = (test: (line: string, above: string) => boolean): number =>
    lines.slice(0, end).findLastIndex((line, index) => line !== "" && test(line, lines[index - 1] ?? "")) + 1;
  // Below a list or a table may come its id, its footnotes and links, and a rule that parts it from the next section.
  const isTrailer = (line: string, above: string): boolean =>
    (BLOCK_ID.test(line) && (above === "" || above.includes("|"))) ||
    ANNOTATION.test(line) ||
    DEFINITION.test(line) ||
    (!!next && RULE.test(line));

  const listEnd = endOfLast((line, above) => !isTrailer(line, above));
  const joined =
    asListItems(page, start, listEnd, addition) ?? asTableRows(lines.slice(start, listEnd), addition);
  if (joined !== undefined) return { count: listEnd, text: joined };
  const count = endOfLast(() => true);
  return {
    count,
    text: `${count > start ? "\n" : ""}${addition}${count === end && end < lines.length ? "\n" : ""}`,
  };
}

/** In Logseq a heading is a block, and its section is the blocks indented below it. */
function asLastChild(page: Page, heading: Heading, addition: string): Insertion | undefined {
  const lines = page.text.split("\n");
  const indentOf = (line: number): string => /^[ \t]*/.exec(lines[line - 1] ?? "")?.[0] ?? "";
  const own = indentOf(heading.line);
  const below = page.items.filter(({ line }) => line > heading.line);
  const sibling = below.find(({ line }) => indentOf(line).length <= own.length);
  const child = below[0] !== sibling && below[0] && below[0].line <= heading.lastLine ? below[0] : undefined;
  // The first heading of a page has no bullet, and may have ordinary text below it.
  if (!heading.isNested && !child) return undefined;
  const end = Math.min((sibling?.line ?? Infinity) - 1, heading.isNested ? Infinity : heading.lastLine);
  return {
    count: lines.slice(0, end).findLastIndex((line) => line !== "") + 1,
    text: asBlock(addition).replace(/^(?=.)/gm, child ? indentOf(child.line) : `${own}\t`),
  };
}

/** Logseq reads text that has no bullet as part of the block above it. */
function asBlock(addition: string): string {
  return itemIn(addition) ? addition : `- ${addition.replace(/\n(?=.)/g, "\n  ")}`;
}

function withoutOwnHeading(page: Page, heading: Heading | undefined, addition: string): string {
  if (!heading) return addition;
  const [first] = parsed(page, addition).headings;
  const isOwn =
    first?.line === 2 &&
    first.depth <= heading.depth &&
    first.text.toLowerCase() === heading.text.toLowerCase();
  if (!isOwn) return addition;
  const rest = trimmed(
    addition
      .split("\n")
      .slice(first.endLine - 1)
      .join("\n"),
  );
  const indent = first.isNested ? (/^[ \t]*/.exec(rest)?.[0] ?? "") : "";
  return rest.replace(new RegExp(`^${indent}`, "gm"), "");
}

/** It starts on line 2, so that a rule at its top opens no front matter. */
function parsed(page: Page, addition: string): Page {
  return makePage(page, Buffer.from(`\n${addition}`));
}

function trimmed(text: string): string {
  return text.replace(/^\s*\n/, "").trimEnd();
}

/** The addition as more items of the list that ends on line `end`, if both are lists of one kind. */
function asListItems(page: Page, start: number, end: number, addition: string): string | undefined {
  const lines = page.text.split("\n");
  const [last, previous] = page.items
    .filter(({ parent, line }) => parent === undefined && line > start && line <= end)
    .reverse();
  const [, indent = "", marker] = (last && last.lastLine >= end && itemIn(lines[last.line - 1])) || [];
  const [, , own] = itemIn(addition.trimStart().split("\n", 1)[0]) ?? [];
  if (!last || !marker || !own) return undefined;
  if (/^[ \t]/.test(addition)) return addition;
  if (/\d/.test(marker) !== /\d/.test(own)) return undefined;
  // Another bullet would start a new list.
  const items = addition
    .split("\n")
    .map((line) =>
      itemIn(line)?.[0] === own ? own.slice(0, -1) + marker.slice(-1) + line.slice(own.length) : line,
    )
    .map((line) => line && indent + line);
  const gap = previous ? lines.slice(previous.lastLine, last.line - 1) : [];
  const isLoose = lines[last.line - 2] === "" && previous && gap.every((line) => line === "");
  return (isLoose ? "\n" : "") + items.join("\n");
}

function itemIn(line = ""): RegExpExecArray | null {
  return RULE.test(line) ? null : LIST_ITEM.exec(line);
}

function asTableRows(above: readonly string[], addition: string): string | undefined {
  const block = above.slice(above.lastIndexOf("") + 1);
  const [row = "", second = ""] = addition.split("\n");
  const isRow = block.at(-1)?.startsWith("|") ? row.startsWith("|") : / \| /.test(row);
  const endsInTable = block.some((line) => TABLE_RULE.test(line)) && block.at(-1)?.includes("|");
  return endsInTable && isRow && !TABLE_RULE.test(second) ? addition : undefined;
}

/** A code block or a comment that is left open would swallow the new text, or the rest of the page. */
function requireClosed(page: Page, text: string): void {
  if (!OPENING_MARK.test(text)) return;
  const probe = `${text}\n\n# End`;
  const read = makePage(page, Buffer.from(probe));
  if (isPartlyRead(read) || read.headings.at(-1)?.line === probe.split("\n").length) return;
  throw new RequestError(
    "Nothing was written, because a code block or a comment is left open, in the new text or above its place. Close it first.",
  );
}
