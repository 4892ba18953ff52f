import { Command } from "commander";
import { SetupError } from "../platform/errors.js";
import { plural } from "../platform/text.js";
import type { MeaningIndex } from "../search/meaning/meaning-index.js";
import { addEmbeddingFlags, type EmbeddingFlags } from "./embeddings.js";
import { brainArgument } from "./options.js";
import { progressBar } from "./progress.js";
import { print, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";

const PROGRESS_MILLISECONDS = 250;

export const indexCommand = addEmbeddingFlags(new Command("index"))
  .description("build a brain's caches ahead, so that a server starts warm")
  .addArgument(brainArgument())
  .action((folder: string, flags: EmbeddingFlags) =>
    withBrain(folder, { isOneOff: true, flags }, async (brain, meaning) => {
      await brain.buildIndexes();
      const { reader } = await brain.snapshot();
      const [pages, files] = [await reader.pages(), await reader.files.searched()];
      for (const note of [await reader.unreadableNote(), ...files.notes]) if (note) warn(note);
      if (meaning) await embedAll(meaning);
      const counts = [
        plural(pages.length, "page"),
        files.pages.length > 0 && plural(files.pages.length, "file"),
      ];
      print(`Indexed ${counts.filter(Boolean).join(" and ")}, by words${meaning ? " and by meaning" : ""}.`);
    }),
  );

async function embedAll(meaning: MeaningIndex): Promise<void> {
  const show = progressBar("Embedding");
  let total: number | undefined;
  const timer = setInterval(() => {
    const { bytesLeft } = meaning;
    total ??= bytesLeft;
    if (total && bytesLeft) show(1 - bytesLeft / total);
  }, PROGRESS_MILLISECONDS);
  const isComplete = await meaning.complete();
  clearInterval(timer);
  if (!isComplete)
    throw new SetupError("Not all is embedded. The same command goes on from where it stopped.");
}
