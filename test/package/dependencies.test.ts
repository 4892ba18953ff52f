import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT } from "../support/folders.js";

test("every package in the bundles is a declared dependency, or one of theirs", () => {
  const read = (path: string) => readFileSync(join(PROJECT, path), "utf8");
  const declared = Object.entries(JSON.parse(read("package-lock.json")).packages)
    .filter(([, { dev }]) => !dev)
    .map(([path, { name = path.split("node_modules/").at(-1), version }]) => `${name} ${version}`);
  const bundled = read("dist/THIRD-PARTY-LICENSES.txt").match(/(?<=^={80}\n\n)\S+ \S+/gm);
  expect(bundled.length).toBeGreaterThan(50);
  expect(bundled.filter((name) => !declared.includes(name))).toEqual([]);
});
