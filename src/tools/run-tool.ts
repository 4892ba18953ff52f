import { uniq } from "es-toolkit";
import type { PageRef } from "../brain/find-page.js";
import type { Reader } from "../brain/reader.js";
import { readEach } from "../ops/op.js";
import type { Day } from "../parser/dates.js";
import { placeholdersOf, type Template, type Values } from "../parser/template.js";
import type { ViewSyntax } from "../parser/view/view.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { formatNumber, quote } from "../platform/text.js";
import { contextFor } from "../query/context.js";
import { runPlan } from "../query/run.js";
import { toValue } from "../query/value.js";
import type { Note, Result, ViewResult } from "../results/result.js";
import { resultOf } from "../views/run-query.js";
import { lowerView } from "../views/view/lower-view.js";
import {
  type Bindings,
  type BoundLookup,
  bindInputs,
  bindLookup,
  bindPath,
  bindUse,
  NO_LIMIT,
} from "./bind.js";
import { templatesOf } from "./placeholders.js";
import { splitName } from "./step-names.js";
import { describeList, type Found, fieldIn, foundByOp, foundByView, pagesIn } from "./step-values.js";
import type { Lookup, Read, Tool, Use } from "./tool.js";

export type StepResult =
  /** The values and the path are those of the tool that it is from, which may be one that is used. */
  | { readonly kind: "prose"; readonly template: Template; readonly values: Values; readonly path: string }
  | (BoundLookup & { readonly kind: "lookup"; readonly result: Result })
  | { readonly kind: "view"; readonly result: ViewResult }
  | Note;

/** What a call found, whole. `renderRun` makes the model's text of it. */
export interface ToolRun {
  readonly tool: Tool;
  readonly values: Values;
  readonly today: Day;
  readonly steps: readonly StepResult[];
}

/** One call of one tool. A tool that it uses has another, with the same reader and so the same access and budget. */
interface Call {
  readonly reader: Reader;
  readonly tool: Tool;
  readonly bindings: Bindings;
}

/** What is shown of some steps, and what they found. */
interface Output {
  readonly steps: readonly StepResult[];
  readonly found: readonly Found[];
}

export async function runTool(
  reader: Reader,
  tool: Tool,
  given: Readonly<Record<string, unknown>>,
): Promise<ToolRun> {
  const bindings = bindInputs(tool, given, reader.today);
  const { steps } = await runSteps({ reader, tool, bindings });
  return { tool, values: bindings.values, today: reader.today, steps };
}

async function runSteps(call: Call): Promise<Output> {
  const { tool, bindings } = call;
  const outputs: Output[] = [];
  for (const step of tool.plan) {
    if (step.kind === "prose") {
      outputs.push({ steps: [{ ...step, values: bindings.values, path: tool.path }], found: [] });
      continue;
    }
    try {
      const { steps, found } = await runRead(step, call);
      const notes = step.name ? await bindStepValues(step.name.text, found, call) : [];
      // A quiet step still says what it could not read, since the later results are incomplete by that much.
      const remarks = [...(step.isQuiet ? steps.flatMap(notesIn) : []), ...notes];
      const shown = [
        ...(step.isQuiet ? [] : steps),
        ...uniq(remarks).map((text) => note(labelOf(step, tool) + text)),
      ];
      outputs.push({ steps: shown, found: step.isQuiet ? [] : found });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const label = labelOf(step, tool);
      throw new RequestError(label + error.message, label + error.forPeople);
    }
  }
  return joined(outputs);
}

function joined(outputs: readonly Output[]): Output {
  return { steps: outputs.flatMap(({ steps }) => steps), found: outputs.flatMap(({ found }) => found) };
}

function note(text: string): Note {
  return { kind: "note", text };
}

/** "Step 2 (`top`): ". A tool's only read needs none. */
function labelOf(read: Read, { plan }: Tool): string {
  const reads = plan.filter(({ kind }) => kind !== "prose");
  const name = read.name?.text ?? (read.kind === "use" ? read.tool?.name : undefined);
  if (name === undefined && reads.length === 1) return "";
  return `Step ${reads.indexOf(read) + 1}${name === undefined ? "" : ` (${quote(name)})`}: `;
}

