import { memoize, sum } from "es-toolkit";
import { fill, placeholdersOf, type Values } from "../parser/template.js";
import { LIMITS } from "../platform/limits.js";
import { formatNumber, shorten } from "../platform/text.js";
import { bytesOf, renderShared, startWithin } from "../results/text/budget.js";
import { renderResult } from "../results/text/render.js";
import { describeUnusedInputs, type StepResult, type ToolRun } from "./run-tool.js";

type ReadResult = Exclude<StepResult, { kind: "prose" }>;
/** Gives the values of a tool with the long ones cut. */
type Cut = (values: Values) => Values;

/** However long the arguments are, each read keeps this much of the result. */
const MIN_READ_BYTES = 2_000;
const SEPARATOR = "\n\n";

/** The one text block that the model gets. */
export function renderRun(run: ToolRun, bytes: number = LIMITS.resultBytes): string {
  const { tool, steps } = run;
  const reads = steps.filter((step) => step.kind !== "prose");
  const room = bytes - (steps.length + 2) * SEPARATOR.length - "---".length;
  const cut = cutToFit(run, room - Math.min(reads.length, LIMITS.steps) * MIN_READ_BYTES);
  const notes = notesOf(run, cut);
  const prose = steps.map((step) => (step.kind === "prose" ? fill(step.template, cut(step.values)) : ""));
  const rendered = renderShared(reads, room - bytesOf(prose.join("") + notes), renderRead).map((text) =>
    text.trimEnd(),
  );
  const pieces = steps.map((step, index) =>
    step.kind === "prose" ? prose[index] : rendered[reads.indexOf(step)],
  );
  const isInPlace = tool.kind === "steps" || tool.kind === "prompt";
  return (isInPlace ? [...pieces, notes] : [...prose, notes, "---", ...rendered])
    .filter(Boolean)
    .join(SEPARATOR);
}

function notesOf({ tool, values, today }: ToolRun, cut: Cut): string {
  const date = tool.kind === "prompt" ? [] : [`Today is ${today}.`];
  return [...describeUnusedInputs(tool, cut(values)), ...date].join("\n");
}

/** The author's instructions are never cut. If they do not fit, the longest values in them are shortened. */
function cutToFit(run: ToolRun, bytes: number): Cut {
  const prose = run.steps.filter((step) => step.kind === "prose");
  const fixedBytes = sum(prose.map(({ template }) => bytesOf(fill(template, new Map()))));
  const sizeWith = (cut: Cut): number => {
    const sizeOf = memoize(bytesOf);
    const filled = prose.flatMap(({ template, values }) =>
      placeholdersOf(template).map(({ name }) => sizeOf(cut(values).get(name) ?? "")),
    );
    return fixedBytes + sum(filled) + bytesOf(notesOf(run, cut));
  };
  const cutAt = (cap: number): Cut =>
    memoize((values) => {
      const isArgument = (name: string): boolean =>
        values === run.values && run.tool.inputs.some((input) => input.name === name);
      return new Map(
        [...values].map(([name, value]) => [name, cutValue(value, cap, isArgument(name) && name)]),
      );
    });
  let cut: Cut = (values) => values;
  for (let cap = bytes; sizeWith(cut) > bytes && cap > 0; cap = Math.floor(cap * 0.9)) cut = cutAt(cap);
  return cut;
}

function cutValue(value: string, bytes: number, argument: string | false): string {
  if (bytesOf(value) <= bytes) return value;
  const start = startWithin(value, bytes);
  const where = argument ? ` are in the \`${argument}\` argument of this call` : "";
  const note = `[… cut for length: ${formatNumber(value.length - start.length)} more characters${where}]`;
  return start + (bytes > note.length ? note : "…");
}

function renderRead(read: ReadResult, bytes: number): string {
  if (read.kind === "note") return read.text;
  if (read.kind === "view") return renderResult(read.result, bytes);
  // A page tool takes no cursor, so the rest comes from the built-in tool.
  const resume = `call ${read.op.name} with ${shorten(JSON.stringify(read.directArgs), bytes / 8)} and`;
  return renderResult(read.result, bytes, resume);
}
