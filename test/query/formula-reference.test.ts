import { expect, test } from "vitest";
import { FORMULA_FIELDS, formulaReference } from "../../src/query/bases/reference.js";
import { open } from "../support/in-process.js";
import { code, expectGenerated, table } from "../support/manual.js";

test("the manual lists every field and function", async () => {
  const fields = FORMULA_FIELDS.map(([type, names]) => [type, names.map(code).join(", ")]);
  const functions = formulaReference().map(({ signature, about }) => [code(signature), about]);
  await expectGenerated("docs/formulas.md", {
    Fields: table(["Type", "Fields"], fields),
    "Functions and methods": table(["Call", "Gives"], functions),
  });
});

test("check_tool lists every function", async () => {
  const guide = await open({ "a.md": "A" }).text("check_tool", { topic: "functions" });
  for (const { signature } of formulaReference()) expect(guide).toContain(`\n${signature}: `);
  expect(guide).toContain("file.hasTag(...any)");
  expect(guide.length).toBeLessThan(6_000);
});
