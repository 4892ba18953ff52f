import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULTS } from "../../src/cli/http-flags.js";
import { makeFolder, PROJECT } from "../support/folders.js";
import { connectHttp } from "../support/http.js";

/** `npm start` in a process group of its own, as a terminal would run it. */
async function npmStart(cwd: string) {
  const child = spawn("npm", ["start"], { cwd, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const chunks: Buffer[] = [];
  const output = () => Buffer.concat(chunks).toString();
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => chunks.push(chunk));
  // The pipes close only when every process that holds them has ended.
  const over = once(child, "close");
  const pressCtrlC = async () => {
    if (!child.stderr.closed) process.kill(-child.pid, "SIGINT");
    await over;
    return output();
  };
  onTestFinished(async () => void (await pressCtrlC()));
  await expect.poll(output, { timeout: 100_000 }).toContain("Ctrl-C stops.");
  const mcpUrl = /claude mcp add --transport http \S+ (\S+)/.exec(output())[1];
  return { output: output(), mcpUrl, studioUrl: /http:\S+token=\w+/.exec(output())[0], pressCtrlC };
}

test("serves the example, says what works, and stops on Ctrl-C", { timeout: 120_000 }, async () => {
  const { output, mcpUrl, studioUrl, pressCtrlC } = await npmStart(PROJECT);
  const { toolNames, call, client } = await connectHttp(mcpUrl);
  const pageTools = (await toolNames()).filter((name) => name.startsWith("tool_"));
  expect(output.match(/(?<=^ {2})tool_\w+/gm)).toEqual(pageTools);
  expect((await call("tool_pages_by_type")).text).toContain("customer: 3");
  await client.close();
  expect((await fetch(studioUrl)).status).toBe(200);
  const [connect] = /node \S+ connect .*/.exec(output);
  expect(JSON.parse(execSync(connect, { cwd: PROJECT, stdio: "pipe" }))).toHaveProperty("mcpServers");
  expect(await pressCtrlC()).not.toMatch(/error|"event"/i);
});

test("builds a fresh checkout, and finds a port when the usual one is taken", {
  timeout: 120_000,
}, async () => {
  const checkout = makeFolder();
  const needed = readdirSync(PROJECT).filter((name) => /^(src|scripts|brain-fixtures|.*\.json)$/.test(name));
  for (const name of needed) cpSync(join(PROJECT, name), join(checkout, name), { recursive: true });
  symlinkSync(join(PROJECT, "node_modules"), join(checkout, "node_modules"));
  const squatter = createServer().listen(DEFAULTS.port, "127.0.0.1");
  // If something else has the port, it is taken all the same.
  await once(squatter, "listening").catch(() => undefined);
  onTestFinished(() => void squatter.close());
  const { output, mcpUrl } = await npmStart(checkout);
  expect(output).not.toContain("is in use");
  expect(new URL(mcpUrl).port).not.toBe(String(DEFAULTS.port));
  expect(await (await connectHttp(mcpUrl)).toolNames()).toContain("tool_renewals");
});
