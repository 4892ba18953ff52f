import { type Hover, MarkupKind } from "vscode-languageserver/node";
import type { Reader } from "../brain/reader.js";
import { codeBlock } from "../formats/markdown.js";
import type { Range } from "../parser/diagnostic.js";
import { RequestError } from "../platform/errors.js";
import { quote } from "../platform/text.js";
import { REMEDIES } from "../tools/admit.js";
import { toolSignature } from "../tools/describe-tools.js";
import { renderRun } from "../tools/render-run.js";
import { runTool } from "../tools/run-tool.js";
import type { Tool } from "../tools/tool.js";
import { type Cursor, textAround } from "./cursor.js";
import { candidateOf } from "./diagnostics.js";
import { contains, onLine, toLspRange } from "./ranges.js";
import { wordsAt } from "./words/words-at.js";

const TRIAL_BYTES = 6_000;

export async function hoverAt(cursor: Cursor): Promise<Hover | null> {
  return (await explainWord(cursor)) ?? (await describeTool(cursor)) ?? null;
}

/** Shows the completion's documentation for the word under the cursor, tried with and without any `-` in it. */
async function explainWord(cursor: Cursor): Promise<Hover | undefined> {
  const [, after] = textAround(cursor);
  const lengths = [/^[\p{L}\d_-]*/u, /^[\p{L}\d_]*/u].map((pattern) => pattern.exec(after)?.[0].length ?? 0);
  for (const length of new Set(lengths)) {
    const column = cursor.column + length;
    const completions = length > 0 ? await wordsAt({ ...cursor, column }) : undefined;
    const word = completions?.words.find(({ name }) => name.replace(/=$/, "") === completions.typed);
    if (!completions || !word?.about) continue;
    const range = onLine(cursor.line, column - completions.typed.length, column);
    return hover([word.detail && quote(word.detail), word.about], range);
  }
  return undefined;
}

async function describeTool(cursor: Cursor): Promise<Hover | undefined> {
  const fence = cursor.page.fences.find(
    (one) => /^tool(-test)?$/.test(one.language) && contains(one, cursor),
  );
  const candidate = fence && candidateOf(cursor);
  if (!candidate) return undefined;
  const { name, tool, verdict } = candidate;
  // A tool that is not served must not run here either.
  if (!tool || verdict.kind !== "admitted")
    return hover([`${quote(name)} is not served. ${REMEDIES[verdict.kind]}`], fence);
  return hover([codeBlock(toolSignature(tool), "text"), await trialOf(tool, cursor.snapshot.reader)], fence);
}

/** The result is shown as code, so that the editor does not load an image that a page links to. */
async function trialOf(tool: Tool, reader: Reader): Promise<string> {
  const [example] = tool.examples;
  const given = Object.fromEntries(example?.arguments ?? []);
  try {
    const run = await runTool(reader.on(example?.today ?? reader.today), tool, given);
    const heading = example ? "The result of its first `tool-test`:" : "Its result with no arguments:";
    return `${heading}\n\n${codeBlock(renderRun(run, TRIAL_BYTES), "text")}`;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const heading = example
      ? "Its first `tool-test` fails:"
      : "Add a `tool-test` block to see a result here.";
    return `${heading}\n\n${codeBlock(error.forPeople, "text")}`;
  }
}

function hover(paragraphs: readonly (string | undefined)[], range: Range): Hover {
  const value = paragraphs.filter(Boolean).join("\n\n");
  return { contents: { kind: MarkupKind.Markdown, value }, range: toLspRange(range) };
}
