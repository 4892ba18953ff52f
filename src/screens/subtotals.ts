import * as z from "zod";
import type { ScreenContext } from "./context.js";
import type { ShownFigure, Subtotals, SubtotalsRequest } from "./shapes.js";
import { showFigures } from "./show-view.js";

export const subtotalsRequest: z.ZodObject<{ view: z.ZodString; rows: z.ZodArray<z.ZodArray<z.ZodInt>> }> =
  z.object({
    view: z.string(),
    rows: z.array(z.array(z.int())),
  });

/** Of a screen that was just made again in this context. There are none if its view has changed since. */
export async function subtotalsIn(
  { summarized }: ScreenContext,
  { view, rows }: SubtotalsRequest,
): Promise<Subtotals> {
  const { summary, groups = [] } = summarized.get(view) ?? {};
  // Each list has a budget of its own, so there may be only one for each group and one for the whole.
  if (!summary || rows.length > groups.length + 1) return [];
  const subtotals: ShownFigure[][] = [];
  for (const ids of rows) subtotals.push(showFigures(await summary.figuresOf(ids)));
  return subtotals;
}
