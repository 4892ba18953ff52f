import { fixedText } from "../parser/template.js";
import type { ViewSyntax } from "../parser/view/view.js";
import { RequestError } from "../platform/errors.js";
import type { Context } from "../query/context.js";
import { DEPTH } from "../query/follow.js";
import { ROW_KINDS } from "../query/rows/kinds.js";
import type { Row, RowKind } from "../query/rows/row.js";
import { rows as tableRows } from "../query/rows/tables.js";
import { kindOf } from "../views/view/check-view.js";
import { bindFolder, bindPage } from "../views/view/path-slots.js";

// What can be known of a view's fields without a call's values, for the checks and for completion.

/** The fields that each of a view's rows has, whatever the pages hold. */
export function builtInFields(view: ViewSyntax): string[] {
  return [...(ROW_KINDS.get(kindOf(view))?.fields ?? []), ...(view.settings.follow ? [DEPTH] : [])];
}

/** The kind of row by this name, if its rows must be read to learn their fields. Others have only their page's. */
export function kindWithOwnFields(name: string): RowKind | undefined {
  const kind = ROW_KINDS.get(name);
  // Lines have only built-in fields, and cannot be read without a pattern.
  return kind?.fields.length && name !== "lines" ? kind : undefined;
}

/** The rows of the tables that a view names. None if an input chooses the table, or it cannot be read. */
export async function tableRowsOf(
  { settings: { of, under } }: ViewSyntax,
  context: Context,
): Promise<readonly Row[]> {
  if (of && fixedText(of) === undefined) return [];
  try {
    const extent = {
      of: of && bindPage(of, new Map(), context.home),
      under: under && bindFolder(under, new Map(), context.home),
    };
    return await tableRows.rows(extent, context);
  } catch (error) {
    if (error instanceof RequestError) return [];
    throw error;
  }
}
