import { readFileSync } from "node:fs";
import { uniq } from "es-toolkit";
import { expect, test } from "vitest";
import { pagetools } from "../../support/command.js";
import { makeFolder } from "../../support/folders.js";
import { open } from "../../support/in-process.js";

const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
const brainWith = (text) => open({ "a.md": text, "b.md": "---\nn: 4\n---\n[[a]]\n" });
const read = async (text) => (await brainWith(text).text("read_page", { path: "a" })).replace(/^.*\n/, "");

test("the parser is loaded only for a page that needs it", () => {
  const loadsParser = (text, ...args) => {
    const { status, stderr } = pagetools(args, {
      cwd: makeFolder({ "a.md": text }),
      env: { NODE_DEBUG: "esm" },
    });
    expect(status).toBe(0);
    const loaded = uniq(stderr.match(/file:\S+\/dist\/[\w-]+\.js/g));
    return loaded.some((url) => readFileSync(new URL(url), "utf8").includes("FLATTEN"));
  };
  const plain = `\`= 0\`\n\n${fence("dataviewjs", "x")}`;
  expect(loadsParser(plain, "call", "read_page", "path=a")).toBe(false);
  expect(loadsParser(plain, "validate")).toBe(false);
  expect(loadsParser("`= 1 + 1`", "call", "read_page", "path=a")).toBe(true);
});

test("what follows a fence at once does not join its table", async () => {
  const table = "| n |\n| --- |\n| 4 |";
  const block = fence("dataview", "TABLE WITHOUT ID n WHERE n");
  expect(await read(`${block}\n${block}\nAfter`)).toBe(`${table}\n\n${table}\n\nAfter`);
});

test("a fence is computed in its place, with its page as `this`", async () => {
  const quoted = `> [!note]\n> ${fence("dataview", "TABLE n\nFROM [[]]").replaceAll("\n", "\n> ")}\n\nAfter`;
  expect(await read(quoted)).toBe("> [!note]\n> | File | n |\n> | --- | --- |\n> | [b](b.md) | 4 |\n\nAfter");
  expect(await brainWith(quoted).text("read_page", { path: "a", raw: true })).toContain(quoted);
});

test("an inline query is followed by its notes", async () => {
  expect(await read("`= this.file.nme`.")).toBe(
    "- (`this.file.nme` has no value here. Hint: did you mean `name`?).",
  );
  expect(await read('`= [[b]].n > "3"`')).toMatch(/^false \(As in Dataview, `>` goes by type alone/);
});

test("an inline query gives its value, and other code that starts with `=` stays", async () => {
  expect(
    await read(
      "`= [[b]].n * 2`, `=this.file.link`, `= this.no`, `= 6 * 7`; `= 0`, `= default`, `=SUM(A1:A9)`",
    ),
  ).toBe("8, [a](a.md), -, 42; `= 0`, `= default`, `=SUM(A1:A9)`");
});

test.each([
  [fence("dataviewjs", "dv.paragraph(6 * 7)"), "\n(Not computed. DataviewJS is never run.)"],
  [fence("tasks", "not done"), "\n(Not computed. A query of the Tasks plug-in is never run.)"],
  [fence("query", "tag:#a"), "\n(Not computed. An embedded search is never run.)"],
  ["So `$= dv.current()`", " (Not computed. DataviewJS is never run.)"],
  ["On <% tp.date.now() %>", " (Not computed. Templater is never run.)"],
  [
    fence("dataview", "LIST\nORDER BY n"),
    "\n(Not computed. Line 3: `BY` stands where an operator or a command should.)",
  ],
  [
    fence("dataview", "LIST n - file"),
    "\n(Not computed. `n - file` fails in every row, as `-` does not work on no value and a map.)",
  ],
  ["`= lower(this)`", " (Not computed. `lower(this)` fails, as `lower` needs text and gets a map.)"],
  [
    "`= abs(x)`",
    " (Not computed. Line 1: There is no function `abs`. Line 1: An inline query has no row, so `x` is no field.)",
  ],
])("%j stays as typed, and says that it is not computed", async (source, note) => {
  expect(await read(`${source}\n\nAfter`)).toBe(`${source}${note}\n\nAfter`);
});

test("validate warns of a broken query at its range", async () => {
  const text = `- ${fence("dataview", 'LIST "e\u0301" + lenght(n)').replaceAll("\n", "\n  ")}\n\nSo \`= this.\`\n\n${fence("dataview", "LIST")}`;
  const { diagnostics } = await brainWith(text).report();
  expect(diagnostics.filter(({ code }) => code === "bad-query")).toMatchObject([
    { severity: "warning", line: 2, column: 15, endLine: 2, endColumn: 21, hint: "did you mean `length`?" },
    {
      severity: "warning",
      line: 5,
      column: 4,
      endColumn: 13,
      message: "The query ends where a name should follow.",
    },
  ]);
});

test("a page computes only so many queries, and says so once", async () => {
  const result = await read(Array(53).fill(fence("dataview", 'LIST FROM "b"')).join("\n\n"));
  expect(result.match(/\(b\.md\)/g)).toHaveLength(50);
  expect(result.match(/at most 50/g)).toHaveLength(1);
});
