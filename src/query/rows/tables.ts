import { sumBy, uniqBy } from "es-toolkit";
import { type BrainFile, formatOf } from "../../brain/files/brain-file.js";
import { findFiles, findPagesByGlob } from "../../brain/files/find-file.js";
import type { PageRef } from "../../brain/find-page.js";
import { findTarget, partsOfLink } from "../../brain/find-target.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { didYouMean, withHint } from "../../platform/suggest.js";
import { formatNumber, plural, quote } from "../../platform/text.js";
import type { Context } from "../context.js";
import { tablesOfFile } from "./file-tables.js";
import { tablesOfPage } from "./page-tables.js";
import { findEach, noteUnreadable, pagesUnder } from "./pages.js";
import type { Extent, RowKind } from "./row.js";
import { PLACE_FIELDS, rowsOf, type Table } from "./table.js";

const MAX_FAILURES = 5;

export const rows: RowKind = {
  about: "A row for each row of a table or a data file, whose headers are its fields",
  noun: "row",
  fields: PLACE_FIELDS,
  takesOf: "in place of under",
  isOrdered: true,
  async rows(extent, context) {
    const lists = (await tablesFor(extent, context)).map(rowsOf);
    return lists.length > 1 ? lists.flat() : (lists[0] ?? []);
  },
};

async function tablesFor(extent: Extent, context: Context): Promise<Table[]> {
  if (extent.of) {
    const named = await findEach(extent.of, context, (ref) => tablesNamed(ref, context));
    return uniqBy(named.flat(), ({ page, id }) => `${page.path}#${id}`);
  }
  const pages = pagesUnder(extent, context);
  const tables = await tablesOfEach(pages, context, (page) => tablesOfPage(page, "", context));
  if (tables.length === 0)
    context.notes.add(
      "No page here has a table. For data files, give `of` a path or a glob such as `**/*.csv`.",
    );
  return tables;
}

async function tablesNamed(ref: PageRef, context: Context): Promise<Table[]> {
  const tables = (await tablesOfFiles(ref, context)) ?? (await tablesOfPages(ref, context));
  if (tables.length === 0) context.notes.add(`${quote(ref.name)} has no table.`);
  return tables;
}

function tablesOfFiles(ref: PageRef, context: Context): Promise<Table[]> | undefined {
  const { files = [], anchor = "", isGlob } = findFiles(context.reader, ref) ?? {};
  const read = (file: BrainFile): Promise<Table[]> => tablesOfFile(file, anchor, context);
  return isGlob ? tablesOfEach(files, context, read) : files[0] && read(files[0]);
}

async function tablesOfPages(ref: PageRef, context: Context): Promise<Table[]> {
  const matched = await findPagesByGlob(context.reader, ref);
  if (matched) {
    noteUnreadable(matched.pages, context, []);
    return tablesOfEach(matched.pages, context, (page) => tablesOfPage(page, matched.anchor, context));
  }
  const { page, anchor } = await findTarget(context.reader, ref).catch((error) => {
    const [name = ""] = partsOfLink(ref.name);
    if (!(error instanceof RequestError) || !formatOf(name)) throw error;
    const hint = ref.within
      ? undefined
      : didYouMean(
          name,
          context.reader.files.all().map(({ path }) => path),
        );
    throw new RequestError(withHint(`There is no file ${quote(name)}.`, hint));
  });
  noteUnreadable([page], context, []);
  return tablesOfPage(page, anchor, context);
}

/** One that cannot be read is noted, and the others still count. */
async function tablesOfEach<Source>(
  sources: readonly Source[],
  { budget, notes }: Context,
  tablesOf: (source: Source) => Table[] | Promise<Table[]>,
): Promise<Table[]> {
  const tables: Table[][] = [];
  const failures: string[] = [];
  let rows = 0;
  for (const source of sources) {
    try {
      tables.push(await tablesOf(source));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      failures.push(error.forPeople);
      continue;
    }
    rows += sumBy(tables.at(-1) ?? [], ({ lines }) => lines.length);
    if (rows > LIMITS.dataRows)
      throw new RequestError(
        `These tables have more than ${formatNumber(LIMITS.dataRows)} rows, which is the limit. Narrow \`of\` or \`under\`.`,
      );
    if (budget.isPauseDue) await budget.pause();
  }
  if (failures.length > 0) {
    const count = `${formatNumber(failures.length)} of ${plural(sources.length, "file")}`;
    notes.add(`No rows come from ${count}. ${failures.slice(0, MAX_FAILURES).join(" ")}`);
  }
  return tables.flat();
}
