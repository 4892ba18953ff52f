import { maxBy } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import type { Context } from "../context.js";
import { tablesOfPage } from "./page-tables.js";

interface TableOutline {
  /** As `of` takes it. */
  readonly name: string;
  readonly rows: number;
  readonly headers: readonly string[];
}

/** A smaller table costs less to read than to ask about. */
const LEAST_ROWS = 8;
/** A guess may be wrong, as for a table in a code block, so this many times as many pages are parsed. */
const SPARE = 3;

/** The largest table of each of the `count` pages with the largest ones. Only the likeliest pages are parsed. */
export function largestTables(pages: readonly Page[], count: number, context: Context): TableOutline[] {
  return pages
    .map((page) => ({ page, rows: guessRows(page) }))
    .filter(({ rows }) => rows >= LEAST_ROWS)
    .sort((a, b) => b.rows - a.rows)
    .slice(0, count * SPARE)
    .flatMap(({ page }) => maxBy(tablesOfPage(page, "", context), ({ lines }) => lines.length) ?? [])
    .map(({ page, heading, lines, headers }) => ({
      name: heading ? `${page.path}#${heading}` : page.path,
      rows: lines.length,
      headers,
    }))
    .filter(({ rows }) => rows >= LEAST_ROWS)
    .sort((a, b) => b.rows - a.rows)
    .slice(0, count);
}

/** The longest run of lines with a `|`, less a table's first two. */
function guessRows({ text }: Page): number {
  let [longest, run, lineEnd] = [0, 0, 0];
  for (let bar = text.indexOf("|"); bar >= 0 && lineEnd >= 0; bar = text.indexOf("|", lineEnd)) {
    run = text.lastIndexOf("\n", bar) === lineEnd ? run + 1 : 1;
    longest = Math.max(longest, run);
    lineEnd = text.indexOf("\n", bar);
  }
  return longest - 2;
}
