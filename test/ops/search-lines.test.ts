import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { toolPage } from "../support/folders.js";
import { open, pathsIn } from "../support/in-process.js";

const FILES = {
  "a.md":
    "---\nticket: OPS-1\nstatus: open\n---\n# A\n\n## Notes\n\n`OPS-2` and OPS-1\n\n## Notes\n\n<!-- OPS-3 -->\n",
  "b.md": "The roof leaks: OPS-1, not ops-9.\n",
  "data/stock.csv": "item;ticket\njars;OPS-4\n",
  "keys.yaml": "token: OPS-5\n",
};
const pattern = "OPS-\\d+";

test("a pattern gives the stored lines by page and section, with exact counts", async () => {
  const { text } = open(FILES);
  const reply = await text("search_pages", { pattern });
  expect(reply.replace(/ · .*/g, "").split("\n")).toEqual([
    "Found 5 lines in 2 pages and 1 file.",
    "",
    "- [A](a.md)",
    "  line 2: ticket: OPS-1",
    '  section "Notes", line 9: `OPS-2` and OPS-1',
    '  section "Notes-1", line 13: <!-- OPS-3 -->',
    "- [b](b.md)",
    "  line 1: The roof leaks: OPS-1, not ops-9.",
    "- [stock.csv](data/stock.csv)",
    "  line 2: jars;OPS-4",
  ]);
  expect(await text("search_pages", { pattern: "ops-1" })).toMatch(/^No line matches.*"data"/);
  expect(await text("search_pages", { pattern: "(?i)ops-1" })).toContain("3 lines in 2 pages");
});

test("a query and the filters narrow the pages", async () => {
  const { paths } = open(FILES);
  expect(await paths("search_pages", { pattern, query: "roof" })).toEqual(["b.md"]);
  expect(await paths("search_pages", { pattern, where: "status = open" })).toEqual(["a.md"]);
  expect(await paths("search_pages", { pattern, prefix: "data/" })).toEqual(["data/stock.csv"]);
});

test("the counts cover what a reply leaves out, and a cursor goes on", async () => {
  const { text } = open(Object.fromEntries(range(10, 22).map((name) => [`${name}.md`, "x\n".repeat(200)])));
  const first = await text("search_pages", { pattern: "x" });
  expect(first).toMatch(/^Found 2,400 lines in 12 pages\..*`kind: lines`.*and 190 more lines.*cursor: 10$/s);
  expect(pathsIn(await text("search_pages", { pattern: "x", cursor: "10" }))).toEqual(["20.md", "21.md"]);
});

test.each([
  ["f(x", "unterminated group"],
  ["a(?i)b", "only at its start"],
  ["[[:digit:]]", "named class"],
  ["a".repeat(1_001), "at most 1,000"],
])("a pattern that cannot be read is refused with the cause", async (typed, cause) => {
  expect(await open(FILES).refusal("search_pages", { pattern: typed })).toContain(cause);
});

test("a view has the same lines as rows", async () => {
  const { text } = open(FILES);
  const query = (keys) => text("query_pages", { view: `kind: lines\npattern: ${pattern}\n${keys}` });
  const table = await query("as: table\ncolumns: line, heading, match, status, title");
  expect(table).toContain("| 9 | Notes | OPS-2, OPS-1 | open | [A › Notes](a.md) |");
  expect(table).toContain("| 2 |  | OPS-4 |  | [stock.csv](data/stock.csv) |");
  expect(await query("group-by: match\nas: count")).toMatch(/\*\*5\*\* lines.*OPS-1: 3/s);
  expect(pathsIn(await query("of: stock.csv"))).toEqual(["data/stock.csv"]);
  expect(await query("under: data")).not.toContain("No page is under");
  expect(await text("query_pages", { view: "kind: lines\nof: a\nas: count" })).toContain("**9** lines");
});

test.each(["view:\nkind: lines\npattern: ^v{{version}}$", "op: search_pages\narg: pattern = ^v{{version}}$"])(
  "an input is plain text in %j",
  async (block) => {
    const { paths } = open({
      "a.md": "v1.2",
      "b.md": "v132",
      "tools/t.md": toolPage(`input: version\n${block}`),
    });
    expect(await paths("tool_t", { version: "1.2" })).toEqual(["a.md"]);
    expect(await paths("tool_t", { version: "(|.*" })).toEqual([]);
  },
);

test("a caller's counts are of their own pages and files", async () => {
  const caller = { kind: "user", name: "bo", groups: [] };
  const count = (policy) => open(FILES, { caller, policy: () => policy }).text("search_pages", { pattern });
  expect(await count({ access: [{ path: "a.md", allow: [] }] })).toContain("Found 1 line in 1 page.");
  expect(await count({ fileReaders: ["user:bo"] })).toContain("Found 5 lines in 2 pages and 1 file.");
});

test("`since` and `prefix` select among files as among pages", async () => {
  const { text } = open(FILES);
  expect(await text("search_pages", { pattern, since: "7d", prefix: "data/" })).toMatch(
    /^Found 1 line in 1 file\.\n/,
  );
});
