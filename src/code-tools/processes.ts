import { omitBy } from "es-toolkit";
import { execa, type Options, type Result, type ResultPromise } from "execa";
import { RequestError, unlessSystemError } from "../platform/errors.js";
import { decodeText } from "../platform/text.js";
import { CODE_LIMITS, OUTPUT_FLOOD } from "./limits.js";

export interface Finished {
  readonly stdout: string;
  readonly stderr: string;
  /** Such as "exited with code 3". Undefined if it succeeded. */
  readonly failure: string | undefined;
}

interface RunOptions {
  readonly signal: AbortSignal;
  readonly input?: string;
  readonly cwd?: string;
}

/** Windows has no process groups, but it ends a process's children with it. */
const HAS_GROUPS = process.platform !== "win32";
/** A daemon can hold its parent's pipes open, so they are closed this long after the parent exits. */
const PIPE_GRACE_MILLISECONDS = 1_000;
const SILENT: Options = { stdout: "ignore", stderr: "ignore" };
/**
 * A shell script that kills the process groups if the server dies. It reads their ids, a full list on each
 * line, until its input closes.
 */
const REAPER = "groups=; while read -r line; do groups=$line; done; kill -s KILL -- $groups";

/** Starts each process in a group of its own, so that all it starts in turn can be ended with it. */
export class Processes {
  readonly #cwd: string;
  readonly #running = new Set<ResultPromise>();
  #reaper: ResultPromise | undefined;
  #isClosed = false;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  start(file: string, args: readonly string[], options: Options): ResultPromise {
    if (this.#isClosed) throw new RequestError("pagetools is shutting down.");
    if (HAS_GROUPS) this.#reaper ??= this.#spawn("/bin/sh", ["-c", REAPER], SILENT);
    const child = this.#spawn(file, args, options);
    if (child.pid === undefined) return child;
    this.#running.add(child);
    this.#tellReaper();
    child.once("exit", () => {
      this.stop(child);
      this.#running.delete(child);
      this.#tellReaper();
      const timer = setTimeout(() => closePipes(child), PIPE_GRACE_MILLISECONDS);
      child.once("close", () => clearTimeout(timer));
    });
    return child;
  }

  /** Runs a program to its end, with no shell. */
  async run(
    file: string,
    args: readonly string[],
    { signal, input = "", cwd }: RunOptions,
  ): Promise<Finished> {
    signal.throwIfAborted();
    const child = this.start(file, args, { input, buffer: false, ...(cwd && { cwd }) });
    const stop = (): void => this.stop(child);
    let bytes = 0;
    const [stdout = [], stderr = []] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      stream?.on("data", (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > CODE_LIMITS.transferBytes) stop();
        else chunks.push(chunk);
      });
      return chunks;
    });
    signal.addEventListener("abort", stop);
    const result = await child;
    signal.removeEventListener("abort", stop);
    signal.throwIfAborted();
    if (bytes > CODE_LIMITS.transferBytes) throw new RequestError(OUTPUT_FLOOD);
    return {
      stdout: decodeText(Buffer.concat(stdout)),
      stderr: decodeText(Buffer.concat(stderr)),
      failure: result.exitCode === 0 ? undefined : describeEnd(result),
    };
  }

  stop(child: ResultPromise): void {
    const { pid } = child;
    if (pid === undefined || !this.#running.has(child)) return;
    if (HAS_GROUPS) unlessSystemError(() => process.kill(-pid, "SIGKILL"));
    else if (child.exitCode === null)
      void execa("taskkill", ["/pid", `${pid}`, "/t", "/f"], { reject: false });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const child of this.#running) this.stop(child);
    await Promise.all(this.#running);
    this.#reaper?.stdin?.end();
    await this.#reaper;
  }

  #tellReaper(): void {
    this.#reaper?.stdin?.write(`${[...this.#running].map(({ pid }) => `-${pid}`).join(" ")}\n`);
  }

  #spawn(file: string, args: readonly string[], options: Options): ResultPromise {
    // The PAGETOOLS_ variables may hold any tool's secrets. A module gets its own through `ctx.config`.
    const env = omitBy(process.env, (_, name) => /^PAGETOOLS_/i.test(String(name)));
    const ours: Options = { cwd: this.#cwd, env, extendEnv: false, detached: HAS_GROUPS, reject: false };
    return execa<Options>(file, args, { ...ours, ...options });
  }
}

function closePipes({ stdout, stderr }: ResultPromise): void {
  stdout?.destroy();
  stderr?.destroy();
}

export function describeEnd({ exitCode, signal, code }: Result): string {
  if (signal) return `was ended by ${signal}`;
  if (exitCode !== undefined) return `exited with code ${exitCode}`;
  return `could not be started (${code === "ENOENT" ? "the program or its interpreter is not installed" : code})`;
}
