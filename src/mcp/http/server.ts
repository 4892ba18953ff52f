import { createServer, type Server, type ServerResponse } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import type { SignIn } from "../../auth/identity.js";
import type { Catalogue } from "../../catalogue/catalogue.js";
import { listen } from "../../platform/http/listen.js";
import { Endpoint, type EndpointOptions } from "./endpoint.js";
import { MCP_PATH, route, type Site } from "./router.js";

interface HttpOptions extends EndpointOptions {
  readonly host: string;
  readonly port: number;
  readonly publicUrl: URL | undefined;
  /** Given the address of `/mcp` as clients know it. Without sign-in, every caller is the brain's owner. */
  readonly startSignIn?: (resource: URL) => Promise<SignIn | undefined>;
}

interface HttpServer {
  /** The address of `/mcp` on this machine. */
  readonly url: string;
  /** The address of `/mcp` as clients know it. */
  readonly resource: URL;
  /** Takes no more connections, and gives the calls in progress time to end. */
  close(): Promise<void>;
}

const GRACE_MILLISECONDS = 10_000;
const SYNC_CHECK_MILLISECONDS = 60_000;
/** Longer than a proxy keeps an idle connection, so that it never reuses one as this end closes it. */
const IDLE_CONNECTION_MILLISECONDS = 125_000;

export async function serveHttp(catalogue: Catalogue, options: HttpOptions): Promise<HttpServer> {
  const server = createServer({ keepAliveTimeout: IDLE_CONNECTION_MILLISECONDS });
  const url = (await listen(server, options.host, options.port)) + MCP_PATH;
  const resource = new URL(MCP_PATH, options.publicUrl ?? url);
  const endpoint = new Endpoint(catalogue, options);
  const open = new Set<ServerResponse>();
  // `behindSince` logs a warning when the brain falls behind, which must not wait for the next call.
  const syncChecks = setInterval(catalogue.behindSince, SYNC_CHECK_MILLISECONDS).unref();
  void catalogue.behindSince();
  const close = (): Promise<void> => {
    clearInterval(syncChecks);
    return shutDown(server, endpoint, open);
  };

  let isIndexed = false;
  const starting = Promise.resolve(options.startSignIn?.(resource)).then(
    (signIn): Site => ({
      name: catalogue.brain.name,
      resource,
      endpoint,
      signIn,
      log: options.log,
      behindSince: catalogue.behindSince,
      async status() {
        if (signIn && !(await signIn.isReady())) return "no-signing-keys";
        return isIndexed ? "ready" : "indexing";
      },
    }),
  );
  server.on("request", (request, response) => {
    open.add(response.once("close", () => open.delete(response)));
    // The port is needed to set up sign-in, so a request can arrive before that is done.
    void starting.then(
      (site) => route(site, request, response),
      () => response.destroy(),
    );
  });
  await starting.catch(async (error: unknown) => {
    await close();
    throw error;
  });
  void catalogue.brain.warmUp().then(() => {
    isIndexed = true;
  });
  return { url, resource, close };
}

async function shutDown(
  server: Server,
  endpoint: Endpoint,
  open: ReadonlySet<ServerResponse>,
): Promise<void> {
  server.close();
  const deadline = performance.now() + GRACE_MILLISECONDS;
  while (open.size > 0 && performance.now() < deadline) {
    endpoint.stopListening();
    server.closeIdleConnections();
    await delay(20);
  }
  await endpoint.close();
  server.closeAllConnections();
}
