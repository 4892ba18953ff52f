import { expect, test } from "vitest";
import { READ_TOOLS } from "../../src/catalogue/built-in/read-tools.js";
import { open, pathsIn } from "../support/in-process.js";

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

test("the overview gives folders, fields with their types and commonest values, and tags", async () => {
  const files = many(3, (n) => [`deals/${n}.md`, `---\narr: $${n}\nstage: ${n ? "won" : "lost"}\n---\n#big`]);
  const text = await open(files).text("query_pages");
  for (const part of [
    "deals/ (3)",
    "- arr (number, 3)",
    "- stage (text, 3): won, lost",
    "big (3)",
    "group-by:",
  ])
    expect(text).toContain(part);
});

test("the overview stays under 3,000 characters, however much a brain has", async () => {
  const long = "long-name-".repeat(15);
  const files = {
    ...many(200, (n) => [`${long}${n}/a.md`, `---\n${long}${n}: ${long}\ntags: [${long}${n}]\n---\n`]),
    ...many(30, (n) => [`${n}.${["pdf", "docx", "xlsx", "pptx", "txt"][n % 5]}`, ""]),
  };
  const text = await open(files).text("query_pages");
  expect(text).toContain("Documents: 6 .pdf");
  expect(text.length).toBeLessThan(3_000);
});

test("every mistake in a view comes back at once, with its line and a hint", async () => {
  const view = "knid: tasks\nformula: x = size.rond()\nsummary: avg(x)\nformula: a = b\nformula: b = a";
  const lines = (await open({ "a.md": "" }).refusal("query_pages", { view })).split("\n");
  expect(lines.slice(1)).toEqual([
    expect.stringMatching(/^1:1 error .* did you mean `kind`\?$/),
    expect.stringMatching(/^2:19 error .* did you mean `round`\?$/),
    expect.stringMatching(/^3:10 error .* did you mean `average`\?$/),
    expect.stringMatching(/^5:14 error .* in a circle: `a` → `b` → `a`/),
  ]);
});

test("a cursor goes on until every row was given once", async () => {
  const brain = open(
    many(300, (n) => [`${n}.md`, `---\nnote: ${"word ".repeat(60)}\ngroup: ${n % 7}\n---\n`]),
  );
  const [paths, view] = [[], "describe: note\ngroup-by: group"];
  let [cursor, calls] = ["", 0];
  do {
    const text = await brain.text("query_pages", { view, cursor });
    paths.push(...pathsIn(text));
    cursor = /cursor: (\d+)$/.exec(text)?.[1];
    calls++;
  } while (cursor);
  expect([paths.length, new Set(paths).size, calls]).toEqual([300, 300, 3]);
});

test("`this` is the page that path names", async () => {
  const brain = open({ "a.md": "[[b]]", "b.md": "", "c.md": "" });
  const view = "formula: cites = file.hasLink(this)\nwhere: cites = true";
  expect(await brain.paths("query_pages", { view, path: "b" })).toEqual(["a.md"]);
});

test("the read-only built-in definitions stay under 10,000 characters", () => {
  const definitions = READ_TOOLS.map(({ definition }) => definition);
  expect(definitions.map(({ name }) => name)).toContain("query_pages");
  expect(JSON.stringify(definitions).length).toBeLessThan(10_000);
});

test("check_tool lists the functions of formulas", async () => {
  expect(await open({ "a.md": "" }).text("check_tool", { topic: "functions" })).toContain("startsWith(");
});

test("51 conditions are refused with the limit", async () => {
  const where = Array.from({ length: 51 }, (_, n) => `a != ${n}`);
  expect(await open({ "a.md": "" }).refusal("list_pages", { where })).toContain("at most 50 conditions");
});
