import { compact, partition, sum } from "es-toolkit";
import * as z from "zod";
import { hasText } from "../brain/files/brain-file.js";
import { headingFor, uniqueNameOf } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { readPattern } from "../parser/pattern.js";
import { isPageName } from "../platform/paths.js";
import { formatNumber, plural } from "../platform/text.js";
import { findLines, headingAt, pagesFor } from "../query/find-lines.js";
import type { ListedPage, Listing } from "../results/result.js";
import { shareOut } from "../results/text/budget.js";
import { cutAround, type Excerpt } from "../search/best-line.js";
import type { FoundLine } from "../search/lines/line-search.js";
import { placed } from "./search-excerpts.js";
import { selectPages } from "./select-pages.js";
import type { PageFilters } from "./shared-arguments.js";

interface LineQuestion extends PageFilters {
  readonly pattern: string;
  readonly query?: string | undefined;
  readonly also?: readonly string[] | undefined;
  readonly limit: number;
  readonly cursor?: number | undefined;
}

/** A page or a file with matching lines. */
interface Hit {
  readonly page: Page;
  count: number;
  /** The first of them, if it is listed. */
  readonly excerpts: Excerpt[];
}

/** The pages of a reply share so many lines, and each gets a few at least. */
const SHOWN_LINES = { inAll: 100, forEachPage: 3 };
const LINE_LENGTH = 200;
/** More pages than this never fit in a result. */
const MAX_LISTED = 1_000;

export const pattern = z
  .string()
  .superRefine((typed, context) => {
    const read = readPattern(typed);
    if ("problem" in read) context.addIssue({ code: "custom", message: read.problem });
  })
  .optional()
  .describe("A regular expression, for exact lines and counts. Start it with (?i) to ignore case");

/** The lines that match a pattern, by page. A query keeps the pages that match it too, the best first. */
export async function searchLines(reader: Reader, question: LineQuestion): Promise<Listing> {
  const { query = "", also = [], cursor = 0 } = question;
  const files = reader.files.all().filter(hasText);
  const outlines = files.map((file) => reader.files.outline(file));
  const { pages, notes, changeOf } = await selectPages(reader, { ...question, files: outlines });
  const [ownPages, others] = partition(pages, ({ path }) => isPageName(path));
  const inFiles = await pagesFor(
    others.flatMap(({ path }) => reader.files.at(path) ?? []),
    reader,
  );
  const all = [...ownPages, ...inFiles.pages];
  const hasQuery = query.trim() !== "";
  const searched = hasQuery ? await rankedBy(query, also, all, reader) : all;

  const end = cursor + Math.min(question.limit, MAX_LISTED);
  const hits: Hit[] = [];
  const search = { pattern: question.pattern, wanted: "first match" } as const;
  const skipped = await findLines(reader, searched, search, (found, page) => {
    if (hits.at(-1)?.page !== page) hits.push({ page, count: 0, excerpts: [] });
    const hit = hits.at(-1) as Hit;
    const isListed = hits.length > cursor && hits.length <= end;
    if (hit.count++ < SHOWN_LINES.inAll && isListed) hit.excerpts.push(excerptOf(found));
  });

  const listed = hits.slice(cursor, end);
  const shares = shareOut(
    listed.map(({ count }) => count),
    SHOWN_LINES.inAll,
  );
  const entries = listed.map(({ page, count, excerpts }, index): ListedPage => {
    const { path, title } = page;
    const shown = excerpts.slice(0, Math.max(shares[index] ?? 0, SHOWN_LINES.forEachPage));
    return {
      path,
      title,
      ...(isPageName(path) && { change: changeOf(page) }),
      labels: reader.isToolPage(page) ? ["tool"] : [],
      excerpts: placed(
        shown.map((excerpt) => ({ ...excerpt, section: sectionAt(page, excerpt.line) })),
        page,
      ),
      linesLeft: count - shown.length,
    };
  });
  const among = hasQuery ? `, among the ${formatNumber(searched.length)} that match \`query\`` : "";
  const summary = [
    hits.length > 0 ? `Found ${describeCount(hits)}${among}.` : `No line matches in any page${among}.`,
    entries.some(({ linesLeft }) => linesLeft) && "For every line, use query_pages with `kind: lines`.",
  ];
  const remarks = [
    ...skipped,
    ...notes,
    ...inFiles.notes,
    ...(hits.length === 0 ? [reader.files.unnamedDataNote(), reader.leftOut().outsideWikiNote()] : []),
  ];
  return {
    kind: "listing",
    summary: compact(summary).join(" "),
    notes: compact(remarks),
    entries,
    offset: cursor,
    total: hits.length,
  };
}

async function rankedBy(
  query: string,
  also: readonly string[],
  searched: readonly Page[],
  reader: Reader,
): Promise<Page[]> {
  const byPath = new Map(searched.map((page) => [page.path, page]));
  const { pages } = (await reader.search({ wordings: [query, ...also] })).best(searched.length, ({ path }) =>
    byPath.has(path),
  );
  return pages.flatMap(({ path }) => byPath.get(path) ?? []);
}

function excerptOf({ line, text, start }: FoundLine): Excerpt {
  return { line, text: cutAround(text, start, LINE_LENGTH).text };
}

/** A name that read_page takes, unless the section is the whole page. */
function sectionAt(page: Page, line: number): string | undefined {
  const heading = headingAt(page, line);
  if (!heading || (heading === page.headings[0] && heading.text === page.title)) return undefined;
  return headingFor(page, heading.text) === heading ? heading.text : uniqueNameOf(page, heading);
}

/** "136 lines in 50 pages" */
function describeCount(hits: readonly Hit[]): string {
  const pages = hits.filter(({ page }) => isPageName(page.path)).length;
  const files = hits.length - pages;
  const places = [pages > 0 && plural(pages, "page"), files > 0 && plural(files, "file")].filter(Boolean);
  return `${plural(sum(hits.map(({ count }) => count)), "line")} in ${places.join(" and ")}`;
}
