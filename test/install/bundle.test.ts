import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { makePdf } from "../formats/documents/make.js";
import { connectClient } from "../support/command.js";
import { makeFolder, PROJECT, toolPage } from "../support/folders.js";

const MCPB = join(PROJECT, "node_modules/@anthropic-ai/mcpb/dist/cli/cli.js");
const AS_ELECTRON = "--import=data:text/javascript,process.versions.electron='37.0.0'";

const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8" });

test("the bundle is valid, and serves the picked folder when unpacked by itself", async () => {
  const bundle = join(makeFolder(), "pagetools.mcpb");
  const extensionPath = join(makeFolder(), "Claude Extensions");
  node(join(PROJECT, "scripts/bundle.js"), bundle);
  node(MCPB, "unpack", bundle, extensionPath);
  expect(node(MCPB, "validate", join(extensionPath, "manifest.json"))).toContain("validation passes");
  expect(existsSync(join(extensionPath, "dist/THIRD-PARTY-LICENSES.txt"))).toBe(true);

  const manifest = JSON.parse(readFileSync(join(extensionPath, "manifest.json"), "utf8"));
  expect(manifest.user_config.brain).toMatchObject({ type: "directory", required: true });
  const start = async (userConfig, nodeFlags: string[] = []) => {
    const options = { manifest, extensionPath, userConfig, systemDirs: {}, pathSeparator: "/" };
    const { command, args } = await getMcpConfigForManifest(options);
    const launch = { command, args: [...nodeFlags, ...args], cwd: makeFolder(), env: process.env };
    return connectClient(new StdioClientTransport(launch));
  };
  const folder = makeFolder({
    "My notes/otters.md": "Otters hold hands.",
    "My notes/lease.pdf": makePdf(["Notice is three months."]),
    "My notes/tools/find.md": toolPage("op: search_pages\narg: query = otter"),
  });
  const brain = join(folder, "My notes");

  const reading = await start({ brain });
  expect((await reading.call("tool_find")).text).toContain("Otters hold hands.");
  expect(await reading.toolNames()).not.toContain("write_page");

  const writing = await start({ brain, allow_write: true }, [AS_ELECTRON]);
  expect((await writing.call("read_page", { path: "lease.pdf" })).text).toContain("Notice is three months.");
  await writing.call("write_page", { path: "new.md", content: "Written." });
  expect(readFileSync(join(brain, "new.md"), "utf8")).toBe("Written.");
});
