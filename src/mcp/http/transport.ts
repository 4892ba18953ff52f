import type { ServerResponse } from "node:http";
import type { Transport, TransportSendOptions } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { type Delivery, isRequest } from "./messages.js";
import { HttpRefusal, sendEvent, sendJson, startEvents } from "./replies.js";

/** A request that has ended. One that was cancelled has no answer. */
export interface Exchange {
  readonly request: JSONRPCRequest;
  readonly answer: JSONRPCResponse | undefined;
  readonly milliseconds: number;
}

/** A POST that waits for the answers to its requests. */
interface Post {
  readonly response: ServerResponse;
  readonly isBatch: boolean;
  readonly start: number;
  readonly answers: JSONRPCResponse[];
  unanswered: number;
}

const MAX_UNSENT = 16;

/**
 * Streamable HTTP for one client. A POST is answered with plain JSON, and becomes an event stream only
 * when something has to go ahead of the answer. The SDK's transport is one or the other for a whole
 * session: slow for every call, or with no way to report progress.
 */
export class HttpTransport implements Transport {
  onmessage?: NonNullable<Transport["onmessage"]>;
  onclose?: () => void;
  readonly #onExchange: (exchange: Exchange) => void;
  readonly #waiting = new Map<RequestId, { readonly request: JSONRPCRequest; readonly post: Post }>();
  #listener: ServerResponse | undefined;
  /** What came up while the client was not listening. */
  #unsent: JSONRPCMessage[] = [];

  constructor(onExchange: (exchange: Exchange) => void) {
    this.#onExchange = onExchange;
  }

  get isInUse(): boolean {
    return this.#listener !== undefined || this.#waiting.size > 0;
  }

  async start(): Promise<void> {}

  receive({ messages, isBatch }: Delivery, response: ServerResponse): void {
    const requests = messages.filter(isRequest);
    if (new Set(requests.map(({ id }) => id).filter((id) => !this.#waiting.has(id))).size < requests.length)
      throw new HttpRefusal(400, "Another request in progress has the same id.", {
        code: ErrorCode.InvalidRequest,
      });
    const post = { response, isBatch, start: performance.now(), answers: [], unanswered: requests.length };
    for (const request of requests) this.#waiting.set(request.id, { request, post });
    for (const message of messages) {
      this.onmessage?.(message);
      if ("method" in message && message.method === "notifications/cancelled")
        this.#finish(message.params?.requestId as RequestId, undefined);
    }
    if (requests.length === 0) response.writeHead(202).end();
  }

  /** Makes this response the stream for messages that belong to no request. The newest stream wins. */
  listen(response: ServerResponse): void {
    this.stopListening();
    this.#listener = response;
    response.once("close", () => this.#listener === response && this.stopListening());
    startEvents(response);
    for (const message of this.#unsent.splice(0)) sendEvent(response, message);
  }

  stopListening(): void {
    this.#listener?.end();
    this.#listener = undefined;
  }

  /** Proxies drop a connection that stays silent. */
  keepAlive(): void {
    this.#listener?.write(":\n\n");
    for (const { post } of this.#waiting.values()) {
      startEvents(post.response);
      post.response.write(":\n\n");
    }
  }

  async send(message: JSONRPCMessage, { relatedRequestId }: TransportSendOptions = {}): Promise<void> {
    if (!("method" in message)) return this.#finish(message.id, message);
    const response = relatedRequestId === undefined ? this.#listener : this.#responseTo(relatedRequestId);
    if (response) sendEvent(response, message);
    else if (relatedRequestId === undefined) this.#unsent = [...this.#unsent, message].slice(-MAX_UNSENT);
  }

  async close(): Promise<void> {
    const error = { code: ErrorCode.ConnectionClosed, message: "The session has ended." };
    for (const id of this.#waiting.keys()) this.#finish(id, { jsonrpc: "2.0", id, error });
    this.stopListening();
    this.onclose?.();
  }

  #responseTo(id: RequestId): ServerResponse | undefined {
    return this.#waiting.get(id)?.post.response;
  }

  #finish(id: RequestId | undefined, answer: JSONRPCResponse | undefined): void {
    const waiting = id === undefined ? undefined : this.#waiting.get(id);
    if (!waiting) return;
    const { request, post } = waiting;
    this.#waiting.delete(request.id);
    if (answer) post.answers.push(answer);
    if (--post.unanswered === 0) reply(post);
    this.#onExchange({ request, answer, milliseconds: performance.now() - post.start });
  }
}

function reply({ response, isBatch, answers }: Post): void {
  if (response.headersSent || answers.length === 0) {
    startEvents(response);
    for (const answer of answers) sendEvent(response, answer);
    response.end();
  } else sendJson(response, 200, isBatch ? answers : answers[0]);
}
