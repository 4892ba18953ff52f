import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isInflection, stemOf } from "../../src/search/stem.js";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";

const files = {
  "both.md": "Account abstraction lets contracts pay.",
  "plural.md": "Abstractions help.\n\nSo do accounts.",
  "stem.md": "## Abstract\n\nAn account has a balance.",
  "other.md": "The weather is fine.",
  "flag.md": "Run `find . -name x`.",
  "door.md": "Find the door, and name it.",
  "ticket.md": "OPS-142 is about sign in.",
  "decoy.md": "OPS 7 of 142 is about sign-in.",
  "sign.md": "A road sign.",
};
const found = async (query, more = {}) =>
  (await open(files).paths("search_pages", { query, ...more })).sort();

test("a search says how many pages have every word, and marks the others", async () => {
  const brain = open(files);
  const text = await brain.text("search_pages", { query: "account abstraction" });
  expect(text).toContain("Found 2 pages with every word and 1 with some");
  expect(text.split("\n").filter((line) => line.includes("partial match"))).toEqual([
    expect.stringContaining("(stem.md)"),
  ]);
  expect(await brain.text("search_pages", { query: "weather door" })).toContain("No page has every word.");
  expect(await brain.text("search_pages", { query: "the weather" })).toContain("Found 1 page, the best");
});

test.each([
  ["OPS-142", ["ticket.md"]],
  ["sign-in", ["decoy.md", "ticket.md"]],
  ["find -name", ["flag.md"]],
  ['"account abstraction"', ["both.md"]],
  ["wether", []],
])("the pages with every word of %s", async (query, paths) => {
  const { reader } = await open(files).brain.snapshot();
  const matches = await reader.search(query);
  const { pages } = matches.best(10, (_, hasEveryWord) => hasEveryWord);
  expect(pages.map(({ path }) => path).sort()).toEqual(paths);
});

test.each([
  ["policy", "policies", true],
  ["apply", "applied", true],
  ["stop", "stopping", true],
  ["class", "classes", true],
  ["use", "using", true],
  ["agree", "agreed", true],
  ["need", "needed", true],
  ["speed", "speeding", true],
  ["string", "strings", true],
  ["key", "keys", true],
  ["abstract", "abstraction", false],
  ["general", "generation", false],
  ["universe", "university", false],
  ["active", "activity", false],
])("%s and %s are one word: %s", (a, b, isSame) => {
  expect(stemOf(a) === stemOf(b) && isInflection(a, b)).toBe(isSame);
});

test.each([
  ["account -abstraction", ["stem.md"]],
  ['account -"account abstraction"', ["plural.md", "stem.md"]],
  ["account -“account abstraction” -balance", ["plural.md"]],
  ["sign -OPS-142", ["decoy.md", "sign.md"]],
  ["-account -find -sign", ["other.md"]],
  ["account -abstracton", ["both.md", "plural.md", "stem.md"]],
  ["find -name", ["door.md", "flag.md"]],
  ["find --door", ["door.md", "flag.md"]],
  ["find - door", ["door.md", "flag.md"]],
  ['find -"name"', []],
  ['"find . -name"', ["flag.md"]],
])("%s finds %j", async (query, paths) => {
  expect(await found(query)).toEqual(paths);
});

test("an exclusion holds for every wording, and the reply names it", async () => {
  expect(await found("balance -contracts", { also: ["abstraction"] })).toEqual(["plural.md", "stem.md"]);
  expect(await open(files).text("search_pages", { query: "account -balance" })).toContain(
    "Pages with `balance` are left out.",
  );
});

test("an input's value is never an exclusion", async () => {
  const block = (query) => toolPage(`input: words\nop: search_pages\narg: query = ${query}`);
  const brain = open({
    ...files,
    "tools/plain.md": block("{{words}}"),
    "tools/exact.md": block('"{{words}}"'),
  });
  for (const words of ["weather -balance", 'weather -"balance"', '-balance "weather"'])
    expect((await brain.paths("tool_plain", { words })).sort()).toEqual(["other.md", "stem.md"]);
  expect(await brain.paths("tool_exact", { words: "find . -name" })).toEqual(["flag.md"]);
});

test("a page under tools/ with no block is found, and marked", async () => {
  const brain = open({ "docs/tools/cli.md": "---\ndescription: The command line.\n---\nQuokka." });
  expect(await brain.text("search_pages", { query: "quokka" })).toMatch(
    /\(docs\/tools\/cli\.md\).* · tool\n/,
  );
});

test("a search is right after an edit so large that the index is compacted", async () => {
  const { folder, paths } = open({ "big.md": `kiwi ${"filler ".repeat(120_000)}`, "small.md": "kiwi plum" });
  const found = async (query) => (await paths("search_pages", { query })).sort();
  expect(await found("kiwi")).toEqual(["big.md", "small.md"]);
  writeFileSync(join(folder, "big.md"), "plum mango");
  expect([await found("kiwi"), await found("plum"), await found("mang"), await found("filler")]).toEqual([
    ["small.md"],
    ["big.md", "small.md"],
    ["big.md"],
    [],
  ]);
});

test("every page with a tool block is left out, wherever it lies among the others", async () => {
  const tool = `${toolPage("op: list_pages")}\nkiwi`;
  const pages = { "a.md": "kiwi", "m/tools/note.md": "kiwi", "z.md": "kiwi" };
  const { paths } = open({ ...pages, "b/tools/x.md": tool, "m/tools/y.md": tool, "tools/z.md": tool });
  expect((await paths("search_pages", { query: "kiwi" })).sort()).toEqual(Object.keys(pages));
});
