import { expect, test } from "vitest";
import { textOf } from "../../src/screens/markup.js";
import { makePdf, makeXlsx } from "../formats/documents/make.js";
import { PIXEL, toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";
import { screenOf, sketch } from "./sketch.js";

const BIG = `id,name\n${Array.from({ length: 3_000 }, (_, index) => `${index},Row ${index}`).join("\n")}`;
const FILES = {
  "pagetools.json": '{ "data": ["*.yaml"] }',
  "a.md": "[[lease.pdf#page=2]] ![[lease.pdf]] [[dot.png]]\n\n| name | id |\n|-|-|\n| Ada | 1 |\n| Eva | 2 |",
  "staff.csv": 'Our staff\r\n\r\nname;note;id\r\nAda;"two\r\nlines";1\r\n\r\nEva;walrus;2\r\nIda;;3\r\n',
  "big.csv": BIG,
  "staff.yaml": "- name: Ada\n  id: 1\n- name: Eva\n  id: 2",
  "staff.xlsx": makeXlsx({
    Q1: [
      ["name", "id"],
      ["Bo", 9],
    ],
    Q2: [["Staff"], [], ["name", "id"], ["Ada", 1], ["Eva", 2], [], ["Ida", 3]],
  }),
  "lease.pdf": makePdf(["Rent is due", "First words\n\nNotice takes a month"]),
  "dot.png": PIXEL,
  "tools/find.md": toolPage("input: words\nop: search_pages\narg: query = {{words}}"),
  "tools/grep.md": toolPage("input: words\nop: search_pages\narg: pattern = {{words}}"),
  "tools/both.md": toolPage("op: read_page\narg: path = [a.md, gone.md]"),
};

function* nodesIn(markup) {
  for (const node of markup) {
    yield node;
    yield* nodesIn(node.children ?? []);
  }
}

/** The text of the block that a link opens at. */
async function textAt(brain, { path, ...at }) {
  const { page, place } = await screenOf(brain, { page: path, at });
  const block = [...nodesIn(page.body.parts)].findLast(({ line }) => line <= place.line);
  return block.kind === "code" ? block.text.split("\n")[place.line - block.line] : textOf([block]);
}

test("a row of a table, a data file or a sheet, and a matching line, link to where they stand", async () => {
  const brain = open(FILES, { isOneOff: true });
  for (const [view, text] of [
    ["kind: rows\nof: a.md\nwhere: id = 2", "Eva2"],
    ["kind: rows\nof: staff.csv\nwhere: id = 2", "Evawalrus2"],
    ["kind: rows\nof: big.csv\nwhere: id = 2500", "2500Row 2500"],
    ["kind: rows\nof: staff.yaml\nwhere: id = 2", "- name: Eva"],
    ["kind: rows\nof: staff.xlsx#Q2\nwhere: id = 2", "Eva2"],
    ["kind: lines\npattern: walrus", "Evawalrus2"],
    ["kind: lines\npattern: Notice takes", "Notice takes a month"],
  ]) {
    const { outcome } = await screenOf(brain, {
      tool: "query_pages",
      arguments: { view: `${view}\nas: table` },
    });
    const { to } = outcome.steps[0].groups[0].rows[0].markup.flat().find((node) => node?.kind === "link");
    expect(await textAt(brain, to), view).toBe(text);
  }
});

test("a hit in a file leads to its place", async () => {
  const brain = open(FILES, { isOneOff: true });
  for (const [tool, words, text] of [
    ["tool_find", "notice", "Notice takes a month"],
    ["tool_find", "walrus", "Evawalrus2"],
    ["tool_grep", "walrus", "Evawalrus2"],
    ["tool_grep", "id: 2", "  id: 2"],
  ]) {
    const { outcome } = await screenOf(brain, { tool, arguments: { words } });
    const places = outcome.steps[0].entries[0].excerpts.flatMap(({ section }) => section?.to ?? []);
    expect(await textAt(brain, places[0]), `${tool} ${words}`).toContain(text);
  }
});

test("a page links to a document's part, to one that it embeds and to a picture", async () => {
  const brain = open(FILES);
  const [links] = (await screenOf(brain, { page: "a.md" })).page.body.parts;
  expect(sketch([links])).toBe(
    "<p><link lease.pdf#page=2>lease.pdf#page=2</link> <link lease.pdf>lease.pdf</link> <link dot.png>dot.png</link></p>",
  );
  expect(await textAt(brain, links.children[0].to)).toBe("Page 2");
  const { page, backlinks } = await screenOf(brain, { page: "dot.png" });
  expect(sketch(page.body.parts)).toBe("<p><img></img></p><p>A picture of 1 × 1 pixels.</p>");
  expect(backlinks.total).toBe(1);
});

test("a long file is shown a part at a time, each with its header, and no row is skipped either way", async () => {
  const brain = open(FILES);
  for (const [label, start] of [
    ["Show the next part", 1],
    ["Show the part before", 3_002],
  ]) {
    const seen = new Set();
    for (let line = start; line; ) {
      const nodes = [...nodesIn((await screenOf(brain, { page: "big.csv", at: { line } })).page.body.parts)];
      const rows = nodes.filter(({ tag }) => tag === "tr").map((row) => textOf([row]));
      expect([rows[0], rows.length <= 1_001]).toEqual(["idname", true]);
      for (const row of rows) seen.add(row);
      line = nodes.find(({ children }) => children?.[0] === label)?.to.line;
    }
    expect(seen.size).toBe(3_001);
  }
});

test("a matching line is shown exactly as it is stored", async () => {
  const line = "- **a** <!-- walrus -->";
  const brain = open({ "a.md": line, "tools/grep.md": FILES["tools/grep.md"] });
  const hits = await screenOf(brain, { tool: "tool_grep", arguments: { words: "walrus" } });
  expect(hits.outcome.steps[0].entries[0].excerpts[0].lines).toEqual([[line]]);
  const rows = await screenOf(brain, {
    tool: "query_pages",
    arguments: { view: "kind: lines\npattern: walrus" },
  });
  expect(rows.outcome.steps[0].groups[0].rows[0].task.markup).toEqual([line]);
});

test("several pages in one read are shown in turn, and a missing one is named", async () => {
  const { outcome } = await screenOf(open(FILES), { tool: "tool_both" });
  expect(outcome.steps).toMatchObject([{ path: "a.md" }, { text: expect.stringContaining("gone.md") }]);
});
