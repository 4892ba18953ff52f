import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TOPICS } from "../src/authoring/guide-topics.js";
import { SEVERITIES } from "../src/parser/diagnostic.js";
import { EXAMPLE_BRAIN, makeFolder, PROJECT, writeFiles } from "./support/folders.js";
import { open } from "./support/in-process.js";
import { fencesIn, readDoc } from "./support/manual.js";
import { runCommand, startHttpHere } from "./support/run-command.js";
import { PASSWORD } from "./support/sign-in.js";

const DOCS = [
  "README.md",
  "CONTRIBUTING.md",
  "CHANGELOG.md",
  ...readdirSync(join(PROJECT, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

const toolPagesIn = (path: string) => fencesIn(path).filter((text) => /^```tool$/m.test(text));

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
  const [, answer] = /^```text\n(.*?)\n```$/ms.exec(readDoc("README.md"));
  expect(await open(EXAMPLE_BRAIN).text("check_tool", { source })).toContain(answer);
});

test("the guide leads from nothing to a signed-in call of a tool that totals a table", async () => {
  const cwd = makeFolder();
  const env = { XDG_STATE_HOME: makeFolder() };
  const [install, firstTool, server] = ["install", "first-tool", "team-server"].map(
    (name) => `docs/guide/${name}.md`,
  );
  const commandsIn = (path: string) =>
    fencesIn(path, "sh")
      .flatMap((block) => block.match(/(?<=^pagetools )[^#\n]*/gm) ?? [])
      .map((line) => line.trim().split(" "));
  const run = async (args: string[]) => {
    const result = await runCommand(args, { cwd, env, input: `${PASSWORD}\n` });
    expect(result, args.join(" ")).toMatchObject({ status: 0 });
    return result.stdout;
  };

  for (const args of commandsIn(install)) await run(args);
  const [costs, tool] = fencesIn(firstTool, "markdown");
  const [tablePath, toolPath] = readDoc(firstTool).match(/my-brain\/\S+\.md/g);
  writeFiles(cwd, { [tablePath]: costs, [toolPath]: tool, "policy.json": fencesIn(server, "json")[0] });
  const [call, validate] = commandsIn(firstTool);
  const answer = fencesIn(firstTool, "text")[0].trim();
  expect(await run(call)).toContain(answer);
  expect(await run(validate)).toContain("no problems");

  const [addUser, [, brain, , ...flags]] = commandsIn(server);
  await run(addUser);
  const token = (await run(["users", "token", "ada", "--brain", brain])).trim();
  const inFolder = flags.map((flag) => (flag.endsWith(".json") ? join(cwd, flag) : flag));
  const { connect, stderr } = await startHttpHere(join(cwd, brain), inFolder, { env });
  const client = await connect({ token });
  expect((await client.call(call[1])).text).toContain(answer);
  expect(stderr()).not.toContain('"warning"');
});

test("the recipes that the example brain has are its own pages", () => {
  const tools = readdirSync(join(EXAMPLE_BRAIN, "wiki/tools")).map((name) =>
    readDoc(`brain-fixtures/example/wiki/tools/${name}`),
  );
  const recipes = toolPagesIn("docs/guide/recipes.md").filter((page) => page.startsWith("---\ntitle: "));
  expect(recipes).toHaveLength(7);
  expect(tools).toEqual(expect.arrayContaining(recipes));
});

test("every diagnostic code is explained", () => {
  const explained = [...readDoc("docs/diagnostics.md").matchAll(/^\| `([a-z-]+)` \|/gm)].map(
    ([, code]) => code,
  );
  expect(new Set(explained)).toEqual(new Set(Object.keys(SEVERITIES)));
});

test("the docs have no broken link or anchor", async () => {
  const { diagnostics } = JSON.parse((await runCommand(["validate", PROJECT, "--format", "json"])).stdout);
  expect(diagnostics.filter(({ path }) => DOCS.includes(path))).toEqual([]);
});
