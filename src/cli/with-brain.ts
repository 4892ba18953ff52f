import { Brain, type BrainOptions } from "../brain/brain.js";
import { showProgress, warn } from "./terminal.js";

/** Opens a brain for the length of a command. */
export async function withBrain(
  folder: string,
  options: BrainOptions,
  use: (brain: Brain) => Promise<void>,
): Promise<void> {
  const brain = new Brain(folder, { warn, ...options });
  const stopShowing = showProgress(brain);
  try {
    await use(brain);
  } finally {
    stopShowing();
    await brain.close();
  }
}
