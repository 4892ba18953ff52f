import {
  StreamableHTTPServerTransport,
  type StreamableHTTPServerTransportOptions,
} from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { TransportSendOptions } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ErrorCode, type JSONRPCMessage, type RequestId } from "@modelcontextprotocol/sdk/types.js";
import type { Identity } from "../../auth/identity.js";
import type { UncheckedMessage } from "../era.js";
import { userOf } from "../http/peer.js";
import type { Admitted } from "../http/service.js";
import type { Session } from "../http/sessions.js";

/** The SDK's transport for one client, with whose it is and what is open on it. */
export class LegacySession extends StreamableHTTPServerTransport implements Session {
  readonly user: string | undefined;
  /** From the latest request, so that a refreshed token carries the session on. */
  identity: Identity;
  readonly #open = new Set<Admitted>();
  /** By method, the notices that came up while the client was not listening. The SDK would drop them. */
  readonly #missed = new Map<string, JSONRPCMessage>();

  constructor(identity: Identity, options: StreamableHTTPServerTransportOptions = {}) {
    super(options);
    this.identity = identity;
    this.user = userOf(identity);
  }

  get isInUse(): boolean {
    return this.#open.size > 0;
  }

  /** Resolves when the response has ended. */
  async answer(admitted: Admitted): Promise<void> {
    const { request, response, identity, body } = admitted;
    this.identity = identity;
    // The newest stream wins, since an older one may have been cut without our knowing.
    if (request.method === "GET") this.stopListening();
    this.#open.add(admitted);
    const answered = this.handleRequest(request, response, body).finally(() => this.#open.delete(admitted));
    if (request.method === "GET") setImmediate(() => this.#sendMissed());
    // A cancelled request gets no answer, so nothing else would end its stream.
    for (const { method, params } of messagesOf(admitted))
      if (method === "notifications/cancelled") this.closeSSEStream(params?.requestId as RequestId);
    await answered;
  }

  stopListening(): void {
    this.closeStandaloneSSEStream();
  }

  override async send(message: JSONRPCMessage, options: TransportSendOptions = {}): Promise<void> {
    const isListening = [...this.#open].some(({ request }) => request.method === "GET");
    if (isListening || !("method" in message) || options.relatedRequestId !== undefined)
      return super.send(message, options as { relatedRequestId: RequestId });
    this.#missed.set(message.method, message);
  }

  /** A client would wait out its timeout for a call whose stream merely ended. */
  override async close(): Promise<void> {
    const error = { code: ErrorCode.ConnectionClosed, message: "The session has ended." };
    const calls = [...this.#open].flatMap(messagesOf).filter(({ id, method }) => method && id !== undefined);
    await Promise.allSettled(
      calls.map(({ id }) => this.send({ jsonrpc: "2.0", id: id as RequestId, error })),
    );
    await super.close();
  }

  #sendMissed(): void {
    const missed = [...this.#missed.values()];
    this.#missed.clear();
    for (const message of missed) void this.send(message);
  }
}

export function messagesOf({ body }: Admitted): UncheckedMessage[] {
  return [body].flat().filter(Boolean) as UncheckedMessage[];
}
