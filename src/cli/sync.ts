import { Command } from "commander";
import { brainArgument, stateDirOption } from "./options.js";
import { stateFolderOf } from "./state-folder.js";
import { print, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";

export const syncCommand = new Command("sync")
  .description("pull and push a brain's git checkout, safely beside a server that writes to it")
  .addArgument(brainArgument())
  .addOption(stateDirOption())
  .action((folder: string, { stateDir }: { readonly stateDir?: string }) =>
    withBrain(folder, { isOneOff: true, mayBeEmpty: true }, async (brain) => {
      const { syncBrain } = await import("../authoring/git/sync.js");
      const outcome = await syncBrain(brain, { stateFolder: stateFolderOf(brain.root, stateDir), warn });
      if (outcome) print(outcome);
    }),
  );
