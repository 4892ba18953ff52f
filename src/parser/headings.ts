import { shorten } from "../platform/text.js";
import type { Range } from "./diagnostic.js";
import { idIn, withoutAttributes } from "./dialects/attributes.js";
import { htmlIds } from "./markdown/html.js";
import type { Token } from "./markdown/syntax.js";
import { plainLine } from "./plain-text.js";
import type { LineRange } from "./ranges.js";
import type { Source } from "./source.js";

/** Its range is the heading alone. Its section, with the subsections, goes on to `lastLine`. */
export interface Heading extends Range, LineRange {
  readonly depth: number;
  readonly text: string;
  /** Its own `{#id}`, or that of an `<a>` in it. */
  readonly id?: string;
  /** In a quote, callout or list item. It can be linked to, but ends no section and is no title. */
  readonly isNested?: true;
}

/** The headings that divide the page. */
export function sectionsOf({ headings }: { readonly headings: readonly Heading[] }): Heading[] {
  return headings.filter(({ isNested }) => !isNested);
}

export function readHeadings({ text, dialect, locator }: Source, tokens: readonly Token[]): Heading[] {
  const headings: Heading[] = [];
  /** The headings whose sections go on, and the level of the lists and quotes that each is in. */
  const open: { heading: { depth: number; lastLine: number }; level: number }[] = [];
  const close = (lastLine: number, isOver: (depth: number, level: number) => boolean): void => {
    for (let last = open.at(-1); last && isOver(last.heading.depth, last.level); last = open.at(-1)) {
      last.heading.lastLine = Math.max(lastLine, last.heading.lastLine);
      open.pop();
    }
  };
  for (let index = 0; index < tokens.length; index++) {
    const { type, tag, level, map, start, end } = tokens[index] as Token;
    // Only a heading ends a section, or else the end of the list or quote that it is in.
    if (!map || (type !== "heading_open" && level >= (open.at(-1)?.level ?? 0))) continue;
    const depth = type === "heading_open" ? Number(tag[1]) : Number.POSITIVE_INFINITY;
    close(map[0], (openDepth, openLevel) => openLevel > level || (openLevel === level && openDepth >= depth));
    if (type !== "heading_open") continue;
    const typed = shorten(tokens[index + 1]?.content ?? "", 500);
    const id = idIn(typed) ?? (typed.includes("<a ") ? htmlIds(typed)[0] : undefined);
    const { line, column, endLine, endColumn } = locator.range(start, end);
    const heading = Object.assign(
      {
        depth,
        text: plainLine(withoutAttributes(typed), dialect),
        line,
        column,
        endLine,
        endColumn,
        lastLine: map[1],
      },
      id && { id },
      level > 0 && { isNested: true as const },
    );
    headings.push(heading);
    open.push({ heading, level });
  }
  close(locator.lineAt(text.length), () => true);
  return headings;
}
