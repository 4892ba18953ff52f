import type { Snapshot } from "../brain/brain.js";
import { inputSchemaOf } from "../ops/arguments.js";
import { skillsOf } from "../skills/skills.js";
import { runTool } from "../tools/run-tool.js";
import { findTool, toolboxOf } from "../tools/toolbox.js";
import { type Answer, answerOfRun } from "./answer.js";
import { skillText } from "./skills.js";

interface PromptDefinition {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly arguments: { readonly name: string; readonly description?: string; readonly required: boolean }[];
}

const MAKE_TOOL: PromptDefinition = {
  name: "make_tool",
  title: "Make a tool",
  description: "Make a new page tool, or change one, by describing what it should do.",
  arguments: [
    { name: "goal", description: "What the tool should do, or what should change", required: false },
    { name: "tool", description: "The tool to change, if it is not a new one", required: false },
  ],
};

const SKILL_ARGUMENTS = [{ name: "request", description: "What to use the skill for", required: false }];

/** A skill's name has no `_`, so it is never that of a tool. */
export async function listPrompts(snapshot: Snapshot): Promise<PromptDefinition[]> {
  const prompts = toolboxOf(snapshot).tools.map(({ name, title, description, inputs, args }) => ({
    name,
    title,
    description,
    arguments: inputs.map((input) => ({
      name: input.name,
      ...(input.description && { description: input.description }),
      required: inputSchemaOf(args).required?.includes(input.name) ?? false,
    })),
  }));
  const skills = (await skillsOf(snapshot.reader)).map(({ name, description }) => ({
    name,
    title: name,
    description,
    arguments: SKILL_ARGUMENTS,
  }));
  return [...prompts, ...skills, MAKE_TOOL];
}

export async function getPrompt(
  snapshot: Snapshot,
  name: string,
  given: Readonly<Record<string, string>>,
  canWrite: boolean,
): Promise<Answer> {
  if (name === MAKE_TOOL.name) return { text: makeToolText(given, canWrite) };
  const skill = (await skillsOf(snapshot.reader)).find((one) => one.name === name);
  if (skill) return { text: skillText(skill, given.request) };
  // A client's form sends the fields that were left empty too.
  const filled = Object.entries(given).filter(([, value]) => value !== "");
  return answerOfRun(await runTool(snapshot.reader, findTool(snapshot, name), Object.fromEntries(filled)));
}

export function completePrompt(
  snapshot: Snapshot,
  prompt: string,
  argument: string,
  typed: string,
): string[] {
  const { tools } = toolboxOf(snapshot);
  const input = tools.find(({ name }) => name === prompt)?.inputs.find(({ name }) => name === argument);
  const toolNames = prompt === MAKE_TOOL.name && argument === "tool" ? tools.map(({ name }) => name) : [];
  const choices = input?.type === "boolean" ? ["true", "false"] : (input?.choices ?? toolNames);
  return choices.filter((choice) => choice.toLowerCase().startsWith(typed.toLowerCase()));
}

function makeToolText({ goal, tool }: Readonly<Record<string, string>>, canWrite: boolean): string {
  const save = canWrite
    ? "Save it with write_page: `content` for a new page; `content` and `version`, or `old` and `new`, for a change."
    : "This connection cannot write. Give me the whole page in a code block, and the path to save it at.";
  return [
    tool
      ? `Help me change the page tool ${JSON.stringify(tool)}.`
      : "Help me make a page tool, or change one.",
    ...(goal ? [`What I want: ${JSON.stringify(goal)}`] : []),
    "",
    "1. Clarify. Call check_tool with no source for the guide, and run_tool with no name for the tools there are. Read a page or two of the kind that the tool will use. Ask me only what you cannot find out: the inputs, the pages it covers, the shape of the answer.",
    "2. Draft the page, with a description that says when to call it and a `tool-test` example. For a change, start from read_page with `raw`.",
    "3. Check it with check_tool, giving `path` and real `arguments`. Mend every error, and make sure that the trial run answers what I asked for.",
    `4. ${save}`,
    "5. Report the tool's name, its inputs and what it returned. Once saved it works at once through run_tool; claude.ai lists it after Settings → Connectors → update tools.",
  ].join("\n");
}
