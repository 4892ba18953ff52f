import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { pagetools, serve } from "./command.js";
import { type Files, makeFolder, PROJECT, writeFiles } from "./folders.js";
import { listenOnLoopback } from "./http.js";

export function moduleTool(name: string, body: string, manifest = {}, top = "") {
  const usual = {
    name,
    displayName: name,
    description: `The tool ${name}.`,
    version: "1.0.0",
    group: "core",
  };
  return `${top}\nexport const manifest = ${JSON.stringify({ ...usual, ...manifest })};\nexport async function call(input, ctx) { ${body} }\n`;
}

/** A module whose result's data is the value of `expression`. */
export function valueTool(name: string, expression: string, manifest = {}, top = "") {
  return moduleTool(name, `return { success: true, message: "ok", data: ${expression} };`, manifest, top);
}

export function shellTool(name: string, body: string, info = {}) {
  const json = JSON.stringify({ name, description: `The tool ${name}.`, ...info });
  return `#!/bin/sh\nif [ "$1" = --info ]; then echo '${json}'; exit; fi\n${body}\n`;
}

/** Calls the member of `ctx` that its arguments name. */
export const CTX_TOOL = valueTool("use", "await ctx[input.member](input.argument)");

export function dataOf(result: { text: string; isError: boolean }) {
  expect(result).toMatchObject({ isError: false, text: expect.stringMatching(/^ok(\n\n|$)/) });
  return JSON.parse(result.text.slice(4) || "null");
}

/** Those that start with `#!` are made executable. */
export function writeTools(folder: string, tools: Files) {
  writeFiles(folder, tools);
  for (const [name, content] of Object.entries(tools))
    if (String(content).startsWith("#!")) chmodSync(join(folder, name), 0o755);
}

/** A brain, and a user of its own who has these tools and no keyring. */
export function operator(tools: Files = {}, pages: Files = { "index.md": "# Home\n" }) {
  const home = makeFolder();
  const brain = makeFolder(pages);
  const folder = join(home, "config/pagetools/custom-tools");
  writeTools(folder, tools);
  const env = {
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_STATE_HOME: join(home, "state"),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, "no-bus")}`,
  };
  const run = (args: string[], input = "") => pagetools(args, { env, input, cwd: brain });
  return {
    home,
    brain,
    folder,
    projectFolder: join(brain, ".pagetools/custom-tools"),
    env,
    run,
    list: (...flags: string[]) =>
      JSON.parse(run(["code", "list", "--json", "--code-tools", ...flags]).stdout).tools,
    serve: (flags: string[] = [], client = {}) => serve(brain, ["--code-tools", ...flags], { env, client }),
    addExample: (name: string) =>
      cpSync(join(PROJECT, "examples/code-tools", name), join(folder, name), { recursive: true }),
    /** The process ids that a tool wrote to the file `pids` in the brain. */
    pids: () =>
      existsSync(join(brain, "pids"))
        ? (readFileSync(join(brain, "pids"), "utf8").match(/\d+/g) ?? []).map(Number)
        : [],
  };
}

/** Less those that have ended and only wait for a parent to notice. */
export function runningProcesses() {
  return execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

export async function expectGone(pids: number[]) {
  expect(pids).not.toEqual([]);
  await expect.poll(() => runningProcesses().filter(({ pid }) => pids.includes(pid))).toEqual([]);
}

/** An HTTP server on loopback that records its requests. */
export async function loopbackServer(respond) {
  const requests = [];
  const url = await listenOnLoopback(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await text(request) });
    respond(request, response);
  });
  return { url, port: Number(new URL(url).port), requests };
}

/** An npm registry on loopback with one version of each of these package folders, and the variables that use it. */
export async function mockRegistry(...folders: string[]) {
  const scratch = makeFolder({ npmrc: "" });
  const packages = new Map(
    folders.map((folder) => {
      const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      cpSync(folder, join(scratch, name, "package"), { recursive: true });
      return [
        name,
        { version, tarball: execFileSync("tar", ["-czf", "-", "-C", join(scratch, name), "package"]) },
      ];
    }),
  );
  const registry = await loopbackServer((request, response) => {
    const [, name, file] = request.url.split("/");
    const { version, tarball } = packages.get(name) ?? {};
    const versions = {
      [version]: { name, version, dist: { tarball: `${registry.url}/${name}/package.tgz` } },
    };
    response.writeHead(version ? 200 : 404);
    response.end(file ? tarball : JSON.stringify({ name, versions, "dist-tags": { latest: version } }));
  });
  const settings = {
    registry: registry.url,
    cache: join(scratch, "cache"),
    userconfig: join(scratch, "npmrc"),
    noproxy: "127.0.0.1",
  };
  const variables = Object.entries(settings).flatMap(([key, value]) => [
    [`npm_config_${key}`, value],
    [`NPM_CONFIG_${key.toUpperCase()}`, value],
  ]);
  return { ...registry, env: Object.fromEntries(variables) };
}
