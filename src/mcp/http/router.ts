import type { IncomingMessage, ServerResponse } from "node:http";
import { OWNER_IDENTITY, type SignIn } from "../../auth/identity.js";
import { type Log, logError } from "../../auth/log.js";
import { noticePage, PAGE_HEADERS } from "../../auth/pages.js";
import { whyForeign } from "../../platform/http/origin-check.js";
import { HttpError, sendJson } from "../../platform/http/replies.js";
import { identify, METADATA_PATH, resourceAsCalled, resourceMetadata } from "./bearer.js";
import type { Endpoint } from "./endpoint.js";
import { sendError } from "./messages.js";
import { INTERNAL_ERROR_MESSAGE, userOf } from "./peer.js";

export const MCP_PATH = "/mcp";

const PROXY_HEADER = /^(x-forwarded-.+|forwarded|via|x-real-ip|cf-connecting-ip|true-client-ip)$/;

export interface Site {
  readonly name: string;
  /** The address of `/mcp` as clients know it. */
  readonly resource: URL;
  readonly endpoint: Endpoint;
  /** Without one, every caller is the brain's owner. */
  readonly signIn: SignIn | undefined;
  readonly log: Log;
  behindSince(): Promise<string | undefined>;
  status(): Promise<"ready" | "indexing" | "no-signing-keys">;
}

/** Answers any request, and never rejects. */
export async function route(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { signIn, log } = site;
  const resource = resourceAsCalled(request, signIn, site.resource);
  const [path = ""] = (request.url ?? "").split("?", 1);
  let identity = OWNER_IDENTITY;
  try {
    const reason = whyForeign(request, site.resource) ?? (signIn ? undefined : whyForwarded(request));
    if (reason) throw new HttpError(403, reason);
    if (path === MCP_PATH) {
      if (signIn) identity = await identify(request, signIn, resource);
      await site.endpoint.answer(request, response, identity);
    } else if (signIn?.routes?.has(path)) signIn.routes.answer(request, response);
    else await answerPlainRoute({ ...site, resource }, path, response);
  } catch (error) {
    const httpError = error instanceof HttpError ? error : new HttpError(500, INTERNAL_ERROR_MESSAGE);
    if (isFromPerson(request) && !response.headersSent) showError(response, httpError, resource);
    else sendError(response, httpError);
    if (httpError !== error) logError(log, error);
    // Clients routinely probe for addresses and methods, so those refusals are not logged.
    else if (httpError.status !== 404 && httpError.status !== 405)
      log("refused", { user: userOf(identity), status: httpError.status, reason: httpError.message });
  }
}

/** Without sign-in every caller is the owner, and a proxy would make that anyone who can reach it. */
function whyForwarded({ headers }: IncomingMessage): string | undefined {
  const header = Object.keys(headers).find((name) => PROXY_HEADER.test(name));
  return (
    header &&
    `This server has no sign-in, so it answers no request that came through a proxy, as its ${header} header shows. Start it with --auth or --issuer.`
  );
}

function isFromPerson({ method, headers }: IncomingMessage): boolean {
  return method === "GET" && /^text\/html\b/.test(headers.accept ?? "");
}

/** Someone who opens the address in a browser is told to add it to an MCP client instead. */
function showError(response: ServerResponse, { status, message, headers }: HttpError, resource: URL): void {
  const page =
    status === 403 || status >= 500
      ? noticePage("This request was turned away", message)
      : noticePage(
          "This is an MCP server",
          `It has no pages for a browser. In Claude or another app, add a connector with the address ${resource.href}`,
        );
  response.writeHead(status, { ...headers, ...PAGE_HEADERS }).end(page);
}

async function answerPlainRoute(site: Site, path: string, response: ServerResponse): Promise<void> {
  if (path === "/healthz") return sendJson(response, 200, { status: "alive" });
  if (path === "/readyz") {
    const status = await site.status();
    // A brain that lacks the latest commits still counts as healthy, so that a balancer keeps using it.
    return sendJson(response, status === "ready" ? 200 : 503, {
      status,
      behindSince: await site.behindSince(),
    });
  }
  if (site.signIn && (path === METADATA_PATH || path === METADATA_PATH + MCP_PATH))
    return sendJson(response, 200, resourceMetadata(site.signIn, site.resource, site.name));
  throw new HttpError(404, `There is nothing here. MCP clients connect to ${site.resource.href}.`);
}
