import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { isPlainObject } from "es-toolkit";
import type { Brain } from "../brain/brain.js";
import type { CodeToolHost } from "../code-tools/host.js";
import { builtFile } from "../platform/build-info.js";
import { RequestError, SetupError, type Warn } from "../platform/errors.js";
import { listen } from "../platform/http/listen.js";
import { whyForeign } from "../platform/http/origin-check.js";
import { readJson } from "../platform/http/read-json.js";
import { HttpError, sendJson } from "../platform/http/replies.js";
import { handlersFor } from "./requests.js";
import type { Handlers } from "./shapes.js";
import { watchHead } from "./watch-head.js";

interface StudioOptions {
  readonly port: number;
  readonly codeTools: CodeToolHost | undefined;
  readonly warn: Warn;
}

interface Studio {
  /** Holds this run's token. */
  readonly url: string;
  close(): void;
}

interface Site {
  readonly token: string;
  readonly html: string;
  readonly handlers: Handlers;
  readonly watched: readonly Pick<Brain, "onChange">[];
}

export async function serveStudio(brain: Brain, { port, codeTools, warn }: StudioOptions): Promise<Studio> {
  const site: Site = {
    token: randomBytes(16).toString("hex"),
    html: await readFile(builtFile("studio.html"), "utf8"),
    handlers: handlersFor(brain, codeTools),
    watched: codeTools ? [brain, codeTools] : [brain],
  };
  const server = createServer((request, response) => {
    answer(site, request, response).catch((error: unknown) => refuse(response, error, warn));
  });
  const address = await listen(server, "127.0.0.1", port);
  const stopWatching = await watchHead(brain.root, () => brain.announceChange());
  void brain.warmUp();
  return {
    url: new URL(`/?token=${site.token}`, address).href,
    close() {
      stopWatching();
      server.close().closeAllConnections();
    },
  };
}

async function answer(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const reason = whyForeign(request);
  if (reason) throw new HttpError(403, reason);
  // No cookie holds the token: a browser would send it to every other port of this machine too.
  const url = URL.parse(request.url ?? "", "http://localhost");
  if (!url || !timingSafeEqual(digestOf(url.searchParams.get("token") ?? ""), digestOf(site.token)))
    throw new HttpError(403, "Open the address that the studio printed. Its token is new at each start.");

  const name = url.pathname.slice(1);
  if (request.method === "GET" && name === "") return sendPage(response, site.html);
  if (request.method === "GET" && name === "changes") return streamChanges(site, response);
  if (request.method !== "POST" || !Object.hasOwn(site.handlers, name))
    throw new HttpError(404, "There is nothing here.");
  const given = await readJson(request);
  if (!isPlainObject(given)) throw new HttpError(400, "The body must be a JSON object.");
  sendJson(response, 200, await site.handlers[name as keyof Handlers](given));
}

/** A server-sent event for each change, until the browser leaves. */
function streamChanges({ watched }: Site, response: ServerResponse): void {
  response.writeHead(200, {
    "content-type": "text/event-stream",
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  });
  response.flushHeaders();
  const announce = (): void => void response.write('event: message\ndata: "change"\n\n');
  for (const source of watched) response.once("close", source.onChange(announce));
}

function digestOf(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

function sendPage(response: ServerResponse, html: string): void {
  const hashOf = (pattern: RegExp): string =>
    `'sha256-${digestOf(pattern.exec(html)?.[1] ?? "").toString("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(/<script type="module">(.*)<\/script>/s)}`,
    `style-src ${hashOf(/<style>(.*?)<\/style>/s)}`,
    "connect-src 'self'",
    "img-src data:",
    "font-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  response.writeHead(200, {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": policy.join("; "),
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
  });
  response.end(html);
}

function refuse(response: ServerResponse, error: unknown, warn: Warn): void {
  const isExpected =
    error instanceof HttpError || error instanceof RequestError || error instanceof SetupError;
  if (!isExpected) warn(error instanceof Error ? String(error.stack) : String(error));
  const status = error instanceof HttpError ? error.status : isExpected ? 400 : 500;
  response.writeHead(status, {
    "content-type": "text/plain; charset=utf-8",
    "x-content-type-options": "nosniff",
  });
  if (error instanceof RequestError) response.end(error.forPeople);
  else
    response.end(
      isExpected ? error.message : "The studio met an error, and printed it where it was started.",
    );
}
