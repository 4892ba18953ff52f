import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";

/** `npm start` in a process group of its own, as a terminal would run it. */
export async function npmStart(cwd: string) {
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
