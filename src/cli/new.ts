import { join } from "node:path";
import { Command, Option } from "commander";
import { STARTER_KINDS, type StarterKind } from "../authoring/starters.js";
import { rootOf } from "../brain/brain.js";
import type { ToolKind } from "../code-tools/identify.js";
import { commandLine } from "./command-line.js";
import { brainOption } from "./options.js";
import { print } from "./terminal.js";
import { withBrain } from "./with-brain.js";

interface NewFlags {
  readonly kind: StarterKind | ToolKind | "skill";
  readonly brain: string;
}

export const newCommand = new Command("new")
  .description("add a starter tool or skill to a brain")
  .argument("<name>", "its name, such as weekly-digest")
  .addOption(
    new Option("--kind <kind>", "the kind of tool, or skill")
      .choices([...STARTER_KINDS, "skill", "module", "executable"])
      .default("lookup"),
  )
  .addOption(brainOption("the brain's folder; a module or executable goes there only if this is given"))
  .action((typedName: string, { kind, brain: folder }: NewFlags, command: Command) => {
    if (kind === "module" || kind === "executable")
      return newCodeTool(
        typedName,
        kind,
        command.getOptionValueSource("brain") === "cli" ? folder : undefined,
      );
    return withBrain(folder, { isOneOff: true, mayBeEmpty: true }, async (brain) => {
      if (kind === "skill") {
        const path = await (await import("../authoring/new-skill.js")).startSkill(brain, typedName);
        const check = commandLine(["pagetools", "validate", folder]);
        return print(`Created ${join(folder, path)}\n\nEdit it, and check it with: ${check}`);
      }
      const { startTool } = await import("../authoring/new-tool.js");
      const { name, path } = await startTool(brain, typedName, kind);
      const trial = commandLine(["pagetools", "call", name, "--brain", folder]);
      print(`Created ${join(folder, path)}\n\nEdit it, and try it with: ${trial}`);
    });
  });

/** Writes to the brain's folder of code tools if --brain was given, and otherwise to the user's. */
async function newCodeTool(typedName: string, kind: ToolKind, brain: string | undefined): Promise<void> {
  const { startCodeTool } = await import("../code-tools/starters.js");
  const { name, path } = await startCodeTool(
    typedName,
    kind,
    brain ? "project" : "user",
    rootOf(brain ?? "."),
  );
  const inBrain = brain ? ["--trust-project", "--brain", brain] : [];
  const trial = commandLine(["pagetools", "call", name, "--code-tools", ...inBrain]);
  print(`Created ${path}\n\nEdit it, and try it${brain ? "" : " in a brain's folder"} with: ${trial}`);
}
