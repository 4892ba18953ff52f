// What a team's set-up is made of, all on loopback: an identity provider, HTTP servers, nginx and clients.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { Server } from "./server.js";
import { CannotRun } from "./workbench.js";

async function listen(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

export async function freeOrigin() {
  const { server, origin } = await listen();
  await once(server.close(), "close");
  return origin;
}

/** Publishes a key, as a provider does, and signs tokens with it. */
export async function startIssuer(bench) {
  const { publicKey, privateKey } = await generateKeyPair("RS256");
  const keys = [await exportJWK(publicKey)];
  const { server, origin: issuer } = await listen(({ url }, response) =>
    response.end(JSON.stringify(url === "/keys" ? { keys } : { issuer, jwks_uri: `${issuer}/keys` })),
  );
  bench.onClose(() => server.close().closeAllConnections());
  const sign = (claims) =>
    new SignJWT({ iss: issuer, ...claims })
      .setProtectedHeader({ alg: "RS256" })
      .setExpirationTime("1h")
      .sign(privateKey);
  return { issuer, sign };
}

function launch(bench, { command, args, env }) {
  const child = spawn(command, args, { env, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "close");
  const stop = (signal) => {
    child.kill(signal);
    return ended;
  };
  bench.onClose(() => stop("SIGTERM"));
  return { child, ended, stop };
}

async function untilReady(url) {
  const deadline = Date.now() + 300_000;
  while (!(await fetch(new URL("/readyz", url)).catch(() => undefined))?.ok) {
    if (Date.now() > deadline) throw new Error(`${url} did not get ready.`);
    await delay(100);
  }
}

/** `serve --http`, once its indexes are built. */
export async function startHttp(bench, folder, flags) {
  const serve = bench.product(folder).command("serve", folder, "--http", "--port", "0", ...flags);
  const { child, ended, stop } = launch(bench, serve);
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (typeof url !== "string") throw new Error(`serve ${flags.join(" ")} ended with ${url}.`);
  await untilReady(url);
  return { url, stop, pid: child.pid };
}

/** The load balancer of docs/guide/team-server.md, without TLS. */
export async function startNginx(bench, origin, replicas) {
  const env = { PATH: [process.env.PATH, "/usr/sbin"].join(delimiter) };
  if (spawnSync("nginx", ["-v"], { env }).error) throw new CannotRun("nginx is needed for the replicas.");
  const folder = bench.newFolder();
  const temporaryPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const servers = replicas.map(({ url }) => `server ${new URL(url).host};`);
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; pid nginx.pid; events {}
    http {
      access_log off; ${temporaryPaths.join(" ")}
      upstream pagetools { ${servers.join(" ")} keepalive 64; }
      server {
        listen ${new URL(origin).host};
        location / {
          proxy_pass http://pagetools;
          proxy_http_version 1.1;
          proxy_set_header Connection "";
          proxy_set_header Host $host;
          proxy_max_temp_file_size 0;
          proxy_next_upstream error non_idempotent;
        }
      }
    }`,
  );
  launch(bench, { command: "nginx", args: ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], env });
  await untilReady(origin);
}

/** The official client, signed in. */
export async function connect(bench, url, token) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const client = new Server(undefined, new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  bench.onClose(() => client.close());
  await client.connect();
  return client;
}
