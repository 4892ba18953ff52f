import { join } from "node:path";
import { Command } from "commander";
import { commandLine } from "./command-line.js";
import { print } from "./terminal.js";

export const initCommand = new Command("init")
  .description("make a starter brain")
  .argument("[folder]", "where to make it", ".")
  .action(async (folder: string) => {
    const { startBrain } = await import("../authoring/new-brain.js");
    const paths = await startBrain(folder);
    print(
      [
        ...paths.map((path) => `Created ${join(folder, path)}`),
        "",
        `See its tools:  ${commandLine(["pagetools", "list", folder])}`,
        `Connect Claude: ${commandLine(["pagetools", "connect", "claude-code", folder])}`,
      ].join("\n"),
    );
  });
