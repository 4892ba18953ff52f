import type { Position, Range } from "./diagnostic.js";

/** A piece of source text that knows where it stands. Its range includes any escapes that its text has lost. */
export interface Span extends Range {
  readonly text: string;
}

export function spanAt(text: string, { line, column }: Position): Span {
  const lines = text.includes("\n") ? text.split("\n") : [text];
  const endColumn = (lines.length > 1 ? 1 : column) + (lines.at(-1) ?? "").length;
  return { text, line, column, endLine: line + lines.length - 1, endColumn };
}

/** From the start of one range to the end of another. */
export function rangeOver({ line, column }: Position, { endLine, endColumn }: Range): Range {
  return { line, column, endLine, endColumn };
}

/** A part of one line, without the blanks around it. */
export function subspan(span: Span, start: number, end?: number): Span {
  const part = span.text.slice(start, end);
  const text = part.trim();
  const { line } = span;
  const column = span.column + start + part.length - part.trimStart().length;
  return { text, line, column, endLine: line, endColumn: column + text.length };
}

/** The lines of a fence that say something: neither blank nor a comment. */
export function directiveLines(source: string, firstLine: number, column = 1): Span[] {
  return source
    .split("\n")
    .map((text, index) => subspan(spanAt(text, { line: firstLine + index, column }), 0))
    .filter(({ text }) => text !== "" && !text.startsWith("#"));
}

/** The two sides of the first `separator`. */
export function splitAt(span: Span, separator: string): [Span, Span] | undefined {
  const index = span.text.indexOf(separator);
  if (index < 0) return undefined;
  return [subspan(span, 0, index), subspan(span, index + separator.length)];
}

// Chat windows and word processors turn straight quotes into curly ones.
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '"': '"', "'": "'", "“": "”", "‘": "’" };

/** The index of the quote that closes the one at `start`, or -1. */
export function closingQuote(text: string, start: number): number {
  const closing = CLOSING_QUOTES[text.charAt(start)];
  if (closing === undefined) return -1;
  for (let index = start + 1; index < text.length; index++) {
    if (text[index] === "\\") index++;
    else if (text[index] === closing) return index;
  }
  return -1;
}

export function isQuoted({ text }: Span): boolean {
  return text.length > 1 && closingQuote(text, 0) === text.length - 1;
}

export function isQuote(character: string): boolean {
  return Object.hasOwn(CLOSING_QUOTES, character);
}

export function unquote(span: Span): Span {
  if (!isQuoted(span)) return span;
  const text = span.text.slice(1, -1).replace(/\\(["'\\])/g, "$1");
  return { ...span, text, column: span.column + 1, endColumn: span.endColumn - 1 };
}

/** The indexes of the characters outside quotes and brackets. A bracket itself is outside. */
export function* topLevel(text: string): Generator<number> {
  const unclosed = new Set<string>();
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    // A quote inside a word is an apostrophe.
    const opensQuote = isQuote(character) && !/[\p{L}\d]/u.test(text.charAt(index - 1));
    if (opensQuote && !unclosed.has(character)) {
      const end = closingQuote(text, index);
      if (end < 0) unclosed.add(character);
      else index = end;
      continue;
    }
    if (")]}".includes(character) && depth > 0) depth--;
    if (depth === 0) yield index;
    if ("([{".includes(character)) depth++;
  }
}

/** The items of a comma-separated list; commas in quotes or brackets separate nothing. */
export function splitItems(span: Span): Span[] {
  const commas = [...topLevel(span.text)].filter((index) => span.text[index] === ",");
  return [-1, ...commas]
    .map((comma, index) => subspan(span, comma + 1, commas[index]))
    .filter(({ text }) => text !== "");
}

/** What a sticky pattern matches at an index, or else "". */
export function matchAt(pattern: RegExp, text: string, index = 0): string {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0] ?? "";
}
