import { expect, test } from "vitest";
import { readResource } from "../../src/catalogue/resources.js";
import { open } from "../support/in-process.js";

test("a page resource says that it leaves comments out, and only if it does", async () => {
  const { brain } = open({ "a.md": "Kept <!-- dropped -->\n", "b.md": "Plain\n" });
  const snapshot = await brain.snapshot();
  const textOf = async (path: string) => (await readResource(snapshot, `page:///${path}`))?.text;
  expect(await textOf("a.md")).toMatch(/^Kept\s+Comments are left out/);
  expect(await textOf("b.md")).toBe("Plain\n");
});
