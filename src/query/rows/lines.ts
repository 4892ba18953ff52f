import { uniqBy } from "es-toolkit";
import { findFiles } from "../../brain/files/find-file.js";
import { findPage, type PageRef } from "../../brain/find-page.js";
import { fillPattern } from "../../parser/pattern.js";
import { rangeOfLines, within } from "../../parser/ranges.js";
import { isWithin } from "../../platform/paths.js";
import type { FoundLine } from "../../search/lines/line-search.js";
import type { Context } from "../context.js";
import { findLines, headingAt, type LineSource, sourceOf, sourcesAmong } from "../find-lines.js";
import { type Plain, toValue } from "../value.js";
import { findEach, foldersOf, noteUnreadable, pagesUnder } from "./pages.js";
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
    const pattern = extent.pattern ? fillPattern(extent.pattern) : LINE_WITH_TEXT;
    const search = { pattern, wanted: "all matches" } as const;
    const skipped = await findLines(reader, await sourcesIn(extent, context), search, (found, source) => {
      budget.spend(ROW_STEPS + found.matches.length);
      rows.push(lineRow(source, found));
    });
    for (const note of skipped) notes.add(note);
    return rows;
  },
};

async function sourcesIn(extent: Extent, context: Context): Promise<LineSource[]> {
  if (extent.of) {
    const named = await findEach(extent.of, context, (ref) => sourcesNamed(ref, context));
    return uniqBy(named.flat(), ({ path }) => path);
  }
  const folders = foldersOf(context.reader, extent.under ?? "/");
  const files = context.reader.files.all().filter(({ path }) => folders.some((one) => isWithin(one, path)));
  const { sources, notes } = await sourcesAmong(context.reader, files);
  for (const note of notes) context.notes.add(note);
  return [...pagesUnder(extent, context).map(sourceOf), ...sources];
}

async function sourcesNamed(ref: PageRef, context: Context): Promise<LineSource[]> {
  const { reader } = context;
  const named = findFiles(reader, ref);
  if (!named) {
    const page = await findPage(reader, ref);
    noteUnreadable([page], context, []);
    return [sourceOf(page)];
  }
  // A document that is asked for by name is waited for.
  for (const file of named.isGlob ? [] : named.files)
    if (file.format === "document") await reader.files.text(file);
  const { sources, notes } = await sourcesAmong(reader, named.files);
  for (const note of notes) context.notes.add(note);
  return sources;
}

function lineRow(source: LineSource, found: FoundLine): Row {
  const { path, title, page } = source;
  const { line, text } = found;
  const heading = headingAt(source, line)?.text;
  return {
    title,
    path,
    page,
    line,
    anchor: heading ?? "",
    item: { text: text.trim(), mark: undefined, due: undefined },
    fields: () => ({
      keys: () => FIELDS.keys(),
      get: (name) => (FIELDS.has(name) ? toValue(FIELDS.get(name)?.(found, heading)) : undefined),
    }),
    markdown: () => text,
    links: () => within(page?.links ?? [], rangeOfLines({ line, lastLine: line })),
  };
}
