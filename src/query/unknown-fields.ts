import type { Expression } from "../parser/expression.js";
import { FILE_FIELDS } from "../parser/view/field.js";
import { didYouMean, type Hint } from "../platform/suggest.js";
import { quote, quoteAll } from "../platform/text.js";
import { type Context, oncePerQuery, type Term, withoutNotes } from "./context.js";
import { fieldNamesOf, fieldOf } from "./fields.js";
import { type Advice, RowError } from "./notes.js";
import { columnsAmong, pageRow, pageRows, type Row } from "./rows/row.js";
import type { Value } from "./value.js";

/** A mistyped field gives an answer that looks true, so each one that no row has is noted. */
export function noteUnknownFields(
  terms: readonly Term[],
  given: readonly string[],
  rows: readonly Row[],
  context: Context,
): void {
  if (rows.length === 0) return;
  const fields = terms.flatMap(({ language, expression }) => language.fieldsIn(expression));
  // The search reads rows that the query left out, and what is wrong with those is beside the point.
  const quiet = withoutNotes(context);
  for (const term of terms)
    for (const advice of term.language.checkValues?.(term, rows, quiet) ?? [])
      context.notes.addAdvice(advice);
  for (const field of new Set(fields.map(({ text }) => text)))
    if (!given.includes(field)) noteIfUnknown(field, rows, VIEW_FIELDS, context);
}

/** How a language finds a row's fields. */
export interface FieldLookup {
  has(rows: readonly Row[], field: string, context: Context): boolean;
  nearest(rows: readonly Row[], field: string, context: Context): Hint | undefined;
}

const VIEW_FIELDS: FieldLookup = { has: hasField, nearest: nearestField };

const MAX_COLUMNS = 30;

export function noteIfUnknown(
  field: string,
  rows: readonly Row[],
  lookup: FieldLookup,
  context: Context,
): void {
  const quiet = withoutNotes(context);
  if (rows.length === 0 || lookup.has(rows, field, quiet)) return;
  const hint = lookup.nearest(rows, field, quiet);
  if (rows[0]?.table) {
    const known = hint ?? `the columns are ${quoteAll(columnsAmong(rows).slice(0, MAX_COLUMNS))}`;
    context.notes.addAdvice({ message: `No row here has the field ${quote(field)}.`, hint: known });
    return;
  }
  const subject = lookup.has(pageRows(context.pages), field, quiet) ? "No page here" : "No page";
  context.notes.addAdvice({ message: `${subject} has the field ${quote(field)}.`, hint });
}

/** For each `x.name` that was read and never found. Ask once all is worked out. */
export function unknownMembers(context: Context): Advice[] {
  return context.memberReads.flatMap(({ node, isFound, holders }) => {
    if (isFound || holders.length === 0) return [];
    const names = new Set(holders.flatMap((holder) => keysOf(holder, context)));
    if (names.has(node.name.text)) return [];
    return {
      message: `${quote(pathText(node))} has no value here.`,
      hint: didYouMean(node.name.text, names),
    };
  });
}

function pathText(node: Expression): string {
  if (node.kind === "member") return `${pathText(node.object)}.${node.name.text}`;
  if (node.kind === "literal") return node.text;
  return node.kind === "name" ? node.name : "";
}

export function hasField(rows: readonly Row[], field: string, context: Context): boolean {
  return rows.some((row) => {
    context.budget.spend(1);
    return valueOrFailure(row, field, context) !== undefined;
  });
}

function valueOrFailure(row: Row, field: string, context: Context): Value | RowError | undefined {
  try {
    return fieldOf(row, field, context);
  } catch (error) {
    if (error instanceof RowError) return error;
    throw error;
  }
}

/** For a path, the part that leads nowhere is compared with what there is at that point. */
export function nearestField(rows: readonly Row[], field: string, context: Context): Hint | undefined {
  if (FILE_FIELDS.has(`file.${field}`)) return { suggestion: `file.${field}` };
  if (/\w\(.*\)$| [-+*/] /.test(field))
    return "a total goes on a `summary:` line, and an expression on a `formula:` line.";
  const names = [...[...context.formulas.values()].map(({ term }) => term.label), ...namesIn(rows, context)];
  const hyphenated = names.find((name) => name.startsWith(`${field}-`));
  if (hyphenated)
    return `there is ${quote(hyphenated)}, which in a formula is ${quote(`note["${hyphenated}"]`)}.`;
  const dot = field.lastIndexOf(".");
  if (dot <= 0) return didYouMean(field, names);

  const start = field.slice(0, dot);
  if (!hasField(rows, start, context)) return didYouMean(field, names) ?? nearestField(rows, start, context);
  const inner = namesBelow(rows, start, context);
  const near = didYouMean(field.slice(dot + 1), inner);
  return near && { suggestion: `${start}.${near.suggestion}` };
}

/** What can follow a field and a dot: the keys of its maps, and the fields of the pages that it links to. */
export function namesBelow(rows: readonly Row[], field: string, context: Context): Set<string> {
  return new Set(rows.flatMap((row) => keysOf(valueOrFailure(row, field, context), context)));
}

export const namesIn = oncePerQuery((rows: readonly Row[], context): ReadonlySet<string> => {
  context.budget.spend(rows.length * 5);
  return new Set(["title", "tags", "links", ...rows.flatMap((row) => fieldNamesOf(row, context))]);
});

function keysOf(value: Value | RowError | undefined, context: Context): string[] {
  if (!value || value instanceof RowError) return [];
  if (value.type === "list") return value.items.flatMap((item) => keysOf(item, context));
  if (value.type === "map") return [...value.entries.keys()];
  return value.type === "link" && value.page ? fieldNamesOf(pageRow(value.page), context) : [];
}
