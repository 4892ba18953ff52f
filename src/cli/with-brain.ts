import { Brain, type BrainOptions } from "../brain/brain.js";
import type { MeaningIndex } from "../search/meaning/meaning-index.js";
import { type EmbeddingFlags, followEdits, openMeaning } from "./embeddings.js";
import { showProgress } from "./progress.js";
import { warn } from "./terminal.js";

/** Opens a brain for the length of a command. */
export async function withBrain(
  folder: string,
  { flags = {}, ...options }: BrainOptions & { readonly flags?: EmbeddingFlags },
  use: (brain: Brain, meaning: MeaningIndex | undefined) => Promise<void>,
): Promise<void> {
  const meaning = await openMeaning(folder, flags, { warn, ...options });
  const brain = new Brain(folder, { warn, meaning, ...options });
  if (meaning && !options.isOneOff) followEdits(brain, meaning);
  const stopShowing = showProgress(brain);
  try {
    await use(brain, meaning);
  } finally {
    stopShowing();
    await Promise.all([brain.close(), meaning?.close()]);
  }
}
