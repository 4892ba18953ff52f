import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FORMULA_FIELDS, formulaReference } from "../../src/query/bases/reference.js";
import { PROJECT } from "../support/folders.js";
import { open } from "../support/in-process.js";

const code = (text) => `\`${text}\``;
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

// `vitest run --update` rewrites the lists.
test("the manual lists every field and function", async () => {
  const path = join(PROJECT, "docs/formulas.md");
  const [prose] = readFileSync(path, "utf8").split("## Fields\n");
  const fields = FORMULA_FIELDS.map(([type, names]) => [type, names.map(code).join(", ")]);
  const functions = formulaReference().map(({ signature, about }) => [code(signature), about]);
  const lists = [
    "## Fields",
    table(["Type", "Fields"], fields),
    "## Functions and methods",
    "An argument with `?` may be left out. A method of a file works on a link too.",
    table(["Call", "Gives"], functions),
  ];
  await expect(`${prose}${lists.join("\n\n")}\n`).toMatchFileSnapshot(path);
});

test("check_tool lists every function", async () => {
  const guide = await open({ "a.md": "A" }).text("check_tool", { topic: "functions" });
  for (const { signature } of formulaReference()) expect(guide).toContain(`\n${signature}: `);
  expect(guide).toContain("file.hasTag(...any)");
  expect(guide.length).toBeLessThan(6_000);
});
