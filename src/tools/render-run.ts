import { sum } from "es-toolkit";
import { fill, placeholdersOf, type Values } from "../parser/template.js";
import { LIMITS } from "../platform/limits.js";
import { formatNumber, shorten } from "../platform/text.js";
import { bytesOf, shareOut, startWithin } from "../results/text/budget.js";
import { renderResult } from "../results/text/render.js";
import type { StepResult, ToolRun } from "./run-tool.js";

type ReadResult = Exclude<StepResult, { kind: "prose" }>;

/** However long the arguments are, each read keeps this much of the result. */
const MIN_READ_BYTES = 2_000;
const SEPARATOR = "\n\n";

/** The one text block that the model gets. */
export function renderRun(run: ToolRun, bytes: number = LIMITS.resultBytes): string {
  const { tool, steps } = run;
  const reads = steps.filter((step) => step.kind !== "prose");
  const room = bytes - (steps.length + 2) * SEPARATOR.length - "---".length;
  const values = valuesWithin(run, room - reads.length * MIN_READ_BYTES);
  const notes = notesOf(run, values);
  const prose = steps.map((step) => (step.kind === "prose" ? fill(step.template, values) : ""));
  const rendered = renderReads(reads, room - bytesOf(prose.join("") + notes));
  const pieces = steps.map((step, index) =>
    step.kind === "prose" ? prose[index] : rendered[reads.indexOf(step)]?.trimEnd(),
  );
  const isInPlace = tool.kind === "steps" || tool.kind === "prompt";
  return (isInPlace ? [...pieces, notes] : [...prose, notes, "---", pieces.at(-1)])
    .filter(Boolean)
    .join(SEPARATOR);
}

function notesOf({ tool, today }: ToolRun, values: Values): string {
  const unused = tool.unusedInputs.flatMap((name) => {
    const value = values.get(name);
    if (value === undefined) return [];
    return `${name} = ${/[\n\r]|^$/.test(value) ? JSON.stringify(value) : value}`;
  });
  return [...unused, ...(tool.kind === "prompt" ? [] : [`Today is ${today}.`])].join("\n");
}

/** Instructions are never cut. Where a call's own values make them too long, those values are. */
function valuesWithin(run: ToolRun, bytes: number): Values {
  const templates = run.steps.flatMap((step) => (step.kind === "prose" ? step.template : []));
  const fixedBytes = sum(templates.map((template) => bytesOf(fill(template, new Map()))));
  const uses = templates.flatMap(placeholdersOf).map(({ name }) => name);
  const sizeWith = (values: Values): number => {
    const sizes = new Map([...values].map(([name, value]) => [name, bytesOf(value)]));
    return fixedBytes + sum(uses.map((name) => sizes.get(name) ?? 0)) + bytesOf(notesOf(run, values));
  };
  let values = run.values;
  for (let cap = bytes; sizeWith(values) > bytes && cap > 0; cap = Math.floor(cap * 0.9)) {
    values = new Map([...run.values].map(([name, value]) => [name, cutValue(name, value, cap)]));
  }
  return values;
}

function cutValue(name: string, value: string, bytes: number): string {
  const start = startWithin(value, bytes);
  if (start === value) return value;
  const note = `[… cut for length: ${formatNumber(value.length - start.length)} more characters are in the \`${name}\` argument of this call]`;
  return start + (bytes > note.length ? note : "…");
}

function renderReads(reads: readonly ReadResult[], bytes: number): string[] {
  const alone = reads.map((read) => renderRead(read, bytes));
  const shares = shareOut(alone.map(bytesOf), bytes);
  return reads.map((read, index) => {
    const [text = "", share = 0] = [alone[index], shares[index]];
    return bytesOf(text) <= share ? text : renderRead(read, share);
  });
}

function renderRead(read: ReadResult, bytes: number): string {
  if (read.kind === "view") return renderResult(read.result, bytes);
  // A page tool takes no cursor, so the rest comes from the built-in tool.
  const resume = `call ${read.op.name} with ${shorten(JSON.stringify(read.directArgs), bytes / 8)} and`;
  return renderResult(read.result, bytes, resume);
}
