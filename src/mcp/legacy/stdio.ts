import type { Readable, Writable } from "node:stream";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Catalogue } from "../../catalogue/catalogue.js";
import type { Peer } from "../requests.js";
import { createServer } from "./adapter.js";

export async function serveStreams(
  catalogue: Catalogue,
  peer: Peer,
  input: Readable,
  output: Writable,
): Promise<{ close(): Promise<void> }> {
  const server = createServer(catalogue, peer);
  await server.connect(new StdioServerTransport(input, output));
  return server;
}
