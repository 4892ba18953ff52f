import type { Fields, Quoted } from "../parser/yaml-fields.js";
import type { SheetCell } from "./document.js";

/** What a query's rows are made from. */
export type Records = Grid | Items;

/** A CSV file or a sheet, without its title, its empty rows and its totals. */
export interface Grid {
  readonly kind: "grid";
  readonly sheet?: string;
  /** One may be empty, or repeat another. */
  readonly headers: readonly string[];
  /** One may be shorter than `headers`. */
  readonly rows: readonly (readonly Cell[])[];
  /** For each row, its line in the file or its number in the sheet. */
  readonly lines: readonly number[];
  /** Sentences on what was left out or had two readings. */
  readonly notes: readonly string[];
}

/** `reading` says in a notation with one meaning what the cell's column shows it to be. */
export type Cell = SheetCell | { readonly typed: string; readonly reading: string };

export type Cells = readonly SheetCell[];

/** Parts of a YAML or JSON file. */
export interface Items {
  readonly kind: "items";
  readonly items: readonly Item[];
}

export interface Item {
  readonly line: number;
  readonly fields: Fields;
  readonly quoted: Quoted | undefined;
}
