import { Command } from "commander";
import { inputSchemaOf } from "../ops/arguments.js";
import { LIMITS } from "../platform/limits.js";
import { plural } from "../platform/text.js";
import { describeSkills } from "../skills/describe-skills.js";
import { type Skill, skillsOf } from "../skills/skills.js";
import { describeToolbox } from "../tools/describe-tools.js";
import type { Tool } from "../tools/tool.js";
import { toolboxOf } from "../tools/toolbox.js";
import { brainArgument } from "./options.js";
import { print, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";

export const listCommand = new Command("list")
  .description("list a brain's tools and skills, and how many more tools it can hold")
  .addArgument(brainArgument())
  .option("--json", "print JSON")
  .action((folder: string, { json }: { json?: boolean }) =>
    withBrain(folder, { isOneOff: true }, async (brain) => {
      const snapshot = await brain.snapshot();
      const toolbox = toolboxOf(snapshot);
      const places = { used: toolbox.toolCount, limit: LIMITS.tools };
      const skills = await skillsOf(snapshot.reader);
      if (json) {
        const lists = { tools: toolbox.tools.map(toolAsJson), skills: skills.map(skillAsJson), places };
        print(JSON.stringify(lists, undefined, 2));
      } else print(describeToolbox(toolbox) + (skills.length > 0 ? `\n\n${describeSkills(skills)}` : ""));
      warnOfUnserved([...snapshot.reader.toolPages()].length - toolbox.toolCount, "tool page");
      warnOfUnserved(snapshot.reader.skillFolders().length - skills.length, "skill");
    }),
  );

function warnOfUnserved(count: number, noun: string): void {
  if (count > 0) warn(`Not served: ${plural(count, noun)}. \`pagetools validate\` says why.`);
}

function skillAsJson({ name, description, page, files }: Skill): object {
  return { name, description, path: page.path, files: files.map(({ path }) => path) };
}

function toolAsJson({ name, title, description, kind, path, widget, inputs, args }: Tool): object {
  const { properties, required = [] } = inputSchemaOf(args);
  return {
    name,
    title,
    description,
    kind,
    path,
    widget,
    inputs: inputs.map((input) => ({
      name: input.name,
      type: input.type,
      description: input.description,
      required: required.includes(input.name),
      default: properties[input.name]?.default,
      choices: properties[input.name]?.enum,
    })),
  };
}
