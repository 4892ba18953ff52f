import type { ServerResponse } from "node:http";
import type { Transport, TransportSendOptions } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import type { Identity } from "../../auth/identity.js";
import { sendEvent, sendJson, startEvents } from "../../platform/http/replies.js";
import { InvalidRequest } from "../http/messages.js";
import { userOf } from "../http/peer.js";
import type { Session } from "../http/sessions.js";

/** A POST that waits for the answers to its requests. */
interface Post {
  readonly response: ServerResponse;
  readonly isBatch: boolean;
  readonly answers: JSONRPCResponse[];
  unanswered: number;
}

const MAX_UNSENT = 16;
const KEEP_ALIVE_MILLISECONDS = 15_000;

export function isRequest(message: JSONRPCMessage): message is JSONRPCRequest {
  return "method" in message && "id" in message;
}

/**
 * Streamable HTTP for one client. A POST is answered with plain JSON, and becomes an event stream only
 * when something has to go ahead of the answer. The SDK's transport is one or the other for a whole
 * session: never plain JSON, or with no progress, sampling or keep-alive during a call.
 */
export class HttpSession implements Transport, Session {
  onmessage?: NonNullable<Transport["onmessage"]>;
  onclose?: () => void;
  readonly user: string | undefined;
  /** From the latest request, so that a refreshed token carries the session on. */
  identity: Identity;
  readonly #waiting = new Map<RequestId, Post>();
  #listener: ServerResponse | undefined;
  /** What came up while the client was not listening. */
  #unsent: JSONRPCMessage[] = [];

  constructor(identity: Identity) {
    this.identity = identity;
    this.user = userOf(identity);
  }

  get isInUse(): boolean {
    return this.#listener !== undefined || this.#waiting.size > 0;
  }

  async start(): Promise<void> {}

  receive(messages: readonly JSONRPCMessage[], isBatch: boolean, response: ServerResponse): void {
    const ids = messages.filter(isRequest).map(({ id }) => id);
    if (new Set(ids.filter((id) => !this.#waiting.has(id))).size < ids.length)
      throw new InvalidRequest("Another request in progress has the same id.");
    const post = { response, isBatch, answers: [], unanswered: ids.length };
    for (const id of ids) this.#waiting.set(id, post);
    for (const message of messages) {
      this.onmessage?.(message);
      if ("method" in message && message.method === "notifications/cancelled")
        this.#finish(message.params?.requestId as RequestId, undefined);
    }
    if (ids.length === 0) response.writeHead(202).end();
    else keepAlive(response);
  }

  /** Makes this response the stream for messages that belong to no request. The newest stream wins. */
  listen(response: ServerResponse): void {
    this.stopListening();
    this.#listener = response;
    response.once("close", () => this.#listener === response && this.stopListening());
    startEvents(response);
    keepAlive(response);
    for (const message of this.#unsent.splice(0)) sendEvent(response, message);
  }

  stopListening(): void {
    this.#listener?.end();
    this.#listener = undefined;
  }

  async send(message: JSONRPCMessage, { relatedRequestId: id }: TransportSendOptions = {}): Promise<void> {
    if (!("method" in message)) return this.#finish(message.id, message);
    const response = id === undefined ? this.#listener : this.#waiting.get(id)?.response;
    if (response) sendEvent(response, message);
    else if (id === undefined) this.#unsent = [...this.#unsent, message].slice(-MAX_UNSENT);
  }

  async close(): Promise<void> {
    const error = { code: ErrorCode.ConnectionClosed, message: "The session has ended." };
    for (const id of this.#waiting.keys()) this.#finish(id, { jsonrpc: "2.0", id, error });
    this.stopListening();
    this.onclose?.();
  }

  /** A request that was cancelled has no answer. */
  #finish(id: RequestId | undefined, answer: JSONRPCResponse | undefined): void {
    const post = id !== undefined && this.#waiting.get(id);
    if (!post) return;
    this.#waiting.delete(id);
    if (answer) post.answers.push(answer);
    if (--post.unanswered === 0) reply(post);
  }
}

function reply({ response, isBatch, answers }: Post): void {
  if (response.headersSent || answers.length === 0) {
    startEvents(response);
    for (const answer of answers) sendEvent(response, answer);
    response.end();
  } else sendJson(response, 200, isBatch ? answers : answers[0]);
}

/** Proxies drop a connection that stays silent. */
function keepAlive(response: ServerResponse): void {
  const timer = setInterval(() => {
    if (response.writableEnded || response.destroyed) return clearInterval(timer);
    startEvents(response);
    response.write(":\n\n");
  }, KEEP_ALIVE_MILLISECONDS).unref();
  response.once("close", () => clearInterval(timer));
}
