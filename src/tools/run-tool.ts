import type { Reader } from "../brain/reader.js";
import type { Day } from "../parser/dates.js";
import type { Template, Values } from "../parser/template.js";
import { RequestError } from "../platform/errors.js";
import type { Result, ViewResult } from "../results/result.js";
import { runQuery } from "../views/run-query.js";
import { type BoundLookup, type BoundStep, bind } from "./bind.js";
import type { Tool } from "./tool.js";

export type StepResult =
  | { readonly kind: "prose"; readonly template: Template }
  | (BoundLookup & { readonly result: Result })
  | { readonly kind: "view"; readonly result: ViewResult };

/** What a call found, whole. `renderRun` makes the model's text of it. */
export interface ToolRun {
  readonly tool: Tool;
  readonly values: Values;
  readonly today: Day;
  readonly steps: readonly StepResult[];
}

export async function runTool(
  reader: Reader,
  tool: Tool,
  given: Readonly<Record<string, unknown>>,
): Promise<ToolRun> {
  const { values, steps } = bind(tool, given, reader.today);
  const results: StepResult[] = [];
  const reads: BoundStep[] = steps.filter(({ kind }) => kind !== "prose");
  for (const step of steps) {
    try {
      results.push(await runStep(reader, step));
    } catch (error) {
      if (!(error instanceof RequestError) || reads.length === 1) throw error;
      const place = `Step ${reads.indexOf(step) + 1}: `;
      throw new RequestError(place + error.message, place + error.forPeople);
    }
  }
  return { tool, values, today: reader.today, steps: results };
}

async function runStep(reader: Reader, step: BoundStep): Promise<StepResult> {
  switch (step.kind) {
    case "prose":
      return step;
    case "lookup":
      return { ...step, result: await step.op.run(reader, step.args) };
    case "view":
      return { kind: "view", result: await runQuery(reader, step.query) };
  }
}
