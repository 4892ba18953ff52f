import { once } from "node:events";
import { parentPort, type ResourceLimits, Worker } from "node:worker_threads";
import { builtFile } from "./build-info.js";

type Methods = Record<string, (...args: never[]) => unknown>;

/** Another thread, which runs a built file that calls `serveCalls`. It takes one call at a time. */
export class Thread<Served extends Methods> {
  readonly #worker: Worker;
  readonly #ended = new AbortController();

  constructor(file: string, resourceLimits: ResourceLimits = {}) {
    this.#worker = new Worker(builtFile(file), {
      // The parent's flags, such as `--input-type`, may not suit a worker.
      execArgv: [],
      resourceLimits,
    });
    this.#worker.on("error", (error) => this.#ended.abort(error)).on("exit", () => this.#ended.abort());
  }

  async call<Name extends keyof Served>(
    name: Name,
    ...args: Parameters<Served[Name]>
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    this.#worker.postMessage([name, ...args]);
    const reply = once(this.#worker, "message", { signal: this.#ended.signal });
    // Only a call under way keeps the process alive.
    this.#worker.ref();
    try {
      return (await reply)[0];
    } finally {
      this.#worker.unref();
    }
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}

/** A method that throws ends the thread, and the call fails on the other side. */
export function serveCalls(methods: Methods): void {
  parentPort?.on("message", async ([name, ...args]: [string, ...never[]]) => {
    parentPort?.postMessage(await methods[name]?.(...args));
  });
}
