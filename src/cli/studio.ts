import { Command } from "commander";
import { addEmbeddingFlags, type EmbeddingFlags } from "./embeddings.js";
import { brainArgument, wholeNumberUpTo } from "./options.js";
import { print, untilStopped, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";
import { addCodeLoadingFlags, type CodeToolFlags, withCodeTools } from "./with-code-tools.js";

interface StudioFlags extends CodeToolFlags, EmbeddingFlags {
  readonly port: number;
  readonly poll?: boolean;
}

export const studioCommand = addEmbeddingFlags(addCodeLoadingFlags(new Command("studio")))
  .description("try a brain's tools in a local web page, without a model")
  .addArgument(brainArgument())
  .option("--port <port>", "the port on 127.0.0.1; 0 picks one", wholeNumberUpTo(65_535), 0)
  .option("--poll", "look for edits where file events don't arrive")
  .action((folder: string, flags: StudioFlags) =>
    withBrain(folder, { poll: flags.poll, flags }, (brain) =>
      withCodeTools(brain.root, { ...flags, warn }, async (codeTools) => {
        const stopped = untilStopped();
        const { serveStudio } = await import("../studio/server.js");
        const studio = await serveStudio(brain, { port: flags.port, codeTools, warn });
        print(studio.url);
        if (process.stderr.isTTY) warn("Open that address in a browser. Ctrl-C stops the studio.");
        await stopped;
        studio.close();
      }),
    ),
  );
