import type { IncomingMessage } from "node:http";
import {
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/sdk/types.js";
import { HttpError } from "../../platform/http/replies.js";
import { InvalidRequest } from "../http/messages.js";
import { peerOf, userOf } from "../http/peer.js";
import type { Admitted, Service } from "../http/service.js";
import { createServer } from "./adapter.js";
import { HttpSession, isRequest } from "./http-session.js";

const SESSION_HEADER = "mcp-session-id";

export async function answerHttp(service: Service, admitted: Admitted): Promise<void> {
  const { request, response, body } = admitted;
  if (request.method === "POST") {
    requireAccepted(request, ["application/json", "text/event-stream"]);
    const messages = [body].flat().map(checked);
    const isFirst = messages.some((message) => isRequest(message) && message.method === "initialize");
    if (isFirst && messages.length > 1) throw new InvalidRequest("Send `initialize` by itself.");
    if (!isFirst) requireKnownRevision(request);
    const session = isFirst || service.stateless ? await begin(service, admitted) : resume(service, admitted);
    return session.receive(messages, Array.isArray(body), response);
  }
  requireKnownRevision(request);
  if (request.method === "GET") {
    requireAccepted(request, ["text/event-stream"]);
    return resume(service, admitted).listen(response);
  }
  resume(service, admitted);
  service.sessions.end(String(request.headers[SESSION_HEADER]));
  response.writeHead(200).end();
}

/** With `--stateless`, the session lasts for this one request. */
async function begin(
  { catalogue, sessions, stateless, log }: Service,
  { response, identity }: Admitted,
): Promise<HttpSession> {
  const session = new HttpSession(identity);
  await createServer(catalogue, peerOf(session, log), { isSessionless: stateless }).connect(session);
  if (stateless) response.once("close", () => session.close());
  else response.setHeader(SESSION_HEADER, sessions.add(session));
  return session;
}

function resume({ sessions }: Service, { request, identity }: Admitted): HttpSession {
  const id = request.headers[SESSION_HEADER];
  if (typeof id !== "string")
    throw new HttpError(400, "The Mcp-Session-Id header is missing. Send `initialize` first.");
  const session = sessions.find(id, userOf(identity));
  if (!(session instanceof HttpSession))
    throw new HttpError(404, "The session has ended. Send `initialize` to start another.");
  session.identity = identity;
  return session;
}

function checked(message: unknown): JSONRPCMessage {
  const { data } = JSONRPCMessageSchema.safeParse(message);
  if (!data) throw new InvalidRequest("The body is not a JSON-RPC message.");
  return data;
}

function requireAccepted({ headers: { accept = "*/*" } }: IncomingMessage, types: string[]): void {
  if (!accept.includes("*/*") && !types.every((type) => accept.includes(type)))
    throw new HttpError(406, `The Accept header must list ${types.join(" and ")}.`);
}

function requireKnownRevision({ headers }: IncomingMessage): void {
  const revision = headers["mcp-protocol-version"];
  if (revision !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(String(revision)))
    throw new HttpError(
      400,
      `Unsupported protocol version. A session speaks ${SUPPORTED_PROTOCOL_VERSIONS.join(", ")}.`,
    );
}
