import { format } from "node:util";
import { Semaphore } from "es-toolkit";
import type { Summary } from "../context/summarize.js";
import { CODE_LIMITS, megabytes } from "../limits.js";
import type { LogLevel } from "../stored/log.js";
import type { Answer, CallCommand, FromModule, Service } from "./protocol.js";

/** Further requests queue in the tool's process, so a loop without `await` cannot fill the server's memory. */
const REQUESTS_AT_ONCE = 4;
/** Far more than the server keeps, so that no secret is cut in two before it is masked. */
const SENT_LOG_CHARACTERS = 32 * CODE_LIMITS.logLineCharacters;

/** One call's `ctx`, in the module's process. It stops working when the call ends. */
export class CallScope {
  readonly ctx: object;
  readonly #send: (message: FromModule) => void;
  readonly #slots = new Semaphore(REQUESTS_AT_ONCE);
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  readonly #unfinished = new Set<Promise<unknown>>();
  #requests = 0;
  #logLines = 0;
  #hasEnded = false;

  constructor({ config, boardId, scrapesPrivate }: CallCommand, send: (message: FromModule) => void) {
    this.#send = send;
    this.ctx = {
      config,
      boardId,
      searchBoard: (options: unknown) => this.#ask("searchBoard", options),
      getNodes: (options: unknown = {}) => this.#ask("getNodes", options),
      getNode: (id: unknown) => this.#ask("getNode", id),
      getNarratives: () => this.#ask("getNarratives", undefined),
      createNode: (node?: { content?: unknown }) =>
        this.#ask(
          "createNode",
          node?.content instanceof String ? { ...node, content: `${node.content}` } : node,
        ),
      createConnection: (connection: unknown) => this.#ask("createConnection", connection),
      summarize: async (request: unknown) => alsoAsString((await this.#ask("summarize", request)) as Summary),
      // The web page is parsed in this process, so a huge one cannot stall the server.
      scrapeUrl: async (url: unknown) =>
        (await import("../context/scrape.js")).scrape(String(url), scrapesPrivate),
      log: (...parts: unknown[]) => this.#log("info", parts),
      warn: (...parts: unknown[]) => this.#log("warn", parts),
      error: (...parts: unknown[]) => this.#log("error", parts),
    };
  }

  receive(answer: Answer): void {
    this.#waiting.get(answer.id)?.(answer);
    this.#waiting.delete(answer.id);
  }

  /** Waits for the requests that the tool started and did not await. */
  async end(): Promise<void> {
    while (this.#unfinished.size > 0) await Promise.allSettled(this.#unfinished);
    this.#hasEnded = true;
  }

  async #ask(service: Service, argument: unknown): Promise<unknown> {
    if (this.#hasEnded)
      throw new Error(`\`ctx.${service}\` was used after the call that it belongs to had ended.`);
    // Copied now, since the tool may change the object while the request waits for its turn.
    const json = JSON.stringify(argument) ?? "null";
    if (Buffer.byteLength(json) > CODE_LIMITS.transferBytes)
      throw new Error(`\`ctx.${service}\` takes at most ${megabytes(CODE_LIMITS.transferBytes)}.`);
    const asked = this.#exchange(service, JSON.parse(json));
    this.#unfinished.add(asked);
    const { value, error } = await asked.finally(() => this.#unfinished.delete(asked));
    if (error !== undefined) throw new Error(error);
    return value;
  }

  async #exchange(service: Service, argument: unknown): Promise<Answer> {
    await this.#slots.acquire();
    const id = ++this.#requests;
    return new Promise<Answer>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#send({ kind: "request", id, service, argument });
    }).finally(() => this.#slots.release());
  }

  #log(level: LogLevel, parts: unknown[]): void {
    // One line past the limit is sent, so that the server can say that the log was cut.
    if (this.#logLines++ > CODE_LIMITS.logLinesInCall) return;
    this.#send({ kind: "log", level, text: format(...parts).slice(0, SENT_LOG_CHARACTERS) });
  }
}

/** Some tools take the result for text and others for an object, so it is both. */
function alsoAsString(summary: Summary): Summary {
  const text = { value: (): string => summary.summary };
  const likeText = { toString: text, valueOf: text, length: { value: summary.summary.length } };
  return Object.assign(Object.create(String.prototype, likeText), summary);
}
