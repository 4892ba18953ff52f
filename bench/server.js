import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

// A launch is `{ command, args, env }`.

const PATIENCE = { timeout: 600_000 };

/** Runs a program to its end and returns its output. Rejects unless it exits with 0. */
export async function run({ command, args, env }) {
  return (await promisify(execFile)(command, args, { env, maxBuffer: 2 ** 30 })).stdout;
}

/** An MCP server, on stdio unless a transport is given, driven by the official client. */
export class Server {
  client = new Client({ name: "bench", version: "1" });
  #transport;

  constructor(launch, transport = new StdioClientTransport(launch)) {
    this.#transport = transport;
  }

  connect() {
    return this.client.connect(this.#transport, PATIENCE);
  }

  /** A call that fails throws, so that no error is ever timed as an answer. */
  async call(name, args = {}) {
    const result = await this.client.callTool({ name, arguments: args }, undefined, PATIENCE);
    const text = result.content[0]?.text ?? "";
    if (result.isError) throw new Error(`${name} ${JSON.stringify(args)} failed: ${text}`);
    return { text, data: result.structuredContent };
  }

  async residentBytes() {
    return 1024 * Number(await run({ command: "ps", args: ["-o", "rss=", "-p", `${this.#transport.pid}`] }));
  }

  close() {
    return this.client.close();
  }
}
