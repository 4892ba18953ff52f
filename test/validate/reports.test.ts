import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/command.js";
import {
  copyOfExample,
  EXAMPLE_BRAIN,
  makeFolder,
  PROJECT,
  toolPage,
  writeFiles,
} from "../support/folders.js";
import { open } from "../support/in-process.js";
import { runCommand } from "../support/run-command.js";

test.each([
  ["typos", 1],
  ["links", 0],
  ["pages", 1],
])("the broken brain %s gets its expected report", async (name, exitCode) => {
  const folder = join(PROJECT, "brain-fixtures/broken", name);
  const { status, stdout } = await runCommand(["validate", folder]);
  await expect(stdout).toMatchFileSnapshot(`${folder}.txt`);
  expect(status).toBe(exitCode);
  expect((await runCommand(["validate", folder, "--strict"])).status).toBe(1);
});

test("the example brain is clean, in git or out of it, and has every kind of tool", async () => {
  for (const folder of [EXAMPLE_BRAIN, copyOfExample()]) {
    const { tools, diagnostics } = await open(folder).report();
    expect(diagnostics).toEqual([]);
    expect(new Set(tools.map(({ kind }) => kind))).toEqual(new Set(["prompt", "lookup", "view", "steps"]));
  }
});

test("json and github formats carry the same ranges", async () => {
  const folder = makeFolder({
    "docs/tools/a,b.md": toolPage("op: serch_pages"),
    "docs/tools/ok.md": toolPage(""),
  });
  expect(
    JSON.parse((await runCommand(["validate", "docs", "--format", "json"], { cwd: folder })).stdout),
  ).toEqual({
    pages: 2,
    tools: [{ name: "tool_ok", path: "tools/ok.md", kind: "prompt" }],
    diagnostics: [
      {
        code: "unknown-op",
        severity: "error",
        path: "tools/a,b.md",
        line: 7,
        column: 5,
        endLine: 7,
        endColumn: 16,
        message: "`serch_pages` is not an op.",
        hint: "did you mean `search_pages`?",
        suggestion: "search_pages",
      },
    ],
  });
  expect((await runCommand(["validate", "docs", "--format", "github"], { cwd: folder })).stdout).toContain(
    "::error file=docs/tools/a%2Cb.md,line=7,col=5,endLine=7,endColumn=16,title=unknown-op::`serch_pages` is not",
  );
});

test("colour is for terminals, and a page cannot send its own escape codes", async () => {
  const folder = makeFolder({ "a.md": "\x1b[2J [[nowhere]]" });
  expect((await runCommand(["validate", folder])).stdout).not.toContain("\x1b");
  const coloured = (await runCommand(["validate", folder], { env: { FORCE_COLOR: "1", NO_COLOR: "" } }))
    .stdout;
  expect(coloured).toContain("\x1b[33mwarning");
  expect(coloured).not.toContain("\x1b[2J");
});

test.each([[[]], [["--poll"]]])("--watch %j prints the report again on save", async (flags) => {
  const folder = makeFolder({ "tools/a.md": toolPage("op: nope") });
  const child = spawn(process.execPath, [CLI, "validate", folder, "--watch", ...flags]);
  onTestFinished(() => void child.kill());
  let output = "";
  child.stdout.on("data", (text) => {
    output += text;
  });
  await expect.poll(() => output).toContain("1 error");
  writeFiles(folder, { "tools/a.md": toolPage("op: list_pages") });
  await expect.poll(() => output).toContain("1 tool: no problems");
  rmSync(join(folder, "tools"), { recursive: true });
  await expect.poll(() => output).toContain("There are no pages here");
});

test("a failed example fails validate and leaves the tool in service", async () => {
  const example = (lines) => `\n\`\`\`tool-test\n${lines}\n\`\`\`\n`;
  const examples = [
    "today: 2026-03-01\nwith: x = a = b\nexpect: a = b on 2026-03-01",
    "with: x = 1\nreject: 1 on",
    "expect: x",
    "expcet: x",
  ];
  const brain = open({
    "tools/a.md": toolPage("input: x", { prose: "{{x}} on {{today}}" }) + examples.map(example).join(""),
  });
  expect((await brain.report()).diagnostics.map(({ code, line }) => `${code}:${line}`)).toEqual([
    "failed-example:18",
    "failed-example:21",
    "failed-example:26",
  ]);
  expect(await brain.text("tool_a", { x: "Hi" })).toMatch(/^Hi on [\d-]+$/);
});

test.each([
  ["op: list_pages\narg: prefix = poeple/", true],
  ["input: x\nop: list_pages\narg: prefix = poeple/{{x}}", true],
  ["op: read_page\narg: path = nobody", true],
  ["view:\nof: nobody", true],
  ["view:\nunder: peo", true],
  ["op: list_pages\narg: prefix = peo", false],
  ["input: x\nop: read_page\narg: path = people/{{x}}.md", false],
  ["input: x\nview:\nunder: ../people/a{{x}}", false],
])("the scope of %j is empty: %s", async (block, isEmpty) => {
  expect(await open({ "wiki/people/ada.md": "", "wiki/tools/a.md": toolPage(block) }).codes()).toEqual(
    isEmpty ? ["empty-scope"] : [],
  );
});

test("the validate tool takes a prefix, and fits a result on a brain full of faults", async () => {
  const links = Array.from({ length: 2000 }, (_, n) => `[[missing ${n}]]`).join("\n");
  const brain = open({ "a/x.md": links, "tools/t.md": toolPage("op: nope") });
  const whole = await brain.text("validate");
  expect(whole).toMatch(
    /^2 pages, 0 tools: 1 error, 2,000 warnings\.\n\ntools\/t\.md:7:5 error.*Cut for length/s,
  );
  expect(Buffer.byteLength(whole)).toBeLessThanOrEqual(40_000);
  expect(await brain.text("validate", { prefix: "tools/" })).toContain("1 page, 0 tools: 1 error.");
});

test("check_tool's guide stays within 6,000 characters, and it says what a draft would push out", async () => {
  const pages = Array.from({ length: 300 }, (_, n) => [
    `${"long name ".repeat(5)}${n}/a.md`,
    `---\n${"key".repeat(20)}${n}: 1\n---`,
  ]);
  const tools = Array.from({ length: 25 }, (_, n) => [`tools/m${n + 10}.md`, toolPage("")]);
  const brain = open(Object.fromEntries([...pages, ...tools]));
  expect((await brain.text("check_tool")).length).toBeLessThan(6_000);
  const check = (args) => brain.text("check_tool", { source: toolPage(""), ...args });
  expect(await check({ path: "tools/a.md" })).toContain("push out `tool_m34`");
  expect(await check({ path: "tools/m10.md" })).toContain("replace that page");
  expect(await check({ source: toolPage("input: x", { front: "title: Zebra Count" }) })).toMatch(
    /tool_zebra_count.*not be served.*`x` is required/s,
  );
});
