import { memoize } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import type { Link } from "../../parser/links.js";
import { oneLine, quote, quoteAll } from "../../platform/text.js";
import type { Context } from "../context.js";
import { type Entries, MISSING, toValue, type Value } from "../value.js";
import type { Row } from "./row.js";

/** A table of a page, a sheet, or the records of a data file. Rows and columns are counted from 0. */
export interface Table {
  /** For a data file, an empty one with its name and dates. */
  readonly page: Page;
  /** The nearest one above it, or a sheet's name. */
  readonly heading: string | undefined;
  /** As shown. One may be empty, or repeat another. */
  readonly headers: readonly string[];
  /** Where each row stands. */
  readonly lines: readonly number[];
  cell(row: number, column: number, context: Context): Value;
  isTotal?(row: number): boolean;
  links?(row: number): readonly Link[];
}

export const PLACE_FIELDS = ["heading", "line"];

const BY_PLACE = /^column ([1-9]\d*)$/i;

export function rowsOf(table: Table): Row[] {
  const { page, heading: anchor = "", isTotal, links } = table;
  const { title, path } = page;
  const head = new Head(table.headers);
  return table.lines.map((line, index) => ({
    title,
    path,
    page,
    line,
    anchor,
    table: head,
    isTotal: isTotal?.(index) ?? false,
    fields: (context) => new Cells(table, head, index, context),
    markdown: noText,
    links: links ? () => links(index) : noLinks,
  }));
}

/** A row's cells are all of its text, and those are shown as fields. */
const noText = (): string => "";
const noLinks = (): [] => [];

/** The names of a table's columns. */
class Head {
  /** A name for each that means no other. */
  readonly columns: readonly string[];
  readonly #placesByKey = new Map<string, number[]>();
  readonly #headers: readonly string[];

  constructor(headers: readonly string[]) {
    this.#headers = headers;
    this.columns = headers.map((header, place) => {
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
    const exact = places.filter((place) => this.#headers[place] === name);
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
  readonly #table: Table;
  readonly #head: Head;
  readonly #row: number;
  readonly #context: Context;

  constructor(table: Table, head: Head, row: number, context: Context) {
    this.#table = table;
    this.#head = head;
    this.#row = row;
    this.#context = context;
  }

  get(name: string): Value | undefined {
    const places = this.#head.placesOf(name);
    if (places.length > 1)
      this.#context.notes.add(
        `Several columns are headed ${quote(name)}, and the first is read. They are ${quoteAll(places.slice(0, 5).map(nameAt))}.`,
      );
    if (places[0] !== undefined) return this.#table.cell(this.#row, places[0], this.#context);
    if (name === "line") return toValue(this.#table.lines[this.#row]);
    if (name === "heading") return this.#table.heading ? toValue(this.#table.heading) : MISSING;
    return undefined;
  }

  *keys(): Iterable<string> {
    yield* this.#head.columns;
    yield* PLACE_FIELDS;
  }
}
