import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { remark } from "remark";
import { expect, test } from "vitest";
import { TOPICS } from "../src/authoring/guide-topics.js";
import { SEVERITIES } from "../src/parser/diagnostic.js";
import { EXAMPLE_BRAIN, PROJECT } from "./support/folders.js";
import { open } from "./support/in-process.js";
import { runCommand } from "./support/run-command.js";

const read = (path) => readFileSync(join(PROJECT, path), "utf8");
const DOCS = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync(join(PROJECT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

function toolPagesIn(path) {
  const fences = remark()
    .parse(read(path))
    .children.filter(({ type }) => type === "code");
  return fences.filter(({ value }) => /^```tool$/m.test(value)).map(({ value }) => `${value}\n`);
}

test("every tool page shown compiles without a warning, and its examples pass", async () => {
  const brain = open(EXAMPLE_BRAIN);
  const guides = await Promise.all(
    [undefined, ...TOPICS].map((topic) => brain.text("check_tool", { topic })),
  );
  const inGuides = guides.flatMap((guide) => guide.match(/^---\n[\s\S]*?\n```\n(?=\n)/gm) ?? []);
  expect(inGuides).toHaveLength(5);
  const pages = [...DOCS.flatMap(toolPagesIn), ...inGuides];
  expect(pages.length).toBeGreaterThan(8);
  for (const source of pages) {
    expect(await brain.text("check_tool", { source, path: "wiki/tools/shown.md" })).toMatch(
      /^The draft compiles\.\n\nSaved as/,
    );
  }
});

test("the README's tool gives the answer that the README shows", async () => {
  const [source] = toolPagesIn("README.md");
  const [, answer] = /^```text\n(.*?)\n```$/ms.exec(read("README.md"));
  expect(await open(EXAMPLE_BRAIN).text("check_tool", { source })).toContain(answer);
});

test("the recipes that the example brain has are its own pages", () => {
  const tools = readdirSync(join(EXAMPLE_BRAIN, "wiki/tools")).map((name) =>
    read(`brain-fixtures/example/wiki/tools/${name}`),
  );
  const recipes = toolPagesIn("docs/recipes.md").filter((page) => page.startsWith("---\ntitle: "));
  expect(recipes).toHaveLength(7);
  expect(tools).toEqual(expect.arrayContaining(recipes));
});

test("every diagnostic code is explained", () => {
  const explained = [...read("docs/diagnostics.md").matchAll(/^\| `([a-z-]+)` \|/gm)].map(([, code]) => code);
  expect(new Set(explained)).toEqual(new Set(Object.keys(SEVERITIES)));
});

test("the docs have no broken link or anchor", async () => {
  const { diagnostics } = JSON.parse((await runCommand(["validate", PROJECT, "--format", "json"])).stdout);
  expect(diagnostics.filter(({ path }) => DOCS.includes(path))).toEqual([]);
});
