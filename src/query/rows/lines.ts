import { uniqBy } from "es-toolkit";
import type { BrainFile } from "../../brain/files/brain-file.js";
import { findFiles } from "../../brain/files/find-file.js";
import type { PageRef } from "../../brain/find-page.js";
import type { Page } from "../../brain/page.js";
import { rangeOfLines, within } from "../../parser/ranges.js";
import type { FoundLine } from "../../search/lines/line-search.js";
import type { Context } from "../context.js";
import { findLines, headingAt, pagesFor } from "../find-lines.js";
import { entriesFrom, type Plain } from "../value.js";
import { findEach, pagesIn, pagesUnder, underTest } from "./pages.js";
import type { Extent, Row, RowKind } from "./row.js";

const FIELDS = new Map<string, (found: FoundLine, heading: string | undefined) => Plain>([
  ["text", ({ text }) => text.trim()],
  ["line", ({ line }) => line],
  ["heading", (_, heading) => heading],
  ["match", ({ matches }) => matches.filter(Boolean)],
]);

const LINE_WITH_TEXT = String.raw`^(?=\s*\S)`;
const ROW_STEPS = 10;

export const lines: RowKind = {
  about: "A row for each line that matches `pattern`",
  noun: "line",
  columns: ["text", "line", "title"],
  fields: [...FIELDS.keys()],
  takesOf: "in place of under",
  isOrdered: true,
  async rows(extent, context) {
    const { reader, budget, notes } = context;
    const rows: Row[] = [];
    const search = { pattern: extent.pattern ?? LINE_WITH_TEXT, wanted: "all matches" } as const;
    const skipped = await findLines(reader, await pagesAndFilesIn(extent, context), search, (found, page) => {
      budget.spend(ROW_STEPS + found.matches.length);
      rows.push(lineRow(page, found));
    });
    for (const note of skipped) notes.add(note);
    return rows;
  },
};

async function pagesAndFilesIn(extent: Extent, context: Context): Promise<readonly Page[]> {
  if (extent.of) {
    const named = await findEach(extent.of, context, (ref) => pagesNamed(ref, context));
    return uniqBy(named.flat(), ({ path }) => path);
  }
  const isUnder = underTest(context.reader, extent.under);
  const files = await filesAsPages(
    context.reader.files.all().filter(({ path }) => isUnder(path)),
    context,
  );
  // A folder of files alone is not to be reported as empty.
  return files.length > 0 && !context.pages.some(({ path }) => isUnder(path))
    ? files
    : [...pagesUnder(extent, context), ...files];
}

async function pagesNamed(ref: PageRef, context: Context): Promise<readonly Page[]> {
  const named = findFiles(context.reader, ref);
  if (!named) return pagesIn({ of: ref }, context);
  const [file] = named.files;
  // A document that is asked for by name is waited for.
  if (!named.isGlob && file?.format === "document") return [(await context.reader.files.text(file)).page];
  return filesAsPages(named.files, context);
}

async function filesAsPages(files: readonly BrainFile[], context: Context): Promise<readonly Page[]> {
  const { pages, notes } = await pagesFor(files, context.reader);
  for (const note of notes) context.notes.add(note);
  return pages;
}

function lineRow(page: Page, found: FoundLine): Row {
  const { path, title } = page;
  const { line, text } = found;
  const heading = headingAt(page, line)?.text;
  return {
    title,
    path,
    page,
    line,
    anchor: heading ?? "",
    item: { text: text.trim(), mark: undefined, due: undefined },
    fields: () => entriesFrom(FIELDS, found, heading),
    markdown: () => text,
    links: () => within(page.links, rangeOfLines({ line, lastLine: line })),
  };
}
