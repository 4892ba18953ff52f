import type { Snapshot } from "../../brain/brain.js";
import { checkArguments } from "../../ops/arguments.js";
import { queryArguments, queryPages } from "../../ops/query-pages.js";
import { RequestError } from "../../platform/errors.js";
import type { Result } from "../../results/result.js";
import { type ScreenContext, screenContext } from "../../screens/context.js";
import { formOf, readForm } from "../../screens/form.js";
import type { Arguments, Outcome, PageScreen, RunScreen, Subtotals, Trial } from "../../screens/shapes.js";
import { pageScreen, placeRequest } from "../../screens/show-page.js";
import { asFailedTrial, showAlone, showRun, tryTool } from "../../screens/show-run.js";
import { subtotalsIn, subtotalsRequest } from "../../screens/subtotals.js";
import type { ToolRun } from "../../tools/run-tool.js";
import { findTool } from "../../tools/toolbox.js";
import { textOf } from "../answer.js";
import type { DataRequest } from "./data-request.js";
import type { Recent } from "./recent.js";
import { QUERY_TOOL } from "./resource.js";

export async function screenFor(
  request: DataRequest,
  snapshot: Snapshot,
  recent: Recent,
): Promise<RunScreen | PageScreen | Subtotals> {
  const { tool, page, at = {} } = request;
  const context = await screenContext(snapshot.reader);
  let screen: RunScreen | PageScreen;
  if (page && !tool) screen = await pageScreen(context, { path: page, ...checkArguments(placeRequest, at) });
  else if (tool && !page) screen = await runScreen(context, tool, request, snapshot, recent);
  else throw new RequestError("Give either `tool` or `page`.");
  return request.subtotals
    ? subtotalsIn(context, checkArguments(subtotalsRequest, request.subtotals))
    : screen;
}

/** The result that the model got, if it is still kept, and otherwise that of a new run. */
async function runScreen(
  context: ScreenContext,
  name: string,
  { arguments: given = {}, text, fresh }: DataRequest,
  snapshot: Snapshot,
  recent: Recent,
): Promise<RunScreen> {
  const tool = name === QUERY_TOOL ? undefined : findTool(snapshot, name);
  const form = tool && formOf(tool);
  const kept = fresh ? undefined : recent.result(snapshot, { tool: name, given, text });
  if (kept) return { form, outcome: await showKept(context, kept), hasChanged: false };
  const trial = tool
    ? await tryTool(context, tool, fresh ? readForm(tool, given) : given)
    : await tryQuery(context, given).catch(asFailedTrial);
  if (!trial) return { form, outcome: { kind: "ran", steps: [OVERVIEW] }, hasChanged: false };
  return {
    form,
    outcome: trial.outcome,
    hasChanged: text !== undefined && text.trim() !== trial.text.trim(),
  };
}

const OVERVIEW = {
  kind: "note",
  text: "Claude looked at the folders, fields and tags that it can ask about.",
} as const;

function showKept(context: ScreenContext, kept: ToolRun | Result): Promise<Outcome> {
  return "steps" in kept ? showRun(context, kept) : showAlone(context, kept);
}

async function tryQuery(context: ScreenContext, given: Arguments): Promise<Trial | undefined> {
  const result = await queryPages(context.reader, checkArguments(queryArguments, given));
  return result && { outcome: await showAlone(context, result), text: textOf(result) };
}
