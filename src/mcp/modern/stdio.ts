import type { Readable, Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Catalogue } from "../../catalogue/catalogue.js";
import type { Peer } from "../requests.js";
import { connectionOf, createServer } from "./adapter.js";

export function serveStreams(
  catalogue: Catalogue,
  peer: Peer,
  input: Readable,
  output: Writable,
): { close(): Promise<void> } {
  return serveStdio(
    () => {
      const server = createServer(catalogue, peer);
      // The SDK passes a notice on to each subscription that asked for its kind, and to nothing else.
      server.onclose = catalogue.notices.listen(connectionOf(peer), (list) =>
        server.notification({ method: `notifications/${list}/list_changed` }),
      );
      return server;
    },
    { legacy: "reject", transport: new StdioServerTransport(input, output) },
  );
}
