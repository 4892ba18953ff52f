import type { Command } from "commander";
import { requireRepository } from "../authoring/commit.js";
import { PageWriter } from "../authoring/page-writer.js";
import type { Brain } from "../brain/brain.js";
import { SetupError } from "../brain/errors.js";
import { Catalogue } from "../mcp/catalogue.js";

/** The flags by which an operator grants more than reading. */
export interface GrantFlags {
  readonly allowWrite?: boolean;
  readonly commit?: boolean;
}

export function addGrantFlags(command: Command): Command {
  return command
    .option("--allow-write", "offer write_page")
    .option("--commit", "make each write a git commit of that file alone");
}

/** Builds the catalogue that the flags ask for, for the length of a command. */
export async function withCatalogue(
  brain: Brain,
  flags: GrantFlags,
  use: (catalogue: Catalogue) => Promise<void>,
): Promise<void> {
  if (flags.commit && !flags.allowWrite) throw new SetupError("--commit needs --allow-write.");
  if (flags.commit) await requireRepository(brain.root);
  const writer = flags.allowWrite ? new PageWriter(brain, flags) : undefined;
  await use(new Catalogue(brain, { writer }));
}
