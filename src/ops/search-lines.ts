import { sum } from "es-toolkit";
import * as z from "zod";
import { prefixTest } from "../brain/find-page.js";
import { headingFor, uniqueNameOf } from "../brain/links/anchors.js";
import type { Reader } from "../brain/reader.js";
import { readPattern } from "../parser/pattern.js";
import { isPageName } from "../platform/paths.js";
import { formatNumber, plural } from "../platform/text.js";
import { findLines, headingAt, type LineSource, sourceOf, sourcesAmong } from "../query/find-lines.js";
import type { ListedPage, Listing } from "../results/result.js";
import { shareOut } from "../results/text/budget.js";
import { cutAround, type Excerpt } from "../search/best-line.js";
import type { FoundLine } from "../search/lines/line-search.js";
import { selectPages } from "./select-pages.js";
import type { PageFilters } from "./shared-arguments.js";

interface LineQuestion extends PageFilters {
  readonly pattern: string;
  readonly query?: string | undefined;
  readonly also?: readonly string[] | undefined;
  readonly limit: number;
  readonly cursor?: number | undefined;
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
  const { prefix, since, author, where = [], query = "", also = [], cursor = 0 } = question;
  const { pages, notes, changeOf } = await selectPages(reader, question);
  const hasPrefix = prefixTest(reader, prefix);
  // Files have no fields or authors to filter by.
  const files = since || author || where.length > 0 ? [] : reader.files.all();
  const inFiles = await sourcesAmong(
    reader,
    files.filter(({ path }) => hasPrefix(path)),
  );
  const all = [...pages.map(sourceOf), ...inFiles.sources];
  const hasQuery = query.trim() !== "";
  const sources = hasQuery ? await rankedBy(query, also, all, reader) : all;

  const end = cursor + Math.min(question.limit, MAX_LISTED);
  const hits: { source: LineSource; count: number; excerpts: Excerpt[] }[] = [];
  const search = { pattern: question.pattern, wanted: "first match" } as const;
  const skipped = await findLines(reader, sources, search, (found, source) => {
    if (hits.at(-1)?.source !== source) hits.push({ source, count: 0, excerpts: [] });
    const hit = hits.at(-1) as (typeof hits)[number];
    const isListed = hits.length > cursor && hits.length <= end;
    if (hit.count++ < SHOWN_LINES.inAll && isListed) hit.excerpts.push(excerptOf(found));
  });

  const listed = hits.slice(cursor, end);
  const shares = shareOut(
    listed.map(({ count }) => count),
    SHOWN_LINES.inAll,
  );
  const entries = listed.map(({ source, count, excerpts }, index): ListedPage => {
    const { path, title, page } = source;
    const shown = excerpts.slice(0, Math.max(shares[index] ?? 0, SHOWN_LINES.forEachPage));
    return {
      path,
      title,
      ...(page && isPageName(path) && { change: changeOf(page) }),
      labels: page && reader.isToolPage(page) ? ["tool"] : [],
      excerpts: shown.map((excerpt) => ({ ...excerpt, section: sectionAt(source, excerpt.line) })),
      linesLeft: count - shown.length,
    };
  });
  const among = hasQuery ? `, among the ${formatNumber(sources.length)} that match \`query\`` : "";
  const summary = [
    hits.length > 0 ? `Found ${describeCount(hits)}${among}.` : `No line matches in any page${among}.`,
    entries.some(({ linesLeft }) => linesLeft) && "For every line, use query_pages with `kind: lines`.",
    ...skipped,
    ...notes,
    ...inFiles.notes,
    ...(hits.length === 0 ? [reader.files.unnamedDataNote(), reader.leftOut().outsideWikiNote()] : []),
  ];
  return {
    kind: "listing",
    summary: summary.filter(Boolean).join(" "),
    entries,
    offset: cursor,
    total: hits.length,
  };
}

async function rankedBy(
  query: string,
  also: readonly string[],
  sources: readonly LineSource[],
  reader: Reader,
): Promise<LineSource[]> {
  const byPath = new Map(sources.map((source) => [source.path, source]));
  const { pages } = (await reader.search({ wordings: [query, ...also] })).best(sources.length, ({ path }) =>
    byPath.has(path),
  );
  return pages.flatMap(({ path }) => byPath.get(path) ?? []);
}

function excerptOf({ line, text, start }: FoundLine): Excerpt {
  return { line, text: cutAround(text, start, LINE_LENGTH).text };
}

/** A name that read_page takes, unless the section is the whole page. */
function sectionAt(source: LineSource, line: number): string | undefined {
  const { page, title } = source;
  const heading = headingAt(source, line);
  if (!page || !heading || (heading === page.headings[0] && heading.text === title)) return undefined;
  return headingFor(page, heading.text) === heading ? heading.text : uniqueNameOf(page, heading);
}

/** "136 lines in 50 pages" */
function describeCount(hits: readonly { source: LineSource; count: number }[]): string {
  const pages = hits.filter(({ source }) => isPageName(source.path)).length;
  const files = hits.length - pages;
  const places = [pages > 0 && plural(pages, "page"), files > 0 && plural(files, "file")].filter(Boolean);
  return `${plural(sum(hits.map(({ count }) => count)), "line")} in ${places.join(" and ")}`;
}
