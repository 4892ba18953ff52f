import type { IncomingMessage, ServerResponse } from "node:http";
import { once } from "es-toolkit";
import type { Identity } from "../../auth/identity.js";
import { type Log, logError } from "../../auth/log.js";
import { RateLimit } from "../../auth/rate-limit.js";
import type { Catalogue } from "../../catalogue/catalogue.js";
import { HttpError } from "../../platform/http/replies.js";
import { formatNumber } from "../../platform/text.js";
import { eraOf, type UncheckedMessage } from "../era.js";
import { readMessages } from "./messages.js";
import { userOf } from "./peer.js";
import type { Service } from "./service.js";
import { Sessions } from "./sessions.js";

export interface EndpointOptions {
  readonly stateless: boolean;
  /** For each caller. 0 is no limit. */
  readonly requestsPerMinute: number;
  readonly log: Log;
}

const REVIEW_MILLISECONDS = 1_000;

const ADAPTERS = {
  legacy: once(() => import("../legacy/http.js")),
  modern: once(() => import("../modern/http.js")),
};

/** `/mcp`, for requests whose caller is known. */
export class Endpoint {
  readonly #service: Service;
  readonly #requestsPerMinute: number;
  readonly #rateLimit: RateLimit;
  readonly #reviews = setInterval(() => this.#review(), REVIEW_MILLISECONDS);

  constructor(catalogue: Catalogue, { stateless, requestsPerMinute, log }: EndpointOptions) {
    this.#service = { catalogue, sessions: new Sessions(), stateless, log };
    this.#requestsPerMinute = requestsPerMinute;
    this.#rateLimit = new RateLimit(requestsPerMinute, 60_000);
  }

  async answer(request: IncomingMessage, response: ServerResponse, identity: Identity): Promise<void> {
    const methods = this.#service.stateless ? ["POST"] : ["GET", "POST", "DELETE"];
    if (!methods.includes(request.method ?? ""))
      throw new HttpError(405, `This address takes ${methods.join(", ")}.`, { allow: methods.join(", ") });
    const user = userOf(identity);
    this.#charge(user, 1);
    const body = request.method === "POST" ? await readMessages(request) : undefined;
    if (Array.isArray(body)) this.#charge(user, body.length - 1);
    const era = eraOf(body as UncheckedMessage, request.headers["mcp-protocol-version"]?.toString());
    await (await ADAPTERS[era]()).answerHttp(this.#service, { request, response, identity, body });
  }

  /** Ends the streams that wait for notices. Calls in progress go on. */
  stopListening(): void {
    for (const session of this.#service.sessions.all()) session.stopListening();
  }

  async close(): Promise<void> {
    clearInterval(this.#reviews);
    await Promise.all(this.#service.sessions.all().map((session) => session.close()));
  }

  #review(): void {
    const { catalogue, sessions, log } = this.#service;
    try {
      if (sessions.review()) catalogue.notices.accessChanged();
    } catch (error) {
      logError(log, error);
    }
  }

  #charge(user: string | undefined, count: number): void {
    const seconds = this.#requestsPerMinute === 0 ? 0 : this.#rateLimit.take(user ?? "", count);
    if (seconds === 0) return;
    const limit = `Each person may make ${formatNumber(this.#requestsPerMinute)} requests a minute.`;
    throw new HttpError(429, `${limit} Try again in ${seconds} s.`, { "retry-after": String(seconds) });
  }
}
