import type { Brain } from "../brain/brain.js";
import { plural } from "../platform/text.js";
import { clearProgress, warn } from "./terminal.js";

const BAR_WIDTH = 20;

/** Shows how far indexing is on one line of a terminal, which the next output overwrites. Returns a way to stop. */
export function showProgress(brain: Brain): () => void {
  if (!process.stderr.isTTY) return () => undefined;
  const whenQuiet = setTimeout(clearProgress, 1_000).unref();
  const stop = brain.onProgress(({ message, percent }) => {
    clearProgress();
    process.stderr.write(`${message}: ${percent}%\r`);
    whenQuiet.refresh();
  });
  return () => {
    stop();
    clearTimeout(whenQuiet);
    clearProgress();
  };
}

/** Shows how far a long task is and the time left: as a bar on a terminal, and elsewhere as a line now and then. */
export function progressBar(task: string): (fraction: number) => void {
  const { isTTY } = process.stderr;
  let first: { time: number; fraction: number } | undefined;
  let shownAt = Number.NEGATIVE_INFINITY;
  return (fraction) => {
    const time = performance.now();
    first ??= { time, fraction };
    if (fraction < 1 && time - shownAt < (isTTY ? 100 : 10_000)) return;
    shownAt = time;
    const seconds = Math.ceil(((time - first.time) * (1 - fraction)) / (fraction - first.fraction) / 1_000);
    const left = seconds > 90 ? plural(Math.round(seconds / 60), "minute") : plural(seconds, "second");
    const estimate = seconds > 0 && Number.isFinite(seconds) ? `, about ${left} left` : "";
    const state = `${Math.floor(fraction * 100)}%${estimate}`;
    if (!isTTY) return warn(`${task}: ${state}`);
    clearProgress();
    if (fraction < 1)
      process.stderr.write(`${task} [${"#".repeat(fraction * BAR_WIDTH).padEnd(BAR_WIDTH)}] ${state}\r`);
  };
}
