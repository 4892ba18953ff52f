import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { PROJECT } from "../support/folders.js";
import { connectHttp } from "../support/http.js";
import { npmStart } from "../support/npm-start.js";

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
