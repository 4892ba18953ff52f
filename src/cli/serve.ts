import { setFlagsFromString } from "node:v8";
import { Command } from "commander";
import type { Brain } from "../brain/brain.js";
import { collectGarbageSoon } from "../platform/collect-garbage.js";
import { SetupError } from "../platform/errors.js";
import { addEmbeddingFlags } from "./embeddings.js";
import { addHttpFlags, type ServeFlags } from "./http-flags.js";
import { untilStopped, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";
import { addGrantFlags, withCatalogue } from "./with-catalogue.js";

export const serveCommand = addHttpFlags(addEmbeddingFlags(addGrantFlags(new Command("serve"))))
  .description("serve a brain over MCP, on standard input and output unless --http is given")
  .argument("[brain]", "the brain's folder", ".")
  .option("--poll", "look for edits at each call, where file events don't arrive")
  .action(async (folder: string, flags: ServeFlags) => {
    if (flags.http && flags.trustProject)
      throw new SetupError(
        "--trust-project is refused with --http: whoever can push to the brain could run code on the server.",
      );
    if (flags.http) return (await import("./serve-http.js")).serveOverHttp(folder, flags);
    const { serveStdio } = await import("../mcp/stdio.js");
    return withBrain(folder, { poll: flags.poll, flags }, (brain) =>
      withCatalogue(brain, flags, (catalogue) => {
        saveMemory(brain);
        if (process.stdin.isTTY)
          warn(
            "Waiting for an MCP client on standard input. `pagetools connect --help` shows how to set one up.",
          );
        return Promise.race([serveStdio(catalogue), untilStopped()]);
      }),
    );
  });

/** A server on stdio serves one person and runs all day, so V8 should give memory back rather than keep it for speed. */
function saveMemory(brain: Brain): void {
  setFlagsFromString("--heap-growing-percent=20");
  brain.onWarm(() => {
    // This one would make building the indexes far slower.
    setFlagsFromString("--optimize-for-size");
    collectGarbageSoon();
  });
}
