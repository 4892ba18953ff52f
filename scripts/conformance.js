// Runs the scenarios of the official MCP conformance suite that need no fixture, against the example brain.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT } from "./build-definitions.js";

const SUITE = "@modelcontextprotocol/conformance@0.1.16";
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "resources-list",
  "prompts-list",
  "dns-rebinding-protection",
];

const npm = process.env.npm_execpath;
if (Number.parseInt(process.versions.node, 10) < 22 || !npm) {
  console.error(
    `The conformance suite needs Node 22 or later, though pagetools does not. This is Node ${process.versions.node}.\nPut a later Node first on PATH, and run \`npm run conformance\`.`,
  );
  process.exit(2);
}

const serve = ["dist/cli.js", "serve", "brain-fixtures/example", "--http", "--no-auth", "--port", "0"];
const server = spawn(process.execPath, serve, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
const scratch = mkdtempSync(join(tmpdir(), "pagetools-conformance-"));
try {
  const [url] = await once(createInterface(server.stdout), "line");
  const failed = SCENARIOS.filter((scenario) => {
    const args = [npm, "exec", "--yes", "--", SUITE, "server", "--url", url, "--scenario", scenario];
    return spawnSync(process.execPath, args, { cwd: scratch, stdio: "inherit" }).status !== 0;
  });
  console.log(
    failed.length > 0 ? `\nFailed: ${failed.join(", ")}` : `\nAll ${SCENARIOS.length} scenarios pass.`,
  );
  process.exitCode = failed.length > 0 ? 1 : 0;
} finally {
  server.kill();
  rmSync(scratch, { recursive: true, force: true });
}
