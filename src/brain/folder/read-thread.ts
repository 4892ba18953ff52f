import { Thread } from "../../platform/thread.js";
import { loadPageFile, type Reading, type ReadRequest } from "./page-file.js";
import type { ReadMethods } from "./read-worker.js";

interface Job {
  readonly request: ReadRequest;
  readonly finish: (reading: Reading | Promise<Reading>) => void;
}

const IDLE_MILLISECONDS = 500;

const waiting: Job[] = [];
let thread: Thread<ReadMethods> | undefined;
let idleTimer: NodeJS.Timeout | undefined;
let isWorking = false;

/** Reads and parses on another thread, which ends when it is idle and so gives back all that parsing took. */
export function readAside(request: ReadRequest): Promise<Reading> {
  return new Promise((finish) => {
    waiting.push({ request, finish });
    if (!isWorking) void work();
  });
}

async function work(): Promise<void> {
  isWorking = true;
  clearTimeout(idleTimer);
  while (waiting.length > 0) {
    try {
      thread ??= new Thread("read-worker.js");
      const requests = waiting.map(({ request }) => request);
      for (const reading of await thread.call("read", requests)) waiting.shift()?.finish(reading);
    } catch {
      stop();
      // What a page made go wrong there shows again here, for that page alone.
      for (const { request, finish } of waiting.splice(0)) finish(loadPageFile(request));
    }
  }
  idleTimer = setTimeout(stop, IDLE_MILLISECONDS).unref();
  isWorking = false;
}

function stop(): void {
  void thread?.stop();
  thread = undefined;
}
