import type { IncomingMessage, ServerResponse } from "node:http";
import { OWNER_IDENTITY, type SignIn } from "../../auth/identity.js";
import { type Log, logFault } from "../../auth/log.js";
import { FAULT_MESSAGE } from "../adapter.js";
import { identify, METADATA_PATH, resourceMetadata } from "./bearer.js";
import type { Endpoint } from "./endpoint.js";
import { foreignRequestFault } from "./origin-check.js";
import { HttpRefusal, sendJson, sendRefusal } from "./replies.js";
import { userOf } from "./session.js";

export const MCP_PATH = "/mcp";

export interface Site {
  readonly name: string;
  /** The address of `/mcp` as clients know it. */
  readonly resource: URL;
  readonly endpoint: Endpoint;
  /** Without one, every caller is the brain's owner. */
  readonly signIn: SignIn | undefined;
  readonly log: Log;
  status(): Promise<"ready" | "indexing" | "no-signing-keys">;
}

/** Answers any request, and never rejects. */
export async function route(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { signIn, resource, log } = site;
  const [path = ""] = (request.url ?? "").split("?", 1);
  let identity = OWNER_IDENTITY;
  try {
    const fault = foreignRequestFault(request, resource);
    if (fault) throw new HttpRefusal(403, fault);
    if (path === MCP_PATH) {
      if (signIn) identity = await identify(request, signIn, resource);
      await site.endpoint.answer(request, response, identity);
    } else if (signIn?.routes?.has(path)) signIn.routes.answer(request, response);
    else await answerPlainRoute(site, path, response);
  } catch (error) {
    const refusal = error instanceof HttpRefusal ? error : new HttpRefusal(500, FAULT_MESSAGE);
    sendRefusal(response, refusal);
    if (refusal !== error) logFault(log, error);
    // Clients try addresses and methods to see what there is, and that is no news.
    else if (refusal.status !== 404 && refusal.status !== 405)
      log("refused", { user: userOf(identity), status: refusal.status, reason: refusal.message });
  }
}

async function answerPlainRoute(site: Site, path: string, response: ServerResponse): Promise<void> {
  if (path === "/healthz") return sendJson(response, 200, { status: "alive" });
  if (path === "/readyz") {
    const status = await site.status();
    return sendJson(response, status === "ready" ? 200 : 503, { status });
  }
  if (site.signIn && (path === METADATA_PATH || path === METADATA_PATH + MCP_PATH))
    return sendJson(response, 200, resourceMetadata(site.signIn, site.resource, site.name));
  throw new HttpRefusal(404, `There is nothing here. MCP clients connect to ${site.resource.href}.`);
}
