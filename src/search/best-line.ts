import { oneLine } from "../platform/text.js";

export interface Excerpt {
  /** Where the text starts. */
  readonly line: number;
  /** A name that `read_page` takes. None above the first section. */
  readonly section?: string | undefined;
  /** One line, or several if it is a passage. */
  readonly text: string;
  /** Set if it is as typed. A search's excerpts have lost their inline markup. */
  readonly isMarkdown?: true;
}

const LINE_LENGTH = 200;
const LEAD_IN = 40;

/** A line of `text`, cut down to the part around `column` if it is long. */
export function excerptAt(text: string, line: number, column: number): Excerpt {
  return {
    line,
    text: cutAround(text.split("\n", line)[line - 1] ?? "", column, LINE_LENGTH).text,
    isMarkdown: true,
  };
}

/** About `length` characters around `focus` as one line, and where they start. */
export function cutAround(whole: string, focus: number, length: number): { start: number; text: string } {
  const start = Math.max(0, Math.min(focus - LEAD_IN, whole.length - length));
  let part = whole.slice(start, start + length).toWellFormed();
  if (start > 0) part = `…${part.replace(/^\S{0,20} /, "")}`;
  if (start + length < whole.length) part = `${part.replace(/ \S{0,20}$/, "")}…`;
  return { start, text: oneLine(part) };
}