function notesIn(step: StepResult): readonly string[] {
  if (step.kind === "note") return [step.text];
  if (step.kind === "view") return step.result.notes;
  if (step.kind !== "lookup") return [];
  const { result, directArgs } = step;
  if (result.kind !== "listing" && result.kind !== "changes") return [];
  const { length } = result.entries;
  if (length === 0) return [[result.summary, ...result.notes].join(" ")];
  const isCut = result.kind === "listing" ? length < result.total : result.next !== undefined;
  return isCut && directArgs.limit === NO_LIMIT
    ? [...result.notes, `It found more than the ${formatNumber(length)} results that it can pass on.`]
    : result.notes;
}

/** Works out the lists of a step that the page asks for, and returns the notes on them. */
async function bindStepValues(name: string, found: readonly Found[], call: Call): Promise<string[]> {
  const { reader, tool, bindings } = call;
  const notes: string[] = [];
  const placeholders = tool.plan.flatMap(templatesOf).flatMap(placeholdersOf);
  for (const placeholder of uniq(placeholders.map((one) => one.name))) {
    const [step, field] = splitName(placeholder);
    if (step !== name) continue;
    const list =
      field === undefined ? { items: pagesIn(found), notes: [] } : await fieldIn(found, field, reader);
    bindings.inputs.set(placeholder, toValue(list.items));
    bindings.values.set(placeholder, describeList(list.items));
    notes.push(...list.notes);
  }
  return notes;
}

function runRead(read: Read, call: Call): Promise<Output> {
  switch (read.kind) {
    case "view":
      return runView(read.view, call);
    case "use":
      return runUse(read, call);
    case "lookup": {
      const path = bindPath(read, call.bindings, call.tool.path);
      return Array.isArray(path) ? runForEach(read, path, call) : runLookup(read, path, call);
    }
  }
}

async function runView(view: ViewSyntax, { reader, tool, bindings }: Call): Promise<Output> {
  const query = lowerView(view, bindings, tool.path);
  const context = await contextFor(reader, query.home, query.inputs);
  const selection = await runPlan(query.plan, context);
  const result = await resultOf(query, selection, context);
  return { steps: [{ kind: "view", result }], found: [foundByView(selection, context)] };
}

async function runLookup(read: Lookup & Read, path: PageRef | undefined, call: Call): Promise<Output> {
  const bound = bindLookup(read, call.bindings, call.tool.path, path);
  const result = await bound.op.run(call.reader, bound.args);
  return { steps: [{ kind: "lookup", ...bound, result }], found: [foundByOp(result, call.reader)] };
}

/** Runs an op for each page of a list. */
async function runForEach(read: Lookup & Read, refs: readonly PageRef[], call: Call): Promise<Output> {
  const { pagesInRead: most } = LIMITS;
  const reads = await readEach(refs.slice(0, most), (ref) => runLookup(read, ref, call));
  if (refs.length === 0) reads.push(note("There is no page to read, as the list is empty."));
  if (refs.length > most)
    reads.push(
      note(`Only the first ${most} of ${formatNumber(refs.length)} pages are read, which is the limit.`),
    );
  return joined(reads.map((one) => ("steps" in one ? one : { steps: [one], found: [] })));
}

async function runUse(use: Use, { reader, bindings: outer }: Call): Promise<Output> {
  const { tool } = use;
  if (!tool) throw new Error(`${use.target.text} was not linked.`);
  const bindings = bindInputs(tool, bindUse(use, outer.values), reader.today);
  const { steps, found } = await runSteps({ reader, tool, bindings });
  return { steps: [...steps, ...describeUnusedInputs(tool, bindings.values).map(note)], found };
}

/** The model is told the values that no placeholder uses. */
export function describeUnusedInputs({ unusedInputs }: Tool, values: Values): string[] {
  return unusedInputs.flatMap((name) => {
    const value = values.get(name);
    if (value === undefined) return [];
    return `${name} = ${/[\n\r]|^$/.test(value) ? JSON.stringify(value) : value}`;
  });
}
