import * as z from "zod";
import { findPage } from "../brain/find-page.js";
import type { Reader } from "../brain/reader.js";
import { describeDiagnostic, PAGE_START } from "../parser/diagnostic.js";
import { FENCE } from "../parser/markdown/markers.js";
import { directiveLines, type Span } from "../parser/span.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { cleanText } from "../platform/text.js";
import type { ViewResult } from "../results/result.js";
import { compileView, runView } from "../views/view/standalone.js";
import { cursor, pageRef } from "./shared-arguments.js";

const MAX_DIAGNOSTICS = 20;

export const queryArguments = z.strictObject({
  view: z
    .string()
    .max(LIMITS.viewCharacters)
    .optional()
    .describe("A view's lines, such as `kind: tasks` and `where: due < today`"),
  dataview: z
    .string()
    .max(LIMITS.viewCharacters)
    .optional()
    .describe("Or a Dataview query, such as `TABLE due FROM #project`"),
  path: pageRef.optional().describe("The page that `this` means"),
  cursor,
});

/** Runs a query that is in no page. Nothing if there is none to run. */
export async function queryPages(
  reader: Reader,
  { view = "", dataview = "", path, cursor }: z.output<typeof queryArguments>,
): Promise<ViewResult | undefined> {
  if (!view.trim() && !dataview.trim()) return undefined;
  if (view.trim() && dataview.trim()) throw new RequestError("Give `view` or `dataview`, and not both.");
  const home = path ? (await findPage(reader, path)).path : "";
  if (dataview.trim()) return queryWithDataview(reader, dataview, home, cursor);
  const { syntax, diagnostics } = compileViewText(view);
  const described = diagnostics.slice(0, MAX_DIAGNOSTICS).map(describeDiagnostic);
  if (!syntax)
    throw new RequestError(["The view has errors. Mend them and call again.", ...described].join("\n"));
  const result = await runView(reader, syntax, home, cursor);
  return { ...result, notes: [...described, ...result.notes] };
}

const VIEW_WRAPPER = new RegExp(`^(?:${FENCE}|view:$)`);
const DATAVIEW_FENCE = new RegExp(`^${FENCE}(?:dataview)?$`, "gm");

/** A view may come as it would stand in a page: in its fence, or below `view:`. */
export function viewLinesOf(text: string): Span[] {
  return directiveLines(cleanText(text), 1).filter((line) => !VIEW_WRAPPER.test(line.text));
}

export function compileViewText(text: string): ReturnType<typeof compileView> {
  return compileView(viewLinesOf(text), PAGE_START);
}

/** The query may come in its fence. */
async function queryWithDataview(
  reader: Reader,
  text: string,
  home: string,
  offset = 0,
): Promise<ViewResult> {
  const { compileQuery } = await import("../views/dataview/compile.js");
  const { syntax, diagnostics } = compileQuery(cleanText(text).replace(DATAVIEW_FENCE, ""), PAGE_START);
  const described = diagnostics
    .slice(0, MAX_DIAGNOSTICS)
    .map((found) => describeDiagnostic({ ...found, severity: "error" }));
  if (!syntax)
    throw new RequestError(["The query has errors. Mend them and call again.", ...described].join("\n"));
  const { runDataview } = await import("../views/dataview/run.js");
  return runDataview(reader, syntax, home, offset);
}
