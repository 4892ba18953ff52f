import type { PageRef } from "../../brain/find-page.js";
import { findTarget } from "../../brain/find-target.js";
import { quote } from "../../platform/text.js";
import type { Context } from "../context.js";
import { tablesOfPage } from "./page-tables.js";
import { findEach, noteUnreadable, pagesUnder } from "./pages.js";
import type { Extent, RowKind } from "./row.js";
import { PLACE_FIELDS, rowsOf, type Table } from "./table.js";

export const rows: RowKind = {
  about: "A row for each row of a table or a data file, whose headers are its fields",
  noun: "row",
  fields: PLACE_FIELDS,
  takesOf: "in place of under",
  isOrdered: true,
  rows: async (extent, context) => (await tablesFor(extent, context)).flatMap(rowsOf),
};

export async function tablesFor(extent: Extent, context: Context): Promise<Table[]> {
  if (extent.of) return (await findEach(extent.of, context, (ref) => tablesNamed(ref, context))).flat();
  const tables: Table[][] = [];
  for (const page of pagesUnder(extent, context)) {
    tables.push(tablesOfPage(page, "", context));
    if (context.budget.isPauseDue) await context.budget.pause();
  }
  return tables.flat();
}

async function tablesNamed(ref: PageRef, context: Context): Promise<Table[]> {
  const { page, anchor } = await findTarget(context.reader, ref);
  noteUnreadable([page], context, []);
  const tables = tablesOfPage(page, anchor, context);
  if (tables.length === 0) context.notes.add(`${quote(page.path + (anchor && `#${anchor}`))} has no table.`);
  return tables;
}
