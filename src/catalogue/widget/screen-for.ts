import { checkArguments } from "../../ops/arguments.js";
import { queryArguments, queryPages } from "../../ops/query-pages.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import type { Result } from "../../results/result.js";
import { renderResult } from "../../results/text/render.js";
import { type ScreenContext, screenContext } from "../../screens/context.js";
import { formOf, readForm } from "../../screens/form.js";
import type { Arguments, Outcome, PageScreen, RunScreen, Subtotals, Trial } from "../../screens/shapes.js";
import { pageScreen, placeRequest } from "../../screens/show-page.js";
import { asFailedTrial, showAlone, showRun, tryTool } from "../../screens/show-run.js";
import { subtotalsIn, subtotalsRequest } from "../../screens/subtotals.js";
import type { ToolRun } from "../../tools/run-tool.js";
import { findTool } from "../../tools/toolbox.js";
import type { CallContext } from "../catalogue-tool.js";
import { QUERY_TOOL } from "./resource.js";

interface ScreenRequest {
  readonly tool?: string | undefined;
  readonly arguments?: Arguments | undefined;
  readonly text?: string | undefined;
  readonly fresh?: boolean | undefined;
  readonly page?: string | undefined;
  readonly at?: Arguments | undefined;
  readonly subtotals?: Arguments | undefined;
}

export async function screenFor(
  request: ScreenRequest,
  call: CallContext,
): Promise<RunScreen | PageScreen | Subtotals> {
  const context = await screenContext(call.snapshot.reader);
  const screen = await show(request, call, context);
  return request.subtotals
    ? subtotalsIn(context, checkArguments(subtotalsRequest, request.subtotals))
    : screen;
}

async function show(
  request: ScreenRequest,
  { snapshot, recent }: CallContext,
  context: ScreenContext,
): Promise<RunScreen | PageScreen> {
  const { tool: name, page, at = {}, arguments: given = {}, text, fresh } = request;
  if (page && !name) return pageScreen(context, { path: page, ...checkArguments(placeRequest, at) });
  if (!name || page) throw new RequestError("Give either `tool` or `page`.");
  const tool = name === QUERY_TOOL ? undefined : findTool(snapshot, name);
  const form = tool && formOf(tool);
  const kept = fresh ? undefined : recent.result(snapshot, { tool: tool?.name ?? name, given, text });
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
  const text = result && renderResult(result, LIMITS.resultBytes, "call again with");
  return result && { outcome: await showAlone(context, result), text: text ?? "" };
}
