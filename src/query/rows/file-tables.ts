import { uniqBy } from "es-toolkit";
import type { BrainFile } from "../../brain/files/brain-file.js";
import type { Layout } from "../../brain/layout.js";
import type { Page } from "../../brain/page.js";
import { headingOfFragment } from "../../formats/kinds.js";
import type { Cell, Grid, Items } from "../../formats/records.js";
import { quote } from "../../platform/text.js";
import type { Context } from "../context.js";
import { readScalar, readValue } from "../read-value.js";
import { keyIn } from "../stored-field.js";
import { MISSING, toValue, type Value } from "../value.js";
import { tablesOfPage } from "./page-tables.js";
import type { Table } from "./table.js";

/** The records of a data file, the sheets of a workbook, or the tables of another document. */
export async function tablesOfFile(file: BrainFile, anchor: string, context: Context): Promise<Table[]> {
  const { reader, notes } = context;
  const all = await reader.files.records(file, anchor);
  if (!all) {
    const text = await reader.files.text(file);
    for (const note of text.notes) notes.add(note);
    return tablesOfPage(text.page, headingOfFragment(anchor), context);
  }
  const page = reader.files.outline(file);
  return all.map((records) => {
    if (records.kind === "items") return tableOfItems(records, anchor, page);
    const name = quote(records.sheet ? `${file.path}#${records.sheet}` : file.path);
    for (const note of records.notes) notes.add(`${name}: ${note}`);
    return keptTable(records, page, reader.layout);
  });
}

/** Typing cells is most of a query's work. A grid lasts until its file changes, and a layout until the settings do. */
const tablesByGrid = new WeakMap<Grid, { readonly layout: Layout; readonly table: Table }>();

function keptTable(grid: Grid, page: Page, layout: Layout): Table {
  const known = tablesByGrid.get(grid);
  const table =
    known?.layout === layout && known.table.page.path === page.path ? known.table : tableOfGrid(grid, page);
  tablesByGrid.set(grid, { layout, table });
  return table;
}

function tableOfGrid({ sheet, headers, rows, lines }: Grid, page: Page): Table {
  const columns: Value[][] = [];
  return {
    id: sheet ?? "",
    page,
    heading: sheet,
    headers,
    lines,
    cell(row, column, context) {
      columns[column] ??= new Array(rows.length);
      const typed = columns[column];
      const value = typed[row] ?? cellValue(rows[row]?.[column] ?? null, page.path, context);
      // Where a link leads depends on who asks.
      if (value.type !== "link") typed[row] = value;
      return value;
    },
  };
}

function cellValue(cell: Cell, path: string, context: Context): Value {
  if (typeof cell === "string") return readValue(cell, path, context);
  if (cell === null || typeof cell !== "object") return toValue(cell);
  if ("reading" in cell) {
    const value = readScalar(cell.reading, context);
    return value.type === "text" ? toValue(cell.typed) : { ...value, typed: cell.typed };
  }
  return "date" in cell ? readScalar(cell.date, context) : toValue(cell.error);
}

/** Each key of any item is a column. */
function tableOfItems({ items }: Items, anchor: string, page: Page): Table {
  const keys = new Set(items.flatMap(({ fields }) => Object.keys(fields)));
  const headers = uniqBy([...keys], (key) => key.toLowerCase());
  return {
    id: anchor,
    page,
    heading: undefined,
    headers,
    lines: items.map(({ line }) => line),
    cell(row, column, context) {
      const [fields = {}, header = ""] = [items[row]?.fields, headers[column]];
      const key = Object.hasOwn(fields, header) ? header : keyIn(Object.keys(fields), header);
      return key === undefined ? MISSING : readValue(fields[key], page.path, context);
    },
  };
}
