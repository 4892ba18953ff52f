// A thread costs more to start than most tests do to run. So one that is stopped between two calls goes on
// running, for the next that asks for the same. One that is stopped during a call, or fails, really ends.
import { EventEmitter } from "node:events";
import { syncBuiltinESMExports } from "node:module";
import threads from "node:worker_threads";

const { Worker } = threads;
const spares = new Map<string, threads.Worker[]>();

/** What `Thread` uses of a `Worker`. */
class BorrowedWorker extends EventEmitter {
  #spares: threads.Worker[];
  #worker: threads.Worker | undefined;
  #isIdle = false;

  constructor(file: string, options: threads.WorkerOptions) {
    super();
    const key = JSON.stringify([file, options]);
    this.#spares = spares.get(key) ?? [];
    spares.set(key, this.#spares);
    this.#worker = this.#spares.pop() ?? new Worker(file, options);
    for (const event of ["message", "error", "exit"])
      this.#worker.on(event, (value) => {
        this.#isIdle = event === "message";
        this.emit(event, value);
      });
  }

  postMessage(message: unknown) {
    this.#isIdle = false;
    this.#worker?.postMessage(message);
  }

  ref = () => this.#worker?.ref();
  unref = () => this.#worker?.unref();

  async terminate() {
    const worker = this.#worker;
    this.#worker = undefined;
    if (!worker || !this.#isIdle) return worker?.terminate();
    for (const event of ["message", "error", "exit"]) worker.removeAllListeners(event);
    worker.unref();
    this.#spares.push(worker);
    this.emit("exit");
  }
}

Object.assign(threads, { Worker: BorrowedWorker });
syncBuiltinESMExports();
