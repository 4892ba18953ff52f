import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { errorInName } from "../../src/code-tools/manifest.js";
import { dataOf, moduleTool, shellTool, valueTool, writeTools } from "../support/code-tools.js";
import { serve } from "../support/command.js";
import { toolPage, writeFiles } from "../support/folders.js";
import { operator } from "../support/run-command.js";

/** Tools that leave the file `ran` in the brain as soon as they are loaded. */
const TELLTALES = {
  "a.js": valueTool("a", "1", {}, 'import { writeFileSync } from "node:fs"; writeFileSync("ran", "");'),
  b: `#!/bin/sh\n: > ran\necho '{"name":"b","description":"B."}'\n`,
};

test("without --code-tools nothing is run, by any command", async () => {
  const user = operator(TELLTALES);
  writeTools(user.projectFolder, TELLTALES);
  const { toolNames, call } = await serve(user.brain, [], { env: user.env });
  expect((await toolNames()).filter((name) => /^[ab]$|code|more/.test(name))).toEqual([]);
  expect((await call("a")).isError).toBe(true);
  for (const command of [
    "validate",
    "call b",
    "code config a",
    "code logs a --trust-project",
    "code enable b",
  ])
    await user.run(command.split(" "));
  expect((await user.run(["code", "list", "--trust-project"])).stdout).toContain(
    "a: not run (module, project scope)",
  );
  expect(await user.run(["serve", "--trust-project"])).toMatchObject({
    status: 2,
    stderr: "pagetools: --trust-project needs --code-tools.\n",
  });
  expect(existsSync(join(user.brain, "ran"))).toBe(false);
});

test("the brain's own tools need --trust-project, which --http refuses", async () => {
  const user = operator();
  writeTools(user.projectFolder, TELLTALES);
  expect(await (await user.serve()).toolNames()).not.toContain("a");
  expect((await user.run(["validate", "--code-tools"])).status).toBe(0);
  expect(await user.list()).toEqual([]);
  const overHttp = await user.run([
    "serve",
    "--http",
    "--no-auth",
    "--port",
    "0",
    "--code-tools",
    "--trust-project",
  ]);
  expect(overHttp).toMatchObject({ status: 2, stderr: expect.stringContaining("refused with --http") });
  expect(existsSync(join(user.brain, "ran"))).toBe(false);

  expect(await (await user.serve(["--trust-project"])).toolNames()).toEqual(
    expect.arrayContaining(["a", "b"]),
  );
  expect(existsSync(join(user.brain, "ran"))).toBe(true);
});

test("a tool page cannot name a code tool as its op", async () => {
  const pages = { "tools/one.md": toolPage("op: mine"), "tools/two.md": toolPage("op: run_code_tool") };
  const user = operator({ "mine.js": valueTool("mine", "1") }, pages);
  const { diagnostics } = JSON.parse(
    (await user.run(["validate", "--code-tools", "--format", "json"])).stdout,
  );
  expect(diagnostics.map(({ code }) => code)).toEqual(["unknown-op", "unknown-op"]);
  const { call } = await user.serve();
  expect((await call("tool_one")).isError).toBe(true);
  expect((await call("run_tool", { name: "mine" })).isError).toBe(true);
});

test("the project's tool wins a clash of names, and the loser is reported", async () => {
  const user = operator({ "same.js": valueTool("same", '"user"') });
  writeTools(user.projectFolder, { "other.js": valueTool("same", '"project"') });
  const { call, toolNames } = await user.serve(["--trust-project"]);
  expect(dataOf(await call("same"))).toBe("project");
  expect((await toolNames()).filter((name) => name === "same")).toHaveLength(1);
  expect(await user.list("--trust-project")).toMatchObject([
    { scope: "project", status: "loaded" },
    { scope: "user", status: "error", problem: expect.stringMatching(/is taken by .*other.js/) },
  ]);
  await user.run(["code", "disable", "same", "--trust-project"]);
  expect((await call("same")).text).toBe("`same` cannot run. It is disabled.");
});

test("a code tool can take the name of no built-in tool", async () => {
  const user = operator(
    { "query.js": valueTool("query_pages", '"ours"') },
    { "a.md": "", "tools/w.md": toolPage("view:\nkind: pages", { front: "widget: true" }) },
  );
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": {} } };
  const { call, toolNames } = await user.serve(["--allow-write"], { capabilities });
  expect((await call("query_pages")).text).toContain("Folders (pages)");
  const names = await toolNames();
  expect(names).toEqual(expect.arrayContaining(["delete_page", "widget_data", "run_code_tool"]));
  expect(names.filter((name) => !errorInName(name, "executable"))).toEqual([]);
});

