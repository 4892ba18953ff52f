import type { Page } from "../brain/page.js";
import { compareCodePoints, quote } from "../platform/text.js";
import type { Context } from "./context.js";
import { valueFor } from "./evaluate.js";
import { formatStart } from "./format.js";
import type { Follow } from "./plan.js";
import { pagesUnder } from "./rows/pages.js";
import { pageRow, type Row, withFields } from "./rows/row.js";
import { leavesOf, MISSING, toValue } from "./value.js";

/** The field that holds how many links a page is from the start. */
export const DEPTH = "depth";

const LINK_STEPS = 5;

/** Breadth first, so each page has its least depth. Pages of one depth are in order of path. */
export async function followed(
  starts: readonly Row[],
  { along, maxDepth, under }: Follow,
  context: Context,
): Promise<Row[]> {
  const wanted = new Set(pagesUnder({ under }, context));
  const seen = new Set(starts.map(({ page }) => page));
  const levels: Row[][] = [];
  let last = starts;
  for (let depth = 1; depth <= maxDepth && last.length > 0; depth++) {
    const next: Row[] = [];
    for (const row of last) {
      const pages = pagesAfter(row, along, context);
      context.budget.spend((pages.length + 1) * LINK_STEPS, "following links");
      for (const page of pages) {
        if (!seen.has(page)) next.push(withFields(pageRow(page), [[DEPTH, toValue(depth)]]));
        seen.add(page);
      }
      if (context.budget.isPauseDue) await context.budget.pause();
    }
    last = next.sort((a, b) => compareCodePoints(a.path, b.path));
    levels.push(next);
  }
  return levels.flat().filter(({ page }) => wanted.has(page as Page));
}

function pagesAfter(row: Row, along: Follow["along"], context: Context): readonly Page[] {
  const { links, notes } = context;
  const page = row.page as Page;
  if (along === "backlinks") return links.backlinksOf(page);
  if (along === "links") return page.links.flatMap((link) => links.targetsOf(link, page)[0] ?? []);
  return leavesOf(valueFor(along, row, context) ?? MISSING).flatMap((value) => {
    if (value.type === "link" && value.page) return value.page;
    const end = value.type === "link" ? "a link to no page" : "what is no `[[link]]`";
    notes.add(`The chain of ${quote(along.label)} stops at ${end}`, row, formatStart(value));
    return [];
  });
}
