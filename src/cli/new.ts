import { join } from "node:path";
import { Command, Option } from "commander";
import { STARTER_KINDS, type StarterKind } from "../authoring/starters.js";
import { commandLine } from "./command-line.js";
import { print } from "./terminal.js";
import { withBrain } from "./with-brain.js";

interface NewFlags {
  readonly kind: StarterKind;
  readonly brain: string;
}

export const newCommand = new Command("new")
  .description("add a starter tool to a brain")
  .argument("<name>", "the tool's name, such as weekly-digest")
  .addOption(new Option("--kind <kind>", "the kind of tool").choices(STARTER_KINDS).default("lookup"))
  .option("--brain <folder>", "the brain's folder", ".")
  .action((typedName: string, { kind, brain: folder }: NewFlags) =>
    withBrain(folder, { poll: true, mayBeEmpty: true }, async (brain) => {
      const { startTool } = await import("../authoring/new-tool.js");
      const { name, path } = await startTool(brain, typedName, kind);
      const trial = commandLine(["pagetools", "call", name, "--brain", folder]);
      print(`Created ${join(folder, path)}\n\nEdit it, and try it with: ${trial}`);
    }),
  );
