import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { relative } from "node:path";
import { promisify } from "node:util";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";
import { makePdf } from "../formats/documents/make.js";
import { connectClient } from "../support/command.js";
import { EXAMPLE_BRAIN, makeFolder, PROJECT } from "../support/folders.js";

export async function run(cwd: string, command: string, ...args: string[]) {
  // `npm test` leaves its own project's folder in the environment.
  const { npm_config_local_prefix: _, ...env } = process.env;
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

/** Packing builds, so it is done in a copy, away from the dist/ that other tests are running. */
export function copyOfProject() {
  const copy = makeFolder();
  const filter = (path: string) =>
    !["node_modules", "dist", ".compiled", ".git"].includes(relative(PROJECT, path));
  cpSync(PROJECT, copy, { recursive: true, filter });
  return copy;
}

export async function expectToWork(command: string) {
  const cwd = makeFolder();
  expect(await run(cwd, command, "validate", EXAMPLE_BRAIN)).toContain("no problems");
  const launch = { command, args: ["serve", EXAMPLE_BRAIN], cwd, env: process.env };
  const { call } = await connectClient(new StdioClientTransport(launch));
  const { text } = await call("tool_project_search", { project: "billing", question: "charged twice" });
  expect(text).toContain("wiki/projects/billing/double-charge.md");
  const brain = makeFolder({ "index.md": "# Index", "lease.pdf": makePdf(["Notice is three months."]) });
  expect(await run(brain, command, "call", "read_page", "path=lease.pdf")).toContain(
    "Notice is three months.",
  );
}
