import { HeadWatch } from "../history/head.js";

const POLL_MILLISECONDS = 500;

/** Calls `listener` after a commit, which touches no file that the brain watches. Returns a way to stop. */
export async function watchHead(folder: string, listener: () => void): Promise<() => void> {
  const watch = new HeadWatch(folder);
  const reset = (): Promise<unknown> => watch.reset().catch(() => undefined);
  await reset();
  const timer = setInterval(() => {
    if (watch.hasChanged) void reset().then(listener);
  }, POLL_MILLISECONDS).unref();
  return () => clearInterval(timer);
}
