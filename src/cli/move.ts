import { Command } from "commander";
import { describeMove } from "../authoring/move/describe-move.js";
import { OWNER } from "../brain/access.js";
import { openWriter, type WriterFlags } from "./open-writer.js";
import { brainOption, stateDirOption } from "./options.js";
import { print, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";

interface MoveFlags extends WriterFlags {
  readonly brain: string;
  readonly dryRun?: boolean;
  readonly message?: string;
}

export const moveCommand = new Command("move")
  .description("move or rename a page or a folder, and keep every link")
  .argument("<path>", "the page or folder, from the brain's folder")
  .argument("<to>", "its new path")
  .addOption(brainOption())
  .option("--dry-run", "only say what would change")
  .option("--commit", "make the move a git commit")
  .option("--message <text>", "the commit's message")
  .addOption(stateDirOption())
  .action((path: string, to: string, { brain: folder, dryRun = false, message, ...flags }: MoveFlags) =>
    withBrain(folder, { isOneOff: true }, async (brain) => {
      const writer = await openWriter(brain, flags, warn);
      print(describeMove(await writer.move(OWNER, { path, to, message }, dryRun), dryRun));
    }),
  );
