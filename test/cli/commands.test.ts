import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pagetools } from "../support/command.js";
import { EXAMPLE_BRAIN, makeFolder, PROJECT, toolPage } from "../support/folders.js";
import { runCommand } from "../support/run-command.js";

test("--version and --help", () => {
  expect(pagetools(["--version"]).stdout.trim()).toBe(
    JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8")).version,
  );
  expect(pagetools(["validate", "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("--strict"),
  });
});

test.each([
  [["valdate"], "Did you mean validate?"],
  [["validate", "--format", "xml"], "text, json, github"],
  [["validate", "no such folder"], "does not exist"],
  [["serve", "package.json"], "is a file"],
  [["code", "list", "--brain", "package.json"], "is a file"],
  [["users", "list", "--brain", "no such folder"], "does not exist"],
  [["new", "t", "--kind", "module", "--brain", "no such folder"], "does not exist"],
  [["studio", "--code-tools", "--scrape-private"], "unknown option"],
  [["call", "list_pages", "wiki"], "NAME=VALUE"],
  [["serve", EXAMPLE_BRAIN, "--commit"], "needs --allow-write"],
])("%j cannot run, and says why on standard error", async (args, reason) => {
  expect(await runCommand(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(reason) });
});

test("list gives the tools and their count, and mentions pages that are kept out", async () => {
  const cwd = makeFolder({
    "tools/a.md": toolPage("input: days (number, default=7) how far"),
    "tools/b.md": toolPage("op: nope"),
  });
  expect(await runCommand(["list"], { cwd })).toEqual({
    status: 0,
    stdout: "tool_a(days?: number = 7)\n  A tool.\n  prompt · tools/a.md\n\n1 of 25 tools used.\n",
    stderr: expect.stringContaining("Not served: 1 tool page"),
  });
  expect(JSON.parse((await runCommand(["list", "--json"], { cwd })).stdout)).toEqual({
    skills: [],
    tools: [
      {
        name: "tool_a",
        title: "a",
        description: "A tool.",
        kind: "prompt",
        path: "tools/a.md",
        widget: false,
        inputs: [{ name: "days", type: "number", description: "how far", required: false, default: 7 }],
      },
    ],
    places: { used: 1, limit: 25 },
  });
});

test.each([
  [["tool_onboarding", "name=A=B"], 0, "A=B joins"],
  [["list_pages", "where=plan = fleet", "where=riders < 10", "limit=5"], 0, "Found 1 page"],
  [["run_tool", "name=onboarding", 'arguments={"name":"Eva"}'], 0, "Eva joins"],
  [["tool_onboarding"], 1, "`name` is required"],
  [["onboarding"], 1, "did you mean `tool_onboarding`?"],
])("call %j", async (args, status, text) => {
  expect(await runCommand(["call", ...args, "--brain", EXAMPLE_BRAIN])).toEqual({
    status,
    stdout: expect.stringContaining(text),
    stderr: "",
  });
});
