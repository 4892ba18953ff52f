import type { Brain } from "../brain/brain.js";
import { plural } from "../platform/text.js";

const BAR_WIDTH = 20;

// Results go to standard output; everything else goes to standard error.

export function print(text: string): void {
  clearProgress();
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function warn(message: string): void {
  clearProgress();
  process.stderr.write(`pagetools: ${message}\n`);
}

export function usesColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb");
}

function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.clearLine(1);
}

/** Shows a long indexing on one line of a terminal. The cursor stays at its start, so it is written over. */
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

/** Resolves when the user or the system asks the process to end. Asking twice ends it at once. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    // File watches do not keep a process alive.
    const keepAlive = setInterval(() => undefined, 2 ** 30);
    let isStopping = false;
    // The listener stays, or a library's exit hook would find none and end the process at once.
    const stop = (): void => {
      if (isStopping) process.exit(2);
      isStopping = true;
      resolve(clearInterval(keepAlive));
    };
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);
  });
}
