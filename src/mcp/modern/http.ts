import { type NodeIncomingMessageLike, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type McpHttpHandler } from "@modelcontextprotocol/server";
import type { UncheckedMessage } from "../era.js";
import { logRefusal, peerOf, userOf } from "../http/peer.js";
import type { Admitted, Service } from "../http/service.js";
import type { Peer } from "../requests.js";
import { connectionOf, createServer } from "./adapter.js";

/** Each request gets its own handler, since a handler tells all of its subscriptions of the same changes. */
export async function answerHttp(service: Service, admitted: Admitted): Promise<void> {
  const { catalogue, log } = service;
  const { request, response, body } = admitted;
  const peer = peerOf(admitted, log);
  let failure: Error | undefined;
  const onerror = (error: Error): void => {
    failure = error;
  };
  const handler = createMcpHandler(() => createServer(catalogue, peer), { legacy: "reject", onerror });
  const isListen = (body as UncheckedMessage | undefined)?.method === "subscriptions/listen";
  const unsubscribe = isListen ? await subscribe(service, admitted, peer, handler) : undefined;
  await toNodeHandler(handler, { onerror })(request as NodeIncomingMessageLike, response, body).finally(
    unsubscribe,
  );
  logRefusal(log, admitted, failure);
}

/** A subscription counts as a session, so it has the same limits and ends with its token. Returns a way to stop. */
async function subscribe(
  { catalogue, sessions }: Service,
  { identity }: Admitted,
  peer: Peer,
  { bus, close }: McpHttpHandler,
): Promise<() => void> {
  const stopWatching = await new Promise<() => void>((resolve) => {
    const stop = catalogue.notices.listen(
      connectionOf(peer),
      async (list) => bus.publish({ kind: `${list}_list_changed` }),
      () => resolve(stop),
    );
  });
  const id = sessions.add({ user: userOf(identity), identity, isInUse: true, stopListening: close, close });
  return () => {
    stopWatching();
    sessions.end(id);
  };
}
