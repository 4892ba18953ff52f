import { uniq } from "es-toolkit";
import { headingsFor, partAt } from "../../brain/links/anchors.js";
import type { Page } from "../../brain/page.js";
import type { Heading } from "../../parser/headings.js";
import type { Cell, CellItem } from "../../parser/markdown/cell.js";
import { type LineRange, rangeOfLines, within } from "../../parser/ranges.js";
import { type TableRow, type Tables, tablesIn } from "../../parser/tables.js";
import { endsWithTotal, totalsAmong } from "../../parser/totals.js";
import { RequestError } from "../../platform/errors.js";
import { didYouMean, withHint } from "../../platform/suggest.js";
import { quote, quoteAll } from "../../platform/text.js";
import type { Context } from "../context.js";
import { readText } from "../read-value.js";
import { MISSING, type Value } from "../value.js";
import type { Table } from "./table.js";

/** Parsing is nearly all of a question's work, and questions come in runs. */
const tablesByPage = new WeakMap<Page, Tables>();

/** Parsing a character takes about as long as a step. It is done once, and so only counts toward a pause. */
function parsedTables(page: Page, { budget }: Context): Tables {
  const known = tablesByPage.get(page);
  if (known) return known;
  const found = tablesIn(page.text, page.bodyLine, page.dialect);
  budget.countTowardPause(found.tables.length > 0 ? page.size : page.size / 100);
  tablesByPage.set(page, found);
  return found;
}

/** The tables of a page, or of the sections or the block that `anchor` names. */
export function tablesOfPage(page: Page, anchor: string, context: Context): Table[] {
  const { path, headings } = page;
  const parts = anchor === "" ? undefined : partsNamed(page, anchor);
  const { tables, isComplete } = parsedTables(page, context);
  if (!isComplete) context.notes.add(`${quote(path)} has so much markup that only its first part is read.`);
  let passed = 0;
  return tables
    .filter(({ line }) => parts?.some((part) => part.line <= line && line <= part.lastLine) ?? true)
    .map(({ line, headers, rows }) => {
      while ((headings[passed]?.line ?? line) < line) passed++;
      const rowAt = (index: number): TableRow => rows[index] as TableRow;
      return {
        id: line,
        page,
        heading: headingAbove(line, headings, passed)?.text,
        headers,
        lines: rows.map((row) => row.line),
        cell: (row, column, context) => cellValue(rowAt(row).cells[column] ?? [], page, context),
        totals: totalsOf(rows),
        links: (row) =>
          within(page.links, rangeOfLines({ line: rowAt(row).line, lastLine: rowAt(row).line })),
      };
    });
}

/** A total that was typed by hand may be out of date, and is one all the same. */
function totalsOf(rows: readonly TableRow[]): Set<number> {
  const cells = rows.map((row) => row.cells);
  const textOf = ([item]: Cell): string => item?.text ?? "";
  const totals = totalsAmong(cells, textOf);
  return endsWithTotal(cells, textOf) ? totals.add(rows.length - 1) : totals;
}

function partsNamed(page: Page, anchor: string): readonly LineRange[] {
  const part = partAt(page, anchor);
  if (part) return [part, ...headingsFor(page, anchor)];
  const names = uniq(page.headings.map(({ text }) => text));
  const hint =
    didYouMean(anchor, names) ?? (names.length > 0 ? `it has ${quoteAll(names.slice(0, 20))}` : undefined);
  throw new RequestError(withHint(`${quote(page.path)} has no section ${quote(anchor)}.`, hint));
}

/** Among the first `count` headings. One in a callout heads only what is in that callout. */
function headingAbove(line: number, headings: readonly Heading[], count: number): Heading | undefined {
  let index = count - 1;
  while ((headings[index]?.lastLine ?? line) < line) index--;
  return headings[index];
}

function cellValue(cell: Cell, page: Page, context: Context): Value {
  const items = cell.map((item) => linkIn(item, page, context) ?? readText(item.text, context));
  return items.length > 1 ? { type: "list", items } : (items[0] ?? MISSING);
}

/** A wiki link means a page even before that is written. A path or a `#place` that is no other page's is only its label. */
function linkIn({ text, link }: CellItem, from: Page, { links }: Context): Value | undefined {
  if (!link || link.target === "") return undefined;
  const [page] = links.targetsOf(link, from);
  if (!page && link.kind !== "wiki") return undefined;
  return { type: "link", page, target: link.target, anchor: link.anchor, label: text, typed: text };
}
