import { test } from "vitest";
import { signatureOf } from "../../../src/query/check.js";
import { functions } from "../../../src/query/dataview/functions.js";
import { code, expectGenerated } from "../../support/manual.js";

test("the manual lists every function", async () => {
  const calls = Object.entries(functions).map(([name, builtin]) => code(signatureOf(name, builtin, false)));
  await expectGenerated("docs/dataview.md", { Functions: calls.join(",\n") });
});
