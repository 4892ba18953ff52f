// `npm start`: serves the example brain and its studio with the built command, and says how to use them.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const CLI = "dist/cli.js";
const BRAIN = "brain-fixtures/example";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
if (!existsSync(CLI)) await import("./build.js");

const children = new Set();
let isStopping = false;

function stop() {
  if (!isStopping) for (const child of children) child.kill();
  isStopping = true;
}

/** Starts a command, and gives the address that it prints. From then on, its end stops everything. */
async function start(command, ...flags) {
  if (isStopping) throw new Error("Stopped.");
  const child = spawn(process.execPath, [CLI, command, BRAIN, ...flags], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  children.add(child);
  const complaints = [];
  let hasStarted = false;
  createInterface(child.stderr).on("line", (line) => {
    if (!hasStarted) complaints.push(line);
    // The server's log is JSON, of which only a fault is news to someone who is trying the example.
    else if (!line.startsWith("{")) console.error(line);
    else if (JSON.parse(line).event === "fault") console.error(JSON.parse(line).error);
  });
  const [output] = await Promise.race([once(child.stdout, "data"), once(child, "close").then(() => [])]);
  if (!output) throw new Error(complaints.join("\n"));
  hasStarted = true;
  child.once("exit", (code) => {
    if (code !== 0 && !isStopping) process.exitCode = 1;
    stop();
  });
  return String(output).trim();
}

function welcome(mcpUrl, studioUrl) {
  const { tools } = JSON.parse(execFileSync(process.execPath, [CLI, "list", BRAIN, "--json"]));
  const width = Math.max(...tools.map(({ name }) => name.length));
  return `
Serving ${BRAIN}. Each of these tools is a page in its wiki/tools folder:

${tools.map(({ name, description }) => `  ${name.padEnd(width)}  ${description}`).join("\n")}

Connect Claude Code:
  claude mcp add --transport http pagetools-example ${mcpUrl}

Connect Claude Desktop with the set-up that this prints:
  node ${CLI} connect claude-desktop ${BRAIN}

Or try the tools without a model, in the studio:
  ${studioUrl}

The server has no sign-in and is for this computer alone: never put a proxy in front of it.
Edits to the pages take effect at once. Ctrl-C stops.
`;
}

// Ctrl-C arrives twice, from the terminal and from npm.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
try {
  const serve = (...flags) => start("serve", "--http", "--no-auth", ...flags);
  // The usual port comes first, so that a client that was set up once finds the server again.
  console.log(welcome(...(await Promise.all([serve().catch(() => serve("--port", "0")), start("studio")]))));
} catch (error) {
  if (!isStopping) {
    console.error(error.message.trim());
    process.exitCode = 2;
  }
  stop();
}
