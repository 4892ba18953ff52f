import type { Command } from "commander";
import type { Brain } from "../brain/brain.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { SetupError, type Warn } from "../platform/errors.js";
import { expireJournal, openWriter, type WriterFlags } from "./open-writer.js";
import { warn as warnOnTerminal } from "./terminal.js";
import { addCodeToolFlags, type CodeToolFlags, withCodeTools } from "./with-code-tools.js";

/** The flags by which an operator grants more than reading. */
export interface GrantFlags extends CodeToolFlags, WriterFlags {
  readonly allowWrite?: boolean;
}

export function addGrantFlags(command: Command): Command {
  command
    .option("--allow-write", "offer the tools that write, move and delete pages")
    .option("--commit", "make each change a git commit of its own");
  return addCodeToolFlags(command);
}

/** Builds the catalogue that the flags ask for, for the length of a command. */
export async function withCatalogue(
  brain: Brain,
  flags: GrantFlags,
  use: (catalogue: Catalogue) => Promise<void>,
  warn: Warn = warnOnTerminal,
): Promise<void> {
  if (flags.commit && !flags.allowWrite) throw new SetupError("--commit needs --allow-write.");
  const { Catalogue } = await import("../catalogue/catalogue.js");
  const writer = flags.allowWrite ? await openWriter(brain, flags, warn) : undefined;
  if (!writer) void expireJournal(brain, flags);
  await withCodeTools(brain.root, { ...flags, warn }, async (host) => {
    const options = { brain, writer, listsAll: flags.allCodeTools === true };
    const moreTools = host
      ? [new (await import("../catalogue/code-tools.js")).CodeToolSource(host, options)]
      : [];
    await use(new Catalogue(brain, { writer, moreTools, warn }));
  });
}
