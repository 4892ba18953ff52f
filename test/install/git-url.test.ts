import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { commit, makeFolder, PROJECT } from "../support/folders.js";
import { copyOfProject, expectToWork, run } from "./installing.js";

test("a global install from a git URL is whole", async () => {
  const project = copyOfProject();
  commit(project, "Tester", "2026-01-01");
  const prefix = makeFolder();
  const global = ["--global", "--prefix", prefix];
  const url = `git+${pathToFileURL(project)}`;
  await run(prefix, "npm", "install", ...global, "--install-links", "--prefer-offline", url);
  await expectToWork(join(prefix, "bin/pagetools"));
  expect(await run(prefix, "npm", "ls", ...global, "--depth=1")).toContain("@modelcontextprotocol/sdk");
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