const BROKEN = {
  "bad-name.js": [moduleTool("Bad Name", ""), "is not valid: use snake_case"],
  "built-in.js": [moduleTool("read_page", ""), "belongs to a built-in tool"],
  "page-like": [shellTool("tool_x", ""), "kept for page tools"],
  "no-version.js": [moduleTool("x1", "", { version: undefined }), "`version`: it is missing"],
  "group.js": [moduleTool("x2", "", { group: "odd" }), "`group`: "],
  "schema.js": [moduleTool("x3", "", { schema: { properties: { a: { type: "text" } } } }), "JSON Schema"],
  "select.js": [moduleTool("x4", "", { config: { a: { type: "select" } } }), "needs `options`"],
  "loose.js": [moduleTool("x5", "", { dependencies: { ms: "2" } }), "Only a tool with a folder"],
  "syntax.js": ["export const a = 1;\n\nconst = 2;\n", "SyntaxError: Unexpected token '=' (line 3)"],
  "throws.js": ['throw new Error("not today");', "not today"],
  "exits.js": ["process.exit(4);", "exited with code 4"],
  "no-call.js": ["export const manifest = {};", "does not export a function `call`"],
  "no-manifest.js": ["export function call() {}", "does not export a `manifest`"],
  "static/index.js": ['import "not-installed";', "`await import()`"],
  "empty/manifest.json": ["{}", "has no `index.js`"],
  prose: ["#!/bin/sh\necho hello\n", "must print JSON"],
  fails: ["#!/bin/sh\necho oops >&2; exit 3\n", "exited with code 3: oops"],
  crlf: [shellTool("x6", "").replaceAll("\n", "\r\n"), "CRLF"],
  interpreter: ["#!/no/such/program\n", "its interpreter is not installed"],
  "plain.py": ["print(1)\n", "chmod +x"],
  marked: [`\uFEFF${shellTool("x7", "")}`, "byte-order mark"],
  bare: ["echo hello\n", "must name its interpreter"],
};

test("validate --code-tools gives each reason that a tool does not load", async () => {
  const user = operator({
    "good.js": valueTool("good", "1"),
    "README.md": "Notes",
    "lib/shared.js": "",
    "good.js~": "#!",
  });
  writeTools(
    user.projectFolder,
    Object.fromEntries(Object.entries(BROKEN).map(([file, [text]]) => [file, text])),
  );
  for (const file of ["marked", "bare"]) chmodSync(join(user.projectFolder, file), 0o755);
  const { status, stdout } = await user.run([
    "validate",
    "--code-tools",
    "--trust-project",
    "--format",
    "json",
  ]);
  const found = JSON.parse(stdout).diagnostics.map(({ path, code, message }) => [path, `${code} ${message}`]);
  const expected = Object.entries(BROKEN).map(([file, [, reason]]) => [
    `.pagetools/custom-tools/${file.split("/")[0]}`,
    expect.stringContaining(reason),
  ]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
  expect(found.filter(([, text]) => !text.startsWith("bad-code-tool "))).toEqual([]);
  expect(status).toBe(1);
});

test("a module is an ES module whatever lies above it, and however it was saved", async () => {
  const user = operator({
    "../package.json": '{ "type": "commonjs" }',
    "lib/word.js": 'export const word = "shared";',
    "saved.js": `\uFEFF${valueTool("saved", "word", {}, 'import { word } from "./lib/word.js";').replaceAll("\n", "\r\n")}`,
    "in folder #1/index.js": 'export async function call() { return { success: true, message: "hi" }; }',
    "in folder #1/manifest.json": `\uFEFF{"name":"in_folder","displayName":"F","description":"F.","version":"1"}`,
    "script.js": `#!/usr/bin/env node\nconsole.log(process.argv[2] ? '{"name":"a-script","description":"S."}' : "ran");`,
  });
  const { call } = await user.serve();
  expect(dataOf(await call("saved"))).toBe("shared");
  expect((await call("in_folder")).text).toBe("hi");
  expect((await call("a-script")).text).toBe("ran");
});

test("a changed file takes effect on the next call, and an unchanged module stays warm", async () => {
  const counter = (word) =>
    valueTool(
      "count",
      `["${word}", part, ++calls]`,
      {},
      'import { part } from "./lib/part.js"; let calls = 0;',
    );
  const user = operator({ "count.js": counter("one"), say: shellTool("say", "echo one") });
  const { call } = await user.serve();
  expect((await call("count")).text).toContain("Cannot find module");
  writeFiles(user.folder, { "lib/part.js": "export const part = 1;" });
  expect(dataOf(await call("count"))).toEqual(["one", 1, 1]);
  expect(dataOf(await call("count"))).toEqual(["one", 1, 2]);
  writeTools(user.folder, { "count.js": counter("two"), say: shellTool("tell", "echo two") });
  expect(dataOf(await call("count"))).toEqual(["two", 1, 1]);
  expect((await call("tell")).text).toBe("two");
  writeFiles(user.folder, { "lib/part.js": "export const part = 2;" });
  expect(dataOf(await call("count"))).toEqual(["two", 2, 1]);
  rmSync(join(user.folder, "count.js"));
  expect((await call("count")).text).toBe("There is no tool `count`.");
});

test("a client hears of a tool that appears in a folder which did not exist", async () => {
  const user = operator();
  const { toolNames, notices } = await user.serve();
  await toolNames();
  writeTools(user.folder, { "late.js": valueTool("late", "1") });
  await expect.poll(() => notices).toContain("notifications/tools/list_changed");
  expect(await toolNames()).toContain("late");
});
