import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { connectClient } from "../support/command.js";
import { EXAMPLE_BRAIN, makeFolder } from "../support/folders.js";
import { runCommand } from "../support/run-command.js";

const AWKWARD_NAME = `Ada's "café" $HOME; \`x\` \\ *!`;
const SERVER = "pagetools-ada-s-caf";
const withoutDigest = (text: string) => text.replace(/(pagetools-[a-z-]+)-[\da-f]{4}\b/, "$1");

/** Lets a real shell split the line, with a client that prints its arguments. */
function launchAfter(start: string) {
  const [client, ...expected] = start.split(" ");
  return (line: string) => {
    const script = `${client}() { printf '%s\\0' "$@"; }\n${line}`;
    const words = execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
    expect(words.splice(0, expected.length)).toEqual(expected);
    const [command, ...args] = words.filter((word) => word !== "--");
    return { command, args };
  };
}

const LAUNCHES = {
  "claude-code": launchAfter(`claude mcp add --scope user ${SERVER} --`),
  codex: launchAfter(`codex mcp add ${SERVER} --`),
  gemini: launchAfter(`gemini mcp add --scope user ${SERVER}`),
  "claude-desktop": (text: string) => JSON.parse(text).mcpServers[SERVER],
  cursor: (text: string) => JSON.parse(text).mcpServers[SERVER],
  vscode: (text: string) => JSON.parse(text).servers[SERVER],
};

test("connect says once that a tools folder holds ordinary notes", async () => {
  const { stdout, stderr } = await runCommand([
    "connect",
    "cursor",
    makeFolder({ "tools/a.md": "A", "tools/b.md": "B" }),
  ]);
  expect(stderr.match(/"notTools": .*?\]/g)).toEqual(['"notTools": ["tools/**"]']);
  expect(JSON.parse(stdout)).toHaveProperty("mcpServers");
});

function start(launch) {
  const env = { ...process.env, PATH: "" };
  return connectClient(new StdioClientTransport({ ...launch, cwd: makeFolder(), env }));
}

test.each(Object.entries(LAUNCHES))("the set-up for %s serves from anywhere", async (client, launchOf) => {
  const cwd = makeFolder({ [`${AWKWARD_NAME}/tools/hello.md`]: "Say hello." });
  const { status, stdout } = await runCommand(["connect", client, AWKWARD_NAME], { cwd });
  expect(status).toBe(0);
  const { call, toolNames } = await start(launchOf(withoutDigest(stdout)));
  expect((await call("tool_hello")).text).toContain("Say hello.");
  expect(await toolNames()).not.toContain("write_page");
});

test("each brain gets a name of its own, and the same one each time", async () => {
  const folders = ["a/docs", "b/docs", "знания", "заметки"];
  const cwd = makeFolder(Object.fromEntries(folders.map((folder) => [`${folder}/a.md`, "A"])));
  const names = [];
  for (const folder of [...folders, "./a/docs/"]) {
    const { stdout } = await runCommand(["connect", "cursor", folder], { cwd });
    names.push(...Object.keys(JSON.parse(stdout).mcpServers));
  }
  expect(new Set(names).size).toBe(4);
  expect(names[4]).toBe(names[0]);
});

test("--allow-write is passed on", async () => {
  const { stdout } = await runCommand(["connect", "cursor", "--allow-write"], { cwd: EXAMPLE_BRAIN });
  const { toolNames } = await start(JSON.parse(withoutDigest(stdout)).mcpServers["pagetools-example"]);
  expect(await toolNames()).toContain("write_page");
});

test("no set-up is printed for an unknown client or a folder that cannot be served", async () => {
  const failure = (reason: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(reason) });
  expect(await runCommand(["connect", "emacs", EXAMPLE_BRAIN])).toEqual(
    failure("claude-code, claude-desktop"),
  );
  expect(await runCommand(["connect", "cursor", makeFolder()])).toEqual(failure("has no pages"));
  expect(await runCommand(["connect", "cursor", join(makeFolder(), "gone")])).toEqual(
    failure("does not exist"),
  );
});
