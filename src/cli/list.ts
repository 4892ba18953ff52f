import { Command } from "commander";
import { inputSchemaOf } from "../ops/arguments.js";
import { LIMITS } from "../platform/limits.js";
import { plural } from "../platform/text.js";
import { describeToolbox } from "../tools/describe-tools.js";
import type { Tool } from "../tools/tool.js";
import { toolboxOf } from "../tools/toolbox.js";
import { print, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";

export const listCommand = new Command("list")
  .description("list a brain's tools, and how many more it can hold")
  .argument("[brain]", "the brain's folder", ".")
  .option("--json", "print JSON")
  .action((folder: string, { json }: { json?: boolean }) =>
    withBrain(folder, { isOneOff: true }, async (brain) => {
      const snapshot = await brain.snapshot();
      const toolbox = toolboxOf(snapshot);
      const places = { used: toolbox.toolCount, limit: LIMITS.tools };
      print(
        json
          ? JSON.stringify({ tools: toolbox.tools.map(asJson), places }, undefined, 2)
          : describeToolbox(toolbox),
      );
      const keptOut = [...snapshot.reader.toolPages()].length - toolbox.toolCount;
      if (keptOut > 0) warn(`Not served: ${plural(keptOut, "tool page")}. \`pagetools validate\` says why.`);
    }),
  );

function asJson({ name, title, description, kind, path, widget, inputs, args }: Tool): object {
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
