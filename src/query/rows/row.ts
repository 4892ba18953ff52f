import { uniq, uniqBy } from "es-toolkit";
import type { PageRef } from "../../brain/find-page.js";
import type { Page } from "../../brain/page.js";
import type { Link } from "../../parser/links.js";
import type { Context } from "../context.js";
import { type Entries, pageLink, type TextValue, toValue, type Value } from "../value.js";

/** One thing that a query selects: a page, a task, a section, a table's row, a group. */
export interface Row {
  /** Its page's, if it has one. */
  readonly title: string;
  readonly path: string;
  /** The page that it is, or is part of. Its fields are the row's too. */
  readonly page: Page | undefined;
  /** Where it starts, if it is only part of its page. */
  readonly line?: number;
  /** The heading that a link to it names. */
  readonly anchor?: string;
  /** Set for a list item. `mark` is what stands in a task's box. */
  readonly item?: {
    readonly text: string;
    readonly mark: string | undefined;
    readonly due: string | undefined;
    readonly linkedPages?: TextValue["linkedPages"];
  };
  /** Set for a row of a table or a data file, and the same for all rows of one. */
  readonly table?: { readonly columns: readonly string[] };
  /** Set if it sums up other rows of its table. */
  readonly isTotal?: boolean;
  /** In how many rows above it a list nests it. */
  readonly depth?: number;
  /** Set for a group. `places` are the indexes of its members among the rows that are grouped. */
  readonly group?: {
    readonly key: Value;
    readonly members: readonly Row[];
    readonly places: readonly number[];
  };
  /** The fields that a plan's steps gave it, which outrank all others. */
  readonly computed?: ReadonlyMap<string, Value>;
  /** Its own fields, which outrank its page's. */
  fields?(context: Context): Entries;
  /** Its own text, and the links in that, where they are not the whole page's. */
  markdown?(): string;
  links?(): readonly Link[];
}

/** The part of the brain that a view is about. */
export interface Extent {
  /** A folder. With a leading `/` it is whole, and otherwise it may start at a content root. */
  readonly under?: string | undefined;
  /** A list is what an earlier step found. An empty one selects nothing. */
  readonly of?: PageRef | readonly PageRef[] | undefined;
  readonly pattern?: string | undefined;
}

/** What `kind:` chooses in a view. */
export interface RowKind {
  readonly about: string;
  /** In the singular. */
  readonly noun: string;
  /** Of a table that names none. Absent if they are those of the tables that the rows stand in. */
  readonly columns?: readonly string[];
  /** The fields that every row has, or could have, beside its page's. */
  readonly fields: readonly string[];
  readonly takesOf?: "with under" | "in place of under";
  /** Set if the rows come in an order of their own. Others come by path and position, and a view sorts them by title. */
  readonly isOrdered?: true;
  rows(extent: Extent, context: Context): readonly Row[] | Promise<readonly Row[]>;
}

export function pageRow(page: Page): Row {
  return { title: page.title, path: page.path, page };
}

/** Most calls start from the same list, which lasts until a page changes. */
const rowsByList = new WeakMap<readonly Page[], Row[]>();

export function pageRows(pages: readonly Page[]): readonly Row[] {
  const rows = rowsByList.get(pages) ?? pages.map(pageRow);
  rowsByList.set(pages, rows);
  return rows;
}

/** The columns of the tables that these rows stand in, each once. */
export function columnsAmong(rows: readonly Row[]): string[] {
  const columns = uniq(rows.map(({ table }) => table)).flatMap((table) => table?.columns ?? []);
  return uniqBy(columns, (name) => name.toLowerCase());
}

export function withFields(row: Row, fields: readonly (readonly [string, Value])[]): Row {
  const computed = new Map(row.computed);
  for (const [name, value] of fields) computed.set(name, value);
  return { ...row, computed };
}

export function linkToRow({ page, title, anchor = "", group }: Row): Value {
  if (!page) return group?.key ?? toValue(title);
  return pageLink(page, anchor === "" || anchor === title ? title : `${title} › ${anchor}`, anchor);
}
