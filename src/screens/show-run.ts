import { fill } from "../parser/template.js";
import { RequestError } from "../platform/errors.js";
import type { Result } from "../results/result.js";
import { asText } from "../results/text/markdown.js";
import { renderRun } from "../tools/render-run.js";
import { runTool, type StepResult, type ToolRun } from "../tools/run-tool.js";
import type { Tool } from "../tools/tool.js";
import type { ScreenContext } from "./context.js";
import { wrongInputs } from "./form.js";
import { showMarkdown } from "./markdown/render.js";
import type { Arguments, Outcome, ShownStep, Trial } from "./shapes.js";
import { showChanges } from "./show-changes.js";
import { showListing } from "./show-listing.js";
import { showPage } from "./show-page.js";
import { showView } from "./show-view.js";

/** Runs a tool for a person to look at. */
export async function tryTool(context: ScreenContext, tool: Tool, given: Arguments): Promise<Trial> {
  try {
    const run = await runTool(context.reader, tool, given);
    return { outcome: await showRun(context, run), text: renderRun(run) };
  } catch (error) {
    const { outcome, text } = asFailedTrial(error);
    return { outcome: wrongInputs(tool, given) ?? outcome, text };
  }
}

/** A refusal is an outcome, so that the form stays on screen to correct it. */
export function asFailedTrial(error: unknown): Trial {
  if (!(error instanceof RequestError)) throw error;
  return { outcome: { kind: "refused", message: error.forPeople, inputs: [] }, text: error.message };
}

export async function showRun(context: ScreenContext, run: ToolRun): Promise<Outcome> {
  // Only a prompt and a page of steps read as a document. Other prose speaks to the model alone.
  const showsProse = run.tool.kind === "prompt" || run.tool.kind === "steps";
  const steps: ShownStep[] = [];
  for (const step of run.steps)
    if (showsProse || step.kind !== "prose") steps.push(...(await showStep(step, context)));
  return { kind: "ran", steps };
}

/** A result that comes from no tool page. */
export async function showAlone(context: ScreenContext, result: Result): Promise<Outcome> {
  return { kind: "ran", steps: await showResult(result, context) };
}

async function showStep(step: StepResult, context: ScreenContext): Promise<ShownStep[]> {
  if (step.kind === "note") return [step];
  if (step.kind !== "prose") return showResult(step.result, context);
  const values = new Map([...step.values].map(([name, value]) => [name, asLiteral(value)]));
  return [await showMarkdown(fill(step.template, values), [], context.reader.page(step.path), context)];
}

/** Also escapes the marks of formulas, comments, highlights and footnotes. */
function asLiteral(value: string): string {
  return asText(value).replace(/[$%=^]/g, "\\$&");
}

async function showResult(result: Result, context: ScreenContext): Promise<ShownStep[]> {
  switch (result.kind) {
    case "listing":
      return [showListing(result, context)];
    case "changes":
      return [showChanges(result, context)];
    case "page":
      return [await showPage(result, context)];
    case "pages": {
      const steps: ShownStep[] = [];
      for (const read of result.reads)
        steps.push(read.kind === "note" ? read : await showPage(read, context));
      return steps;
    }
    case "view":
      return [await showView(result, context)];
  }
}
