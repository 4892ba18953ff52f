import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { commit, EXAMPLE_BRAIN, makeFolder, PROJECT } from "../support/folders.js";
import { copyOfProject, expectToWork, MINUTES, run } from "./installing.js";

const CONSUMER = {
  "package.json": JSON.stringify({ type: "module", dependencies: { pagetools: "*" } }),
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      strict: true,
      exactOptionalPropertyTypes: true,
      skipLibCheck: false,
      module: "nodenext",
      target: "es2022",
      types: [],
    },
  }),
  // It never closes the brain, and must end all the same.
  "main.ts": `
    import { type Diagnostic, openBrain, type PageTool, type Report, type ToolResult } from "pagetools";
    const brain = await openBrain(${JSON.stringify(EXAMPLE_BRAIN)}, { poll: false });
    const report: Report = await brain.validate();
    const problems: readonly Diagnostic[] = report.diagnostics;
    const tools: PageTool[] = await brain.listTools();
    const result: ToolResult = await brain.callTool("search_pages", { query: "bakery" });
    // @ts-expect-error The types are real ones.
    const pages: string = report.pages;
    console.log(JSON.stringify({ problems, names: tools.map(({ name }) => name), result }));`,
};

test("the tarball works as a command and a typed library", { timeout: 5 * MINUTES }, async () => {
  const project = copyOfProject();
  symlinkSync(join(PROJECT, "node_modules"), join(project, "node_modules"), "junction");
  const tarball = join(project, (await run(project, "npm", "pack", "--silent")).trim());

  // Unpacked with no dependency beside it, which needs no network and shows that dist/ stands alone.
  const consumer = makeFolder(CONSUMER);
  const installed = join(consumer, "node_modules/pagetools");
  mkdirSync(installed, { recursive: true });
  await run(installed, "tar", "--extract", "--gzip", "--strip-components=1", "--file", tarball);
  await run(consumer, "npm", "rebuild", "--ignore-scripts");
  await expectToWork(join(consumer, "node_modules/.bin/pagetools"));

  await run(consumer, join(PROJECT, "node_modules/.bin/tsc"));
  expect(JSON.parse(await run(consumer, process.execPath, "main.js"))).toEqual({
    problems: [],
    names: expect.arrayContaining(["tool_weekly_digest"]),
    result: { text: expect.stringContaining("wiki/customers/acme-bakery.md"), isError: false },
  });

  const read = (path: string) => readFileSync(join(installed, path), "utf8");
  const built = readdirSync(join(installed, "dist"), { recursive: true });
  expect(built.filter((name) => name.endsWith(".d.ts"))).toEqual(["index.d.ts"]);
  expect(read("dist/index.d.ts")).not.toMatch(/\bimport\b/);
  expect(JSON.parse(read("pagetools.schema.json")).properties).toHaveProperty("content");
  const notices = read("dist/THIRD-PARTY-LICENSES.txt");
  expect(notices).toMatch(/^Copyright .* PDFium Authors/m);
  for (const name of ["@modelcontextprotocol/sdk", "gray-matter", "micromark", "minisearch"])
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(MIT\\)\n\n[^=]*Copyright`, "m"));
});

test("every package in the bundles is a declared dependency, or one of theirs", () => {
  const read = (path: string) => readFileSync(join(PROJECT, path), "utf8");
  const declared = Object.entries(JSON.parse(read("package-lock.json")).packages)
    .filter(([, { dev }]) => !dev)
    .map(([path, { name = path.split("node_modules/").at(-1), version }]) => `${name} ${version}`);
  const bundled = read("dist/THIRD-PARTY-LICENSES.txt").match(/(?<=^={80}\n\n)\S+ \S+/gm);
  expect(bundled.length).toBeGreaterThan(50);
  expect(bundled.filter((name) => !declared.includes(name))).toEqual([]);
});

test("a global install from a git URL that npm would leave broken stops, and says what to add", async () => {
  const scripts = { prepare: "node scripts/prepare.js" };
  const project = makeFolder({
    "package.json": JSON.stringify({ name: "pagetools", version: "1.0.0", type: "module", scripts }),
  });
  cpSync(join(PROJECT, "scripts"), join(project, "scripts"), { recursive: true });
  commit(project, "Tester", "2026-01-01");
  const prefix = makeFolder();
  const flags = ["--global", "--prefix", prefix, "--offline"];
  await expect(run(prefix, "npm", "install", ...flags, `git+${pathToFileURL(project)}`)).rejects.toThrow(
    "add --install-links",
  );
  expect(readdirSync(prefix, { recursive: true }).filter((path) => path.includes("pagetools"))).toEqual([]);
});
