import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { signatureOf } from "../../../src/query/check.js";
import { functions } from "../../../src/query/dataview/functions.js";
import { PROJECT } from "../../support/folders.js";

// `vitest run --update` rewrites the table.
test("the manual lists every function", async () => {
  const path = join(PROJECT, "docs/dataview.md");
  const heading = "| Call | Gives |\n|---|---|\n";
  const rows = Object.entries(functions).map(
    ([name, builtin]) => `| \`${signatureOf(name, builtin, false)}\` | ${builtin.about} |\n`,
  );
  await expect(readFileSync(path, "utf8").split(heading)[0] + heading + rows.join("")).toMatchFileSnapshot(
    path,
  );
});
