import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Mutex } from "es-toolkit";
import { unlessSystemError } from "../../platform/errors.js";
import { Thread } from "../../platform/thread.js";
import { userFolder } from "../../platform/user-folders.js";
import { type Embedder, EmbeddingError, rootCauseOf, type TextKind } from "./embedder.js";
import { weightsIn } from "./model-files.js";
import type { ModelMethods } from "./model-worker.js";

interface LocalModelOptions {
  /** A name on the hub, or the absolute path of a folder. */
  readonly model: string;
  readonly threads: number;
  /** Writes a command for the user's shell. */
  commandLine(words: readonly string[]): string;
  onDownload(fraction: number): void;
}

const RUNTIME = { name: "onnxruntime-node", version: "1.31.1" };
/** A passage cannot be interrupted, and queries come in bursts, so passages rest for this long after one. */
const REST_MILLISECONDS = 100;

/** An ONNX model, run on a thread of its own. */
export class LocalModel implements Embedder {
  readonly batchSize: number = 1;
  readonly #options: LocalModelOptions;
  readonly #mutex = new Mutex();
  readonly #closed = new AbortController();
  #thread: Thread<ModelMethods> | undefined;
  #id = "";
  #lastQueryAt = Number.NEGATIVE_INFINITY;

  constructor(options: LocalModelOptions) {
    this.#options = options;
  }

  open(): Promise<string> {
    return this.#withThread(async () => this.#id);
  }

  async embed(texts: readonly string[], kind: TextKind): Promise<Float32Array[]> {
    if (kind === "query") this.#lastQueryAt = performance.now();
    else if (performance.now() - this.#lastQueryAt < REST_MILLISECONDS) await sleep(REST_MILLISECONDS);
    return this.#withThread(async (thread) => {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(await thread.call("embed", text, kind));
      return vectors;
    });
  }

  async close(): Promise<void> {
    this.#closed.abort();
    // To stop a thread inside native code would crash the process.
    await this.#mutex.acquire();
    await this.#thread?.stop();
    this.#mutex.release();
  }

  async #withThread<T>(work: (thread: Thread<ModelMethods>) => Promise<T>): Promise<T> {
    await this.#mutex.acquire();
    try {
      this.#closed.signal.throwIfAborted();
      return await work(this.#thread ?? (await this.#start()));
    } catch (error) {
      if (error instanceof EmbeddingError) throw error;
      await this.#thread?.stop();
      this.#thread = undefined;
      const detail = `${this.#folder}: ${rootCauseOf(error)}`;
      throw new EmbeddingError("the model could not be run", { detail });
    } finally {
      this.#mutex.release();
    }
  }

  async #start(): Promise<Thread<ModelMethods>> {
    const { model, threads, commandLine, onDownload } = this.#options;
    const runtime = findRuntime();
    if (!runtime)
      throw new EmbeddingError("the model's runtime is not installed", {
        detail: runtimeAdvice(commandLine),
      });
    if (!isAbsolute(model) && !weightsIn(this.#folder))
      await (await import("./hub.js")).downloadModel(model, this.#folder, onDownload, this.#closed.signal);
    // Set here, since native code does not see a thread's copy of the environment.
    process.env.ORT_DISABLE_TELEMETRY = "1";
    this.#thread = new Thread<ModelMethods>("model-worker.js", { maxYoungGenerationSizeMb: 4 });
    this.#id = await this.#thread.call("load", runtime, this.#folder, threads);
    return this.#thread;
  }

  get #folder(): string {
    const { model } = this.#options;
    return isAbsolute(model) ? model : join(userFolder("cache"), "models", model);
  }
}

/** The runtime has a folder of its own, so one command serves however pagetools was installed. */
function runtimeFolder(): string {
  return join(userFolder("cache"), "runtime");
}

/** Its main file, there or beside pagetools. The working folder may be a brain, so no code is taken from it. */
export function findRuntime(): string | undefined {
  return [join(runtimeFolder(), "package.json"), import.meta.url]
    .map((from) => unlessSystemError(() => createRequire(from).resolve(RUNTIME.name)))
    .find(Boolean);
}

export function runtimeAdvice(commandLine: LocalModelOptions["commandLine"]): string {
  // Its install script only fetches libraries for graphics cards.
  const install = ["npm", "install", "--ignore-scripts", "--prefix", runtimeFolder()];
  const command = commandLine([...install, `${RUNTIME.name}@${RUNTIME.version}`]);
  return `A local model needs ONNX Runtime, which takes 300 MB. Install it with: ${command}`;
}
