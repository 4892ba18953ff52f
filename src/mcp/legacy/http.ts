import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { HttpError } from "../../platform/http/replies.js";
import { logRefusal, peerOf, userOf } from "../http/peer.js";
import type { Admitted, Service } from "../http/service.js";
import { createServer } from "./adapter.js";
import { LegacySession, messagesOf } from "./session.js";

export async function answerHttp(service: Service, admitted: Admitted): Promise<void> {
  const isFirst = service.stateless || messagesOf(admitted).some(({ method }) => method === "initialize");
  const session = isFirst ? await begin(service, admitted) : resume(service, admitted);
  let failure: Error | undefined;
  session.onerror = (error): void => {
    failure = error;
  };
  await session.answer(admitted);
  if (admitted.response.statusCode >= 400) logRefusal(service.log, admitted, failure);
}

async function begin(
  { catalogue, sessions, stateless, log }: Service,
  admitted: Admitted,
): Promise<LegacySession> {
  const wantsProgress = messagesOf(admitted).some(({ params }) => params?._meta?.progressToken !== undefined);
  const session: LegacySession = new LegacySession(
    admitted.identity,
    stateless
      ? // Until an answer begins, a balancer can still send its request to another replica.
        { enableJsonResponse: !wantsProgress }
      : { sessionIdGenerator: () => sessions.add(session), onsessionclosed: (id) => sessions.end(id) },
  );
  if (stateless) admitted.response.once("close", () => session.close());
  const server = createServer(catalogue, peerOf(session, log), { isSessionless: stateless });
  await server.connect(session as Transport);
  return session;
}

function resume({ sessions }: Service, { request, identity }: Admitted): LegacySession {
  const id = request.headers["mcp-session-id"];
  if (typeof id !== "string")
    throw new HttpError(400, "The Mcp-Session-Id header is missing. Send `initialize` first.");
  const session = sessions.find(id, userOf(identity));
  if (session instanceof LegacySession) return session;
  throw new HttpError(404, "The session has ended. Send `initialize` to start another.");
}
