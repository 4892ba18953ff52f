import { CompletionItemKind as Kind } from "vscode-languageserver/node";
import { FILE_FIELDS } from "../../parser/view/field.js";
import type { ViewSyntax } from "../../parser/view/view.js";
import { folderOf, isWithin } from "../../platform/paths.js";
import { oneLine, plural } from "../../platform/text.js";
import { type Context, contextFor } from "../../query/context.js";
import { fieldOf } from "../../query/fields.js";
import { formatValue } from "../../query/format.js";
import { pagesUnder } from "../../query/rows/pages.js";
import { pageRows, type Row } from "../../query/rows/row.js";
import { namesBelow, namesIn } from "../../query/unknown-fields.js";
import { leavesOf } from "../../query/value.js";
import { builtInFields, kindWithOwnFields, tableRowsOf } from "../../validate/sample-rows.js";
import { kindOf } from "../../views/view/check-view.js";
import { bindFolder } from "../../views/view/path-slots.js";
import type { Cursor } from "../cursor.js";
import { describedWords, type Word, wordsOf } from "./word.js";

const LONGEST_VALUE = 80;
const MAX_TABLE_ROWS = 10_000;

/** The rows that a read could give, from which its fields and their values are taken. */
export interface Sample {
  readonly rows: readonly Row[];
  readonly context: Context;
  /** Fields to offer even with no rows: those of the row kind, and the view's formulas. */
  readonly given: readonly string[];
}

export async function sampleOf({ snapshot, page }: Cursor, view?: ViewSyntax): Promise<Sample> {
  const context = await contextFor(snapshot.reader, page.path);
  if (!view) return { rows: pageRows(pagesUnder({}, context)), context, given: [] };
  const given = [...view.formulas.map(({ name }) => name.text), ...builtInFields(view)];
  return { rows: await rowsFor(view, context), context, given };
}

async function rowsFor(view: ViewSyntax, context: Context): Promise<readonly Row[]> {
  const name = kindOf(view);
  if (name === "rows") return (await tableRowsOf(view, context)).slice(0, MAX_TABLE_ROWS);
  const folder = view.settings.under && bindFolder(view.settings.under, new Map(), context.home);
  const extent = pagesUnder({ under: folder }, context).length > 0 ? { under: folder } : {};
  return kindWithOwnFields(name)?.rows(extent, context) ?? pageRows(pagesUnder(extent, context));
}

/** `typed` is a field's name so far. After a dot, the fields of what stands before it are offered too. */
export function fieldWords(typed: string, sample: Sample): Word[] {
  const start = typed.slice(0, Math.max(typed.lastIndexOf("."), 0));
  const below = start ? fieldsBelow(start, sample).map((name) => `${start}.${name}`) : [];
  return [
    ...wordsOf([...ownFields(sample), ...below], Kind.Field),
    ...describedWords(FILE_FIELDS, Kind.Field),
  ];
}

export function ownFields({ rows, context, given }: Sample): string[] {
  return [...new Set([...given, ...namesIn(rows, context)])];
}

export function fieldsBelow(field: string, { rows, context }: Sample): string[] {
  return [...namesBelow(rows, field, context)];
}

/** The values that a field has, the commonest first. */
export function valueWords(field: string, { rows, context }: Sample): Word[] {
  const counts = new Map<string, number>();
  for (const row of rows) {
    const value = fieldOf(row, field, context);
    for (const leaf of value ? leavesOf(value) : []) {
      const name = leaf.type === "link" ? (leaf.page?.title ?? leaf.target) : oneLine(formatValue(leaf));
      if (name && name.length <= LONGEST_VALUE) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([name, count]) => ({ name, kind: Kind.Value, detail: plural(count, "row"), text: asValue(name) }));
}

/** Quoted, if it could be taken for syntax. */
function asValue(text: string): string {
  const isPlain = /^[\p{L}\p{M}\p{N} ./_-]+$/u.test(text) && !/\b(and|or|not|null|today|ago)\b/i.test(text);
  return isPlain ? text : `"${text.replace(/["\\]/g, "\\$&").replaceAll("{{", "\\{{")}"`;
}

/** The files whose rows a view can take, from their content root. */
export function fileWords({ snapshot: { reader } }: Cursor): Word[] {
  const files = reader.files.all().filter(({ format }) => format && format !== "picture");
  return wordsOf(
    files.map(({ path, area }) => path.slice(area.path === "" ? 0 : area.path.length + 1)),
    Kind.File,
  );
}

/** The folders that hold pages, from their content root unless `typed` starts with that. */
export function folderWords(typed: string, { snapshot: { reader } }: Cursor): Word[] {
  const roots = reader.layout.contentRoots.filter((root) => root !== "" && !typed.startsWith(root));
  const folders = new Set<string>();
  for (const holding of new Set(reader.paths().map(folderOf))) {
    const root = roots.find((candidate) => isWithin(candidate, holding));
    for (let folder = root ? holding.slice(root.length + 1) : holding; folder; folder = folderOf(folder))
      folders.add(folder);
  }
  return wordsOf([...folders].sort(), Kind.Folder);
}
