import { rmSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { TOO_MANY_PAGES } from "../../src/brain/indexes.js";
import { LIMITS } from "../../src/platform/limits.js";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { override } from "../support/overrides.js";

const KB = 1024;
const bytes = (text) => Buffer.byteLength(text);

test("a page: 5 MB", async () => {
  const brain = open({
    "at.md": "x".repeat(5 * KB * KB),
    "past.md": "x".repeat(5 * KB * KB + 1),
    "a.md": "[[past#part]]",
  });
  expect(await brain.text("read_page", { path: "at" })).toContain("cursor:");
  expect(await brain.refusal("read_page", { path: "past" })).toContain("5 MB");
  expect((await brain.report()).diagnostics).toMatchObject([{ code: "too-large", path: "past.md" }]);
});

test("a tool page: 256 KB", async () => {
  const ofSize = (size) => toolPage(`#${"x".repeat(size - bytes(toolPage("#")))}`);
  const brain = open({ "tools/at.md": ofSize(256 * KB), "tools/past.md": ofSize(256 * KB + 1) });
  expect(await brain.text("tool_at")).toBe("Do it.");
  expect(await brain.refusal("tool_past")).toContain("256 KB");
});

test("front matter: 256 KB", async () => {
  const ofSize = (size) => `---\na: ${"x".repeat(size - 3)}\n---\nfindable`;
  const brain = open({ "at.md": ofSize(256 * KB - 1), "past.md": ofSize(256 * KB + 1) });
  expect((await brain.report()).diagnostics).toMatchObject([{ code: "too-large", path: "past.md" }]);
  expect(await brain.paths("search_pages", { query: "findable" })).toHaveLength(2);
});

test("pages in a brain: 60,000", async () => {
  expect(LIMITS.pages).toBe(60_000);
  expect(TOO_MANY_PAGES).toContain("more than 60,000 pages");
  // The benchmark serves a brain of nearly the real size.
  override(LIMITS, { pages: 60 });
  const pages = Object.fromEntries(range(60).map((number) => [`${number}.md`, ""]));
  const brain = open({ ...pages, "tools/a.md": toolPage("") });
  for (const [name, args] of [["list_pages"], ["search_pages", { query: "x" }]])
    expect(await brain.refusal(name, args)).toBe(TOO_MANY_PAGES);
  expect(await brain.codes()).toEqual(["too-large"]);
  expect(await brain.text("read_page", { path: "9" })).toContain("9.md");
  expect(await brain.text("tool_a")).toBe("Do it.");
  rmSync(join(brain.folder, "0.md"));
  expect(await brain.text("list_pages")).toContain("Found 60 pages");
});

test("a query: 1,000 characters; any other argument: 100,000", async () => {
  const brain = open({ "tools/say.md": toolPage("input: x", { prose: "Say {{x}} and stop." }) });
  await brain.text("search_pages", { query: "a".repeat(1000) });
  expect(await brain.refusal("search_pages", { query: "a".repeat(1001) })).toContain(
    "at most 1,000 characters",
  );
  await brain.text("list_pages", { prefix: "a".repeat(100_000) });
  expect(await brain.refusal("list_pages", { prefix: "a".repeat(100_001) })).toContain(
    "at most 100,000 characters",
  );
  const long = await brain.text("tool_say", { x: "猫".repeat(100_000) });
  expect(long).toMatch(/^Say 猫+\[… cut for length.*\] and stop\.$/);
  expect(bytes(long)).toBeLessThanOrEqual(40_000);
  expect(await brain.refusal("tool_say", { x: "a".repeat(100_001) })).toContain("at most 100,000 characters");
});

test("instructions: 20,000 bytes, never cut; a result: 40,000, shared among steps", async () => {
  const read = (path) => `\`\`\`tool\nop: read_page\narg: path = ${path}\n\`\`\`\n`;
  const steps = (size) =>
    `---\ndescription: x\nsteps: true\n---\n${"é".repeat(10_000)}${"x".repeat(size - 20_000)}\n${read("big")}${read("small")}${read("big")}`;
  const brain = open({
    "tools/at.md": steps(20_000),
    "tools/past.md": steps(20_001),
    "big.md": "猫の行\n".repeat(20_000),
    "small.md": "All of it.",
  });
  const result = await brain.text("tool_at");
  expect(result).toMatch(/^é{10000}\n/);
  expect(result).toContain("All of it.");
  expect(
    result.match(/猫の行\n\nCut for length.*call read_page with {"path":"big"} and cursor: \d+/g),
  ).toHaveLength(2);
  expect(bytes(result)).toBeGreaterThan(38_000);
  expect(bytes(result)).toBeLessThanOrEqual(40_000);
  expect(await brain.refusal("tool_past")).toContain("the limit is 20,000");
});

test("steps: 8; views in a page: 50", async () => {
  const steps = (count) =>
    `---\ndescription: x\nsteps: true\n---\n${"```tool\nop: list_pages\n```\n".repeat(count)}`;
  const views = (count) => "```okf-view\nkind: count\n```\n".repeat(count);
  const brain = open({
    "tools/at.md": steps(8),
    "tools/past.md": steps(9),
    "at.md": views(50),
    "past.md": views(51),
  });
  expect((await brain.report()).diagnostics).toMatchObject([
    { code: "extra-block", path: "tools/past.md" },
    { code: "too-large", path: "past.md", line: 151 },
  ]);
});
