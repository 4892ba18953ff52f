import { Mutex } from "es-toolkit";
import { Thread } from "../../platform/thread.js";
import { packPage } from "../packed-page.js";
import type { ReadMethods } from "./read-worker.js";

const IDLE_MILLISECONDS = 500;

const turn = new Mutex();
let thread: Thread<ReadMethods> | undefined;
let idleTimer: NodeJS.Timeout | undefined;

/** `packPage` on another thread, which ends when it is idle and so gives back the memory that parsing took. */
export async function packOnThread(...page: Parameters<typeof packPage>): Promise<Uint8Array<ArrayBuffer>> {
  await turn.acquire();
  clearTimeout(idleTimer);
  try {
    thread ??= new Thread("read-worker.js");
    return await thread.call("packPage", ...page);
  } catch {
    stop();
    // If the page was the cause, the error is thrown again here.
    return packPage(...page);
  } finally {
    idleTimer = setTimeout(stop, IDLE_MILLISECONDS).unref();
    turn.release();
  }
}

function stop(): void {
  void thread?.stop();
  thread = undefined;
}
