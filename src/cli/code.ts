import { Command } from "commander";
import { rootOf } from "../brain/brain.js";
import type { CodeToolHost } from "../code-tools/host.js";
import { RequestError, SetupError } from "../platform/errors.js";
import { quote } from "../platform/text.js";
import { brainOption } from "./options.js";
import { readSecret } from "./secret-input.js";
import { print, warn } from "./terminal.js";
import { addCodeLoadingFlags, type CodeToolFlags, withHost } from "./with-code-tools.js";

interface CodeFlags extends CodeToolFlags {
  readonly brain: string;
  readonly json?: boolean;
}

const TOOL_HELP = "the tool's name, or its path";

const loadDescriptions = (): Promise<typeof import("../code-tools/describe.js")> =>
  import("../code-tools/describe.js");

export const codeCommand = new Command("code").description(
  "manage code tools; without --code-tools none is run",
);

function subcommand(name: string, description: string): Command {
  return addCodeLoadingFlags(codeCommand.command(name))
    .description(description)
    .addOption(brainOption("the brain whose tools --trust-project adds"));
}

function withTools(flags: CodeFlags, use: (host: CodeToolHost) => Promise<void>): Promise<void> {
  return withHost(rootOf(flags.brain), flags, use);
}

subcommand("list", "list the code tools with their status")
  .option("--json", "print JSON")
  .action((flags: CodeFlags) =>
    withTools(flags, async (host) => {
      const tools = await host.list();
      const { describeTools, toolAsJson } = await loadDescriptions();
      if (flags.json) print(JSON.stringify({ tools: tools.map(toolAsJson) }, undefined, 2));
      else if (tools.length > 0) print(describeTools(tools));
      else print(`There are no code tools in ${host.folders.map(({ path }) => path).join(" or ")}.`);
      if (tools.some(({ status }) => status === "not run"))
        warn("Add --code-tools to load them and see their status.");
    }),
  );

subcommand("config", "show a tool's settings, or change them")
  .argument("<tool>", TOOL_HELP)
  .argument(
    "[settings...]",
    "NAME=VALUE sets one, NAME= clears it, and NAME alone reads it from a prompt or standard input",
  )
  .action((tool: string, changes: string[], flags: CodeFlags) =>
    withTools(flags, async (host) => {
      const { id, name, manifest, problem } = await host.describe(tool);
      if (!manifest)
        throw new RequestError(
          `The settings of ${quote(name)} are not known yet. ${problem ?? "Load it once, enabled and with --code-tools."}`,
        );
      if (!process.stdin.isTTY && changes.filter((change) => !change.includes("=")).length > 1)
        throw new SetupError("Standard input can give only one setting. Write the others as NAME=VALUE.");
      const values = new Map<string, string>();
      for (const change of changes) {
        const [, setting = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(change) ?? [];
        const isKnown = Object.hasOwn(manifest.config, setting);
        values.set(setting, value ?? (isKnown ? await readValue(setting) : ""));
      }
      await host.setSettings(id, Object.fromEntries(values));
      print((await loadDescriptions()).describeSettings(await host.describe(id)));
    }),
  );

subcommand("logs", "print what a tool logged lately")
  .argument("<tool>", TOOL_HELP)
  .action((tool: string, flags: CodeFlags) =>
    withTools(flags, async (host) => {
      const entries = await host.logs(tool);
      if (entries.length > 0) print(entries.map((await loadDescriptions()).describeLogEntry).join("\n"));
      else warn(`${quote(tool)} has logged nothing.`);
    }),
  );

for (const [verb, enabled] of [
  ["enable", true],
  ["disable", false],
] as const) {
  subcommand(verb, `turn a tool ${enabled ? "on" : "off"}, in running servers too`)
    .argument("<tool>", TOOL_HELP)
    .action((tool: string, flags: CodeFlags) =>
      withTools(flags, async (host) => {
        await host.setEnabled(tool, enabled);
        print(`${quote(tool)} is ${verb}d.`);
      }),
    );
}

async function readValue(setting: string): Promise<string> {
  const value = await readSecret(`${setting}:`);
  if (value.trim() === "")
    throw new RequestError(`No value was given. To clear the setting, write ${quote(`${setting}=`)}.`);
  return value;
}
