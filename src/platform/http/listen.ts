import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { errorCode, SetupError } from "../errors.js";
import { messageOf } from "../text.js";
import { urlHost } from "./origin-check.js";

/** Returns the origin that the server listens at. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new SetupError(
      errorCode(error) === "EADDRINUSE"
        ? `Port ${port} is in use. Choose another with --port, or let --port 0 pick one.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`,
    );
  }
  return `http://${urlHost(host)}:${(server.address() as AddressInfo).port}`;
}
