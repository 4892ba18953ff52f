import { logTo } from "../auth/log.js";
import { SetupError } from "../brain/errors.js";
import { isLoopback } from "../mcp/http/origin-check.js";
import { serveHttp } from "../mcp/http/server.js";
import { DEFAULT_HOST, DEFAULT_PORT } from "./http-flags.js";
import type { ServeFlags } from "./serve.js";
import { print, untilStopped, warn } from "./terminal.js";
import { withBrain } from "./with-brain.js";
import { withCatalogue } from "./with-catalogue.js";

export async function serveOverHttp(folder: string, flags: ServeFlags): Promise<void> {
  const { host = DEFAULT_HOST, port = DEFAULT_PORT } = flags;
  if (flags.auth !== false) throw new SetupError("--http needs --no-auth.");
  if (!isLoopback(host)) throw new SetupError("--no-auth is only for a loopback --host.");
  const log = logTo(process.stderr);
  await withBrain(folder, { poll: flags.poll }, (brain) =>
    withCatalogue(brain, flags, async (catalogue) => {
      const stopped = untilStopped();
      const server = await serveHttp(catalogue, {
        host,
        port,
        publicUrl: undefined,
        startSignIn: undefined,
        stateless: false,
        requestsPerMinute: 0,
        log,
      });
      warn(
        "With --no-auth, whoever reaches this port is the brain's owner. Never put a proxy in front of it.",
      );
      print(server.url);
      await stopped;
      await server.close();
    }),
  );
}
