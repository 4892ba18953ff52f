import type { LinkGraph } from "../brain/links/link-graph.js";
import type { Page } from "../brain/page.js";
import { type Context, oncePerQuery } from "./context.js";
import { inlineEntries, pageInlineFields } from "./inline-fields.js";
import { readValue } from "./read-value.js";
import type { Entries, Value } from "./value.js";

/** Keys match exactly, or else in any letter case. */
export function keyIn(keys: Iterable<string>, name: string): string | undefined {
  for (const key of keys)
    if (key.length === name.length && key.toLowerCase() === name.toLowerCase()) return key;
  return undefined;
}

export function entryIn(entries: Entries, name: string): Value | undefined {
  return entries.get(name) ?? entries.get(keyIn(entries.keys(), name) ?? name);
}

/** One field of the pages that were asked for it. `null` where a page lacks it. */
type Column = Map<Page, Value | null>;

const MAX_COLUMNS = 32;

/** Typing a value and resolving its links is most of a query's work. A graph lasts until a page changes. */
const columnsByGraph = new WeakMap<LinkGraph, Map<string, Column>>();

function columnOf(name: string, links: LinkGraph): Column {
  let columns = columnsByGraph.get(links);
  if (!columns) {
    columns = new Map();
    columnsByGraph.set(links, columns);
  }
  let column = columns.get(name);
  if (!column) {
    if (columns.size >= MAX_COLUMNS) columns.clear();
    column = new Map();
    columns.set(name, column);
  }
  return column;
}

/** What the page itself says: its front matter, and then its inline fields. */
export function storedField(
  page: Page,
  name: string,
  context: Context,
  isForItem = false,
): Value | undefined {
  if (isForItem && page.inlineFields.length > 0) return read(page, name, true, context);
  const column = columnOf(name, context.links);
  const known = column.get(page);
  if (known !== undefined) return known ?? undefined;
  const { added } = context.notes;
  const value = read(page, name, false, context);
  // A value that brings a note is read each time, so that every result has the note.
  if (context.notes.added === added) column.set(page, value ?? null);
  return value;
}

function read(page: Page, name: string, isForItem: boolean, context: Context): Value | undefined {
  const key = Object.hasOwn(page.fields, name) ? name : keyIn(Object.keys(page.fields), name);
  if (key !== undefined) return readValue(page.fields[key], page.path, context);
  if (page.inlineFields.length === 0) return undefined;
  const fields = isForItem ? fieldsOutsideLists(page, context) : pageInlineFields(page);
  return entryIn(inlineEntries(fields, page, context), name);
}

/** Each of a page's items asks for them. */
const fieldsOutsideLists = oncePerQuery((page: Page) => pageInlineFields(page, true));
