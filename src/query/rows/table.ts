import { memoize } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import type { Link } from "../../parser/links.js";
import { oneLine, quote, quoteAll } from "../../platform/text.js";
import type { Context } from "../context.js";
import { type Entries, toValue, type Value } from "../value.js";
import type { Row } from "./row.js";

/** A table of a page, a sheet, or the records of a data file. Rows and columns are counted from 0. */
export interface Table {
  /** Tells it from the other tables of its page or file. */
  readonly id: string | number;
  /** For a data file, an empty one with its name and dates. */
  readonly page: Page;
  /** The nearest one above it, or a sheet's name. */
  readonly heading: string | undefined;
  /** As shown. One may be empty, or repeat another. */
  readonly headers: readonly string[];
  /** Where each row stands. */
  readonly lines: readonly number[];
  cell(row: number, column: number, context: Context): Value;
  /** The rows that sum up others. */
  readonly totals?: ReadonlySet<number>;
  links?(row: number): readonly Link[];
}

export const PLACE_FIELDS = ["heading", "line"];

const BY_PLACE = /^column ([1-9]\d*)$/i;

/** There may be a million, so they share their functions. */
interface TableRow extends Row {
  readonly table: Head;
  readonly index: number;
}

/** The table of a large file lasts from call to call, and making its rows anew would be much of each call's work. */
const rowsByTable = new WeakMap<Table, readonly TableRow[]>();

export function rowsOf(source: Table): readonly Row[] {
  const known = rowsByTable.get(source);
  // Callers choose the names that are looked up, so those must not pile up.
  known?.[0]?.table.placesOf.cache.clear();
  if (known) return known;
  const { page, heading: anchor = "", totals } = source;
  const [{ title, path }, table] = [page, new Head(source)];
  const rows = source.lines.map((line, index): TableRow => {
    const isTotal = totals?.has(index) ?? false;
    return { title, path, page, line, anchor, table, index, isTotal, fields, markdown, links };
  });
  rowsByTable.set(source, rows);
  return rows;
}

function fields(this: TableRow, context: Context): Entries {
  return new Cells(this, context);
}

/** A row's cells are all of its text, and those are shown as fields. */
function markdown(): string {
  return "";
}

function links(this: TableRow): readonly Link[] {
  return this.table.source.links?.(this.index) ?? [];
}

/** The names of a table's columns. */
class Head {
  /** A name for each that means no other. */
  readonly columns: readonly string[];
  readonly #placesByKey = new Map<string, number[]>();
  readonly source: Table;

  constructor(source: Table) {
    this.source = source;
    this.columns = source.headers.map((header, place) => {
      const places = this.#placesByKey.get(keyOf(header)) ?? [];
      places.push(place);
      this.#placesByKey.set(keyOf(header), places);
      return header === "" || places.length > 1 || BY_PLACE.test(header) ? nameAt(place) : header;
    });
  }

  /** The columns that a name may mean, the likeliest first. */
  readonly placesOf = memoize((name: string): readonly number[] => {
    const number = Number(BY_PLACE.exec(name)?.[1]);
    if (number <= this.columns.length) return [number - 1];
    const places = this.#placesByKey.get(keyOf(name)) ?? [];
    const exact = places.filter((place) => this.source.headers[place] === name);
    return exact.length > 0 ? exact : places;
  });
}

function keyOf(header: string): string {
  return oneLine(header).normalize().toLowerCase();
}

function nameAt(place: number): string {
  return `column ${place + 1}`;
}

class Cells implements Entries {
  readonly #row: TableRow;
  readonly #context: Context;

  constructor(row: TableRow, context: Context) {
    this.#row = row;
    this.#context = context;
  }

  get(name: string): Value | undefined {
    const { table, index, line, anchor } = this.#row;
    const places = table.placesOf(name);
    if (places.length > 1)
      this.#context.notes.add(
        `Several columns are headed ${quote(name)}, and the first is read. They are ${quoteAll(places.slice(0, 5).map(nameAt))}.`,
      );
    if (places[0] !== undefined) return table.source.cell(index, places[0], this.#context);
    if (name === "line") return toValue(line);
    return name === "heading" ? toValue(anchor || null) : undefined;
  }

  keys(): Iterable<string> {
    return [...this.#row.table.columns, ...PLACE_FIELDS];
  }
}
