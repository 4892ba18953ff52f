import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EXAMPLE_BRAIN, makeFolder, PROJECT } from "../support/folders.js";
import { copyOfProject, expectToWork, run } from "./installing.js";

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

test("the tarball works as a command and a typed library", async () => {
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
