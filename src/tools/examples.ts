import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal } from "../brain/errors.js";
import type { Reader } from "../brain/reader.js";
import { type Problem, problem } from "../parser/diagnostic.js";
import type { Example } from "../parser/example.js";
import { oneLine, quote } from "../parser/text.js";
import { renderRun } from "./render-run.js";
import { runTool } from "./run-tool.js";
import type { Tool } from "./tool.js";

/** Runs a tool's `tool-test` blocks and returns what failed. */
export async function runExamples(reader: Reader, tool: Tool): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const example of tool.examples) {
    problems.push(...(await runExample(reader, tool, example)));
    await nextTurn();
  }
  return problems;
}

async function runExample(reader: Reader, tool: Tool, example: Example): Promise<Problem[]> {
  let result: string;
  try {
    result = renderRun(
      await runTool(reader.on(example.today ?? reader.today), tool, Object.fromEntries(example.arguments)),
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [problem("failed-example", example, `The example's call fails: ${oneLine(error.message)}`)];
  }
  // An author expects `a|b` as typed, where a table must have `a\|b`.
  const forms = [result, result.replace(/\\([^\w\s])/g, "$1")];
  const holds = (text: string): boolean => forms.some((form) => form.includes(text));
  const hint = `\`pagetools call ${tool.name}\` shows the whole result`;
  return [
    ...example.expect
      .filter(({ text }) => !holds(text))
      .map((line) => problem("failed-example", line, `The result does not hold ${quote(line.text)}.`, hint)),
    ...example.reject
      .filter(({ text }) => holds(text))
      .map((line) =>
        problem("failed-example", line, `The result holds ${quote(line.text)}, which is rejected.`, hint),
      ),
  ];
}
