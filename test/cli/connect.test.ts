import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { connectClient, pagetools } from "../support/command.js";
import { EXAMPLE_BRAIN, makeFolder } from "../support/folders.js";

const AWKWARD_NAME = `Ada's "café" $HOME; \`x\` \\ *!`;
const SERVER = "pagetools-ada-s-cafe-hom";

/** Lets a real shell split the line, with a `claude` that prints its arguments. */
function launchOfCommand(line: string) {
  const script = `claude() { printf '%s\\0' "$@"; }\n${line}`;
  const words = execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
  expect(words.slice(0, 6)).toEqual(["mcp", "add", "--scope", "user", SERVER, "--"]);
  return { command: words[6], args: words.slice(7) };
}

const LAUNCHES = {
  "claude-code": launchOfCommand,
  "claude-desktop": (text: string) => JSON.parse(text).mcpServers[SERVER],
  cursor: (text: string) => JSON.parse(text).mcpServers[SERVER],
  vscode: (text: string) => JSON.parse(text).servers[SERVER],
};

function start(launch) {
  const env = { ...process.env, PATH: "" };
  return connectClient(new StdioClientTransport({ ...launch, cwd: makeFolder(), env }));
}

test.each(Object.entries(LAUNCHES))("the set-up for %s serves from anywhere", async (client, launchOf) => {
  const cwd = makeFolder({ [`${AWKWARD_NAME}/tools/hello.md`]: "Say hello." });
  const { status, stdout } = pagetools(["connect", client, AWKWARD_NAME], { cwd });
  expect(status).toBe(0);
  const { call, toolNames } = await start(launchOf(stdout));
  expect((await call("tool_hello")).text).toContain("Say hello.");
  expect(await toolNames()).not.toContain("write_page");
});

test("--allow-write is passed on", async () => {
  const { stdout } = pagetools(["connect", "cursor", "--allow-write"], { cwd: EXAMPLE_BRAIN });
  const { toolNames } = await start(JSON.parse(stdout).mcpServers["pagetools-example"]);
  expect(await toolNames()).toContain("write_page");
});

test("no set-up is printed for an unknown client or a folder that cannot be served", () => {
  const failure = (reason: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(reason) });
  expect(pagetools(["connect", "emacs", EXAMPLE_BRAIN])).toEqual(failure("claude-code, claude-desktop"));
  expect(pagetools(["connect", "cursor", makeFolder()])).toEqual(failure("has no pages"));
  expect(pagetools(["connect", "cursor", join(makeFolder(), "gone")])).toEqual(failure("does not exist"));
});
