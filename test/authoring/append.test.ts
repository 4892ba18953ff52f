import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open } from "../support/in-process.js";

const TABLE = "| a | b |\n|-|-|\n| 1 | 2 |\n";
const FORMULA = "<!-- TBLFM: @>$2=sum(@I..@-1) -->\n";
const GRAPH = { "logseq/config.edn": "{}" };

async function appended(before: string, edit: object, settings = {}) {
  const { folder, text } = open({ ...settings, "pages/a.md": before });
  await text("write_page", { path: "pages/a.md", ...edit });
  return readFileSync(join(folder, "pages/a.md"), "utf8");
}

test.for([
  [TABLE, "| 3 | 4 |", "{: .wide }\n"],
  [TABLE, "| 3 | 4 |", FORMULA + FORMULA],
  [TABLE, "| 3 | 4 |", `${FORMULA}\n^id\n`],
  ["- a\n", "- b", "{:.steps}\n"],
  ["- a\n  {: .first }\n", "- b", ""],
])("after %j, %j joins above %j", async ([block, append, below]) => {
  expect(await appended(block + below, { append })).toBe(`${block}${append}\n${below}`);
});

test("of two sections with one name, the typed level chooses", async () => {
  const page = "## Notes\n\na\n\n### Notes\n\nb\n";
  expect(await appended(page, { section: "### Notes", append: "c" })).toBe(`${page}\nc\n`);
  expect(await appended(page, { section: "## Notes", append: "c" })).toBe(page.replace("a\n", "a\n\nc\n"));
});

test.for([
  ["- a\n\t- b", "one\ntwo", "- a\n\t- b\n- one\n  two\n"],
  ["- a\n\t- b\n", "\t- c", "- a\n\t- b\n\t- c\n"],
  ["- a\n\n| x |\n|---|\n| 1 |\n", "| 2 |", "- a\n\n| x |\n|---|\n| 1 |\n| 2 |\n"],
  ["Plain text.\n", "More.", "Plain text.\n\nMore.\n"],
])(
  "at the end of the Logseq page %j, %j is a block of its own, or joins its like",
  async ([before, append, after]) => {
    expect(await appended(before, { append }, GRAPH)).toBe(after);
  },
);
