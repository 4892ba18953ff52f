import { oneLine } from "../platform/text.js";
import { checkCells, checkLength, checkParagraph } from "./check-limits.js";

// Markdown for a document's words. They were not written as Markdown, so none of them may act as markup.

const INLINE_MARKUP = new RegExp(
  [
    /[\\`*[\]]|<(?=\S)|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
    // A strike, a highlight, a comment and an inline field.
    /~(?=~)|=(?==)|%(?=%)|(?<=:):/u,
    // A tag, a heading's id, a block's id and maths. A price opens no maths.
    /(?<![\p{L}\p{N}/])#(?!\d+\b)|\^(?=[\w-]+$)|\$(?![\d\s])/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gmu",
);

/** What opens a heading, a quote, a list, a rule, a table, a definition or an admonition. */
const OPENING = /^(?:\d{1,9}(?=[.)](?: |$))|(?=[>|]|[-+:](?:[ |:-]|$)|\+\+\+|=+$|!!!|\?\?\?|\/\/\/))/gm;

export function escapeInline(text: string): string {
  return checkParagraph(text).replace(INLINE_MARKUP, "\\$&");
}

/** Lines of inline Markdown as one paragraph, or several where a line is blank. */
export function paragraph(inline: string): string {
  return inline
    .split(/\r\n?|\n/)
    .map(oneLine)
    .join("\n")
    .trim()
    .replace(OPENING, "$&\\");
}

export function plainParagraph(text: string): string {
  return paragraph(escapeInline(text));
}

export function heading(depth: number, inline: string): string {
  const line = oneLine(inline);
  return line && `${"#".repeat(Math.min(depth, 6))} ${line}`;
}

/** Indents list items. One whose parent is missing must not be indented, or it would be code. */
export class Outline {
  /** The items that are open, and the column at which the text of each starts. */
  #open: { level: number; column: number }[] = [];

  item(level: number, marker: string, markdown: string): string {
    this.#open = this.#open.filter((parent) => parent.level < level);
    const indent = this.#open.at(-1)?.column ?? 0;
    const column = indent + marker.length + 1;
    this.#open.push({ level, column });
    return `${" ".repeat(indent)}${marker} ${markdown.replace(/\n(?=.)/g, `\n${" ".repeat(column)}`)}`;
  }

  /** Passes on a block that is no item, and so ends the list. */
  readonly end = (markdown: string): string => {
    this.#open = [];
    return markdown;
  };
}

interface CommentFacts {
  readonly author: string | undefined;
  /** In ISO 8601. */
  readonly date?: string | undefined;
  readonly cell?: string | undefined;
}

export function commentBlock({ author, date, cell }: CommentFacts, markdown: string): string {
  const facts = [cell && ` on ${cell}`, author && ` by ${author}`, date && ` (${date.slice(0, 10)})`];
  return markdown && quoted(`${plainParagraph(`Comment${facts.filter(Boolean).join("")}:`)} ${markdown}`);
}

export function quoted(markdown: string): string {
  return markdown === "" ? "" : markdown.replace(/^/gm, "> ");
}

/** A link only to the web. Any other address means nothing in a brain, or would pass for a link to a page. */
export function webLink(inline: string, address: string | undefined): string {
  if (!address || !/^(?:https?|mailto):/i.test(address) || inline.trim() === "") return inline;
  if (inline.trim() === escapeInline(address)) return inline;
  const destination = address.replace(/[\s<>|\\`]/g, encodeURIComponent).replace(/[()]/g, "\\$&");
  const [, before, label = "", after] = /^(\s?)(.*?)(\s?)$/s.exec(inline) ?? [];
  return `${before}[${oneLine(label)}](${destination})${after}`;
}

export function codeBlock(code: string, language = ""): string {
  if (code.trim() === "") return "";
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${code.trimEnd()}\n${fence}`;
}

/** Cells of inline Markdown. The first row is the header. */
export function table(rows: readonly (readonly string[])[]): string {
  const filled = rows.filter((row) => row.some((cell) => cell.trim() !== ""));
  const width = filled.reduce((most, row) => Math.max(most, row.length), 0);
  checkCells(width * filled.length);
  checkLength(filled.flat());
  const lineOf = (row: readonly string[]): string =>
    `| ${Array.from({ length: width }, (_, column) => cellOf(row[column] ?? "")).join(" | ")} |`;
  const [header, ...body] = filled.map(lineOf);
  return header ? [header, `|${" --- |".repeat(width)}`, ...body].join("\n") : "";
}

function cellOf(inline: string): string {
  return inline.split("\n").map(oneLine).filter(Boolean).join("<br>").replaceAll("|", "\\|");
}

export function blocks(parts: readonly string[]): string {
  checkLength(parts);
  return parts.filter((part) => part !== "").join("\n\n");
}
