import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { ResultPromise } from "execa";
import { builtFile } from "../../platform/build-info.js";
import { RequestError } from "../../platform/errors.js";
import { formatNumber, messageOf } from "../../platform/text.js";
import { CODE_LIMITS, OUTPUT_FLOOD } from "../limits.js";
import { describeEnd } from "../processes.js";
import type { RunnerParts } from "../runner.js";
import type { LogLevel } from "../stored/log.js";
import type { Command, FromModule, Reply, Request, Service, ToModule } from "./protocol.js";

type Serve = (service: Service, argument: unknown) => Promise<unknown>;

interface PendingCommand {
  readonly serve: Serve | undefined;
  readonly resolve: (value: unknown) => void;
  readonly reject: (reason: unknown) => void;
}

/** The server's end of one process that runs a module. */
export class ModuleProcess {
  readonly #parts: RunnerParts;
  readonly #child: ResultPromise;
  #pending: PendingCommand | undefined;
  #endReason: unknown;
  #printedBytes = 0;
  #logLines = 0;

  constructor(file: string, parts: RunnerParts) {
    this.#parts = parts;
    const options = { ipc: true, serialization: "json", buffer: false, stdin: "ignore" } as const;
    this.#child = parts.processes.start(process.execPath, [builtFile("code-worker.js"), file], options);
    this.#child.on("message", (message) => this.#receive(message as FromModule));
    this.#listenTo(this.#child.stdout, "info");
    this.#listenTo(this.#child.stderr, "warn");
    void this.#child.then((end) =>
      this.stop(new RequestError(`Its process ${describeEnd(end)} before it answered.`)),
    );
  }

  get isRunning(): boolean {
    return this.#endReason === undefined;
  }

  /** When `signal` aborts the process is ended, since nothing else stops a loop. */
  async execute(command: Command, signal: AbortSignal, serve?: Serve): Promise<unknown> {
    if (signal.aborted) this.stop(signal.reason);
    if (!this.isRunning) throw this.#endReason;
    const stop = (): void => this.stop(signal.reason);
    signal.addEventListener("abort", stop);
    this.#printedBytes = 0;
    this.#logLines = 0;
    try {
      return await new Promise((resolve, reject) => {
        this.#pending = { serve, resolve, reject };
        this.#send(command);
      });
    } finally {
      this.#pending = undefined;
      signal.removeEventListener("abort", stop);
    }
  }

  stop(reason: unknown = new RequestError("Its process was stopped.")): void {
    this.#endReason ??= reason;
    this.#parts.processes.stop(this.#child);
    this.#pending?.reject(this.#endReason);
  }

  #receive(message: FromModule): void {
    if (message.kind === "log") this.#log(message.level, message.text);
    else if (message.kind === "request") void this.#answer(message);
    else if (message.kind === "reply") this.#settle(message);
  }

  #settle({ value, error, imports }: Reply): void {
    for (const [file, digest] of imports) this.#parts.sources.add(file, digest);
    if (error === undefined) this.#pending?.resolve(value);
    else this.#pending?.reject(new RequestError(error));
  }

  async #answer({ id, service, argument }: Request): Promise<void> {
    const serve = this.isRunning ? this.#pending?.serve : undefined;
    try {
      if (!serve) throw new RequestError("The call has ended.");
      this.#send({ kind: "answer", id, value: await serve(service, argument) });
    } catch (error) {
      this.#send({ kind: "answer", id, error: messageOf(error) });
    }
  }

  /** A failure to send is ignored: it means that the process has died, which its exit reports. */
  #send(message: ToModule): void {
    if (this.#child.connected) this.#child.send(message, () => undefined);
  }

  #listenTo(stream: Readable | null, level: LogLevel): void {
    if (!stream) return;
    createInterface({ input: stream }).on("line", (line) => line.trim() && this.#log(level, line));
    stream.on("data", (chunk: Buffer) => {
      this.#printedBytes += chunk.length;
      if (this.#printedBytes > CODE_LIMITS.transferBytes) this.stop(new RequestError(OUTPUT_FLOOD));
    });
  }

  #log(level: LogLevel, text: string): void {
    const limit = CODE_LIMITS.logLinesInCall;
    if (this.#logLines < limit) this.#parts.log.add(level, text);
    if (this.#logLines++ === limit)
      this.#parts.log.add("warn", `Only the first ${formatNumber(limit)} lines of a call are kept.`);
  }
}
