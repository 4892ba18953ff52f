import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";
import { PROJECT } from "../support/folders.js";

const WRITING_CALL =
  /(?<![.\w])((write|append|copy)File|mkdir|rename|rm|rmdir|unlink|cp|truncate)(Sync)?\(|createWriteStream\(|atomic-file\.js/;

test("outside authoring/, files are written only for state, caches and code tools", () => {
  const source = join(PROJECT, "src");
  const writers = readdirSync(source, { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .filter((path) => {
      const text = readFileSync(join(source, path), "utf8");
      return /node:fs|atomic-file/.test(text) && WRITING_CALL.test(text);
    });
  const others = writers
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => !/^(authoring|code-tools|platform)\//.test(path));
  expect(others.sort()).toEqual([
    "formats/document-cache.ts",
    "search/meaning/hub.ts",
    "search/meaning/vector-store.ts",
  ]);
});
