import { withDeadline } from "../deadline.js";
import { CODE_LIMITS } from "../limits.js";
import type { ModuleProcess } from "./module-process.js";

const MAX_KEPT = 2;

/** A module's idle processes, kept so that the next call need not start one. */
export class WarmProcesses {
  readonly #idle: { readonly worker: ModuleProcess; readonly timer: NodeJS.Timeout }[] = [];
  #isClosed = false;

  /** An idle process that answers a ping. Code left running by an earlier call may have crashed or hung it. */
  async take(): Promise<ModuleProcess | undefined> {
    const next = this.#idle.pop();
    if (!next) return undefined;
    const { worker, timer } = next;
    clearTimeout(timer);
    try {
      await withDeadline({ seconds: CODE_LIMITS.pingSeconds, what: "A ping" }, (signal) =>
        worker.execute({ kind: "ping" }, signal),
      );
      return worker;
    } catch {
      worker.stop();
      return this.take();
    }
  }

  keep(worker: ModuleProcess): void {
    if (this.#isClosed || !worker.isRunning || this.#idle.length >= MAX_KEPT) worker.stop();
    else
      this.#idle.push({
        worker,
        timer: setTimeout(() => worker.stop(), CODE_LIMITS.idleSeconds * 1_000).unref(),
      });
  }

  stopAll(): void {
    for (const { worker, timer } of this.#idle.splice(0)) {
      clearTimeout(timer);
      worker.stop();
    }
  }

  close(): void {
    this.#isClosed = true;
    this.stopAll();
  }
}
