import { uniq, uniqBy } from "es-toolkit";
import type { ViewSyntax } from "../../parser/view/view.js";
import { formatNumber, quoteAll } from "../../platform/text.js";
import { type Context, type Term, withoutNotes } from "../../query/context.js";
import { fieldOf } from "../../query/fields.js";
import { DEPTH } from "../../query/follow.js";
import type { Plan } from "../../query/plan.js";
import { columnsAmong, type Row, type RowKind } from "../../query/rows/row.js";
import { callTerm, fieldTerm } from "../../query/view/language.js";
import type { ViewStyle } from "../../results/result.js";
import type { Query } from "../run-query.js";

/** Tables that have nothing in common would make a table of mostly blank cells. */
const MAX_OWN_COLUMNS = 30;
/** The keys of a map are taken from this many rows, which is about as many as a result can show. */
const SAMPLE = 500;

/** What is shown of each row. `named` and `describe` are the view's fields, with their values in place. */
export function lowerColumns(
  view: ViewSyntax,
  kind: RowKind,
  style: ViewStyle,
  named: readonly string[],
  describe: string | undefined,
): Pick<Plan, "columns"> & Pick<Query, "columnsFor"> {
  const fields = style === "table" ? named : describe === undefined ? [] : [describe];
  const columns = fields.map((field) => fieldTerm(field, view));
  if (style === "count" || (kind.columns && style !== "table")) return { columns };
  if (kind.columns) {
    const usual = view.settings.follow ? [...kind.columns, DEPTH] : kind.columns;
    return { columns: (fields.length > 0 ? fields : usual).map((field) => columnTerm(field, view)) };
  }
  return {
    columns,
    columnsFor: (rows, context) => [
      ...(fields.length > 0 ? columns : ownColumns(rows, view, context)),
      ...(style === "table" ? [sourceTerm(rows, view)] : []),
    ],
  };
}

/** A table's `title` is a link, unless a formula has that name. */
function columnTerm(field: string, view: ViewSyntax): Term {
  const isTitle = (name: string): boolean => name.toLowerCase() === "title";
  return isTitle(field) && !view.formulas.some(({ name }) => isTitle(name.text))
    ? { ...callTerm("link", [], view), label: field }
    : fieldTerm(field, view);
}

/** The columns of the tables that the rows stand in, and then the view's formulas. */
function ownColumns(rows: readonly Row[], view: ViewSyntax, context: Context): Term[] {
  const fold = (name: string): string => name.toLowerCase();
  const sample = rows.slice(0, SAMPLE);
  const quiet = withoutNotes(context);
  const all = columnsAmong(rows).flatMap((name, place) =>
    place < MAX_OWN_COLUMNS ? withKeys(name, sample, quiet) : name,
  );
  const left = all.slice(MAX_OWN_COLUMNS);
  if (left.length > 0)
    context.notes.add(
      `The first ${MAX_OWN_COLUMNS} of ${formatNumber(all.length)} columns are shown. \`columns\` can name others, such as ${quoteAll(left.slice(0, 20))}.`,
    );
  const names = [...all.slice(0, MAX_OWN_COLUMNS), ...view.formulas.map(({ name }) => name.text)];
  return uniqBy(names, fold).map((name) => fieldTerm(name, view));
}

/** A map shows only its values, so each of its keys gets a column: `milestone.alpha`. */
function withKeys(name: string, rows: readonly Row[], context: Context): string[] {
  const items = rows
    .flatMap((row) => (context.formulas.has(name.toLowerCase()) ? [] : (fieldOf(row, name, context) ?? [])))
    .flatMap((value) => (value.type === "list" ? value.items : value))
    .filter(({ type }) => type !== "missing");
  const maps = items.filter((item) => item.type === "map");
  const keys = uniq(maps.flatMap(({ entries }) => [...entries.keys()]));
  return keys.length > 0 && maps.length === items.length ? keys.map((key) => `${name}.${key}`) : [name];
}

/** A link to where the row stands. Among the rows of one table, only the line tells them apart. */
function sourceTerm(rows: readonly Row[], view: ViewSyntax): Term {
  const isOneTable = rows.every(({ table }) => table === rows[0]?.table);
  return { ...callTerm(isOneTable ? "lineLink" : "link", [], view), label: "source" };
}
