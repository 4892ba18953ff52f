import { expect, test } from "vitest";
import { toolPage } from "../support/folders.js";
import { open } from "../support/in-process.js";

const files = {
  "a.md":
    '---\nreplaced-by: "[[b]]"\ndept: Roof\n---\n## Costs\n\n| Item | Unit cost |\n|---|---|\n| Saw | 3 |\n',
  "b.md": "---\nshelfs: 1\n---\n",
  "data/stock.csv": "item,shelf\njars,B4\n",
  "data/keys.yaml": "a: 1\n",
};

test.each([
  ["view:\nkind: rows\nof: a#Costs\ncolumns: unit cost, column 1, dept, line", []],
  ["view:\nkind: rows\nof: data/*.csv\nwhere: shelf = B4", []],
  ["input: x\nview:\nkind: rows\nof: data/{{x}}\nwhere: shelf = B4", []],
  ["view:\nkind: files\nunder: data\nsort: size", []],
  ["view:\nkind: backlinks\nof: keys.yaml", []],
  ["op: read_page\narg: path = [a, stock.csv]", []],
  ["view:\nof: a\nfollow: replaced-by\nwhere: depth < 3", []],
  ["view:\nof: a\nfollow: backlinks", []],
  [
    "view:\nkind: rows\nof: stock.csv\nfill: shelff",
    ["No row has the field `shelff`. did you mean `shelf`?"],
  ],
  ["view:\nkind: rows\ngroup-by: item\nhaving: sum(unit cots) > 1", [/`Unit cost`/]],
  ["view:\nof: a\nfollow: replaced_by", [/`replaced-by`/]],
  ["view:\nfollow: links", [/starts at this tool's own page/]],
  ["view:\nkind: rows\nof: keys.yaml", [/`data`/]],
  ["view:\nkind: rows\nof: dat/*.csv", [/No file matches/]],
  ["op: read_page\narg: path = [a, yew]", [/no page `yew`/]],
  ["view:\nunder: data", [/No page is under/]],
])("%j has the diagnostics %s", async (block, expected) => {
  const { diagnostics } = await open({ ...files, "tools/t.md": toolPage(block) }).report();
  expect(diagnostics.map(({ message, hint }) => `${message} ${hint}`)).toEqual(
    expected.map((words) => (typeof words === "string" ? words : expect.stringMatching(words))),
  );
});
