import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { PROJECT } from "./folders.js";

export const CLI = join(PROJECT, "dist/cli.js");

/** Runs the built command to its end. */
export function pagetools(args: string[], { env = {}, input = "", cwd = PROJECT } = {}) {
  const options = { env: { ...process.env, ...env }, input, cwd, encoding: "utf8", maxBuffer: 1e9 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
  return { status, stdout, stderr };
}

/** Connects the official client, and closes it when the test ends. */
export async function connectClient(transport, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const notices: string[] = [];
  client.fallbackNotificationHandler = async ({ method }) => void notices.push(method);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name: string, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { text: content[0].text as string, isError: isError === true };
  };
  const toolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, call, toolNames, notices };
}

/** The built command's `serve` on stdio. */
export function serve(folder: string, flags: string[] = [], { env = {}, client = {} } = {}) {
  const args = [CLI, "serve", folder, ...flags];
  return connectClient(
    new StdioClientTransport({ command: process.execPath, args, env: { ...process.env, ...env } }),
    client,
  );
}
