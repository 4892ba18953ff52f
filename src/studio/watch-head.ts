import { HeadWatch } from "../history/head.js";

const POLL_MILLISECONDS = 500;

/** Calls `listener` after a commit, which touches no file that the brain watches. Returns a way to stop. */
export function watchHead(folder: string, listener: () => void): () => void {
  const watch = new HeadWatch(folder);
  watch.reset();
  const timer = setInterval(() => {
    if (!watch.hasChanged) return;
    watch.reset();
    listener();
  }, POLL_MILLISECONDS).unref();
  return () => clearInterval(timer);
}
