import { expect, test } from "vitest";
import { tablesIn } from "../../src/parser/tables.js";

const DEFINITIONS = "[web]: https://example.com\n[plan]: plan.md\n[^1]: A note";
const cellOf = (typed: string) =>
  tablesIn(`| A |\n|---|\n| ${typed} |\n\n${DEFINITIONS}`).tables[0].rows[0].cells[0];
const textsIn = (text: string) =>
  tablesIn(text).tables.map(({ rows }) =>
    rows.map(({ cells }) => cells.map((cell) => cell.map((item) => item.text).join()).join(";")),
  );

test("a table has its headers as shown, and each row its line", () => {
  const text = "---\na: b\n---\nIntro\n**Plan** | | Price<br>(EUR)\n-|:-|-:\nFree | x | 0\nTeam | | 12";
  expect(tablesIn(text, 4)).toMatchObject({
    isComplete: true,
    tables: [
      { line: 5, lastLine: 8, headers: ["Plan", "", "Price (EUR)"], rows: [{ line: 7 }, { line: 8 }] },
    ],
  });
});

test.for([
  ["", []],
  ["[**14**](https://example.com/a_(b))", ["14"]],
  ["[14][web], [web][] and [web], not [other]", ["14, web and web, not [other]"]],
  ["<https://example.com/a_b_>", ["https://example.com/a_b_"]],
  ["R&amp;D&nbsp;&lt;5", ["R&D <5"]],
  ["a \\| b `c \\| d`", ["a | b c | d"]],
  ["**a<br>b** <BR /> c<br><br>", ["a", "b", "c"]],
  ["`<br>` and `[^a]`", ["<br> and [^a]"]],
  ["12[^1]<br>13 [^1]<br>14^[about]<br>15<sup>[1](#n)</sup>", ["12", "13", "14", "15"]],
  ["12<sup>1</sup>", ["12¹"]],
  ["5 %%or 6%% <!-- 7 --> ![icon](a.png) ![logo][web]", ["5"]],
] as const)("the cell %j shows %j", ([typed, texts]) => {
  expect(cellOf(typed)).toEqual(texts.map((text) => ({ text })));
});

test("an item that is one link to a page is that link", () => {
  const typed =
    '[[Ada#Role\\|her]]<br>**[[Eva]]**<br>[*The* plan][plan]<br><a href="b.md">B</a><br>see [[Ada]]';
  expect(cellOf(typed)).toEqual([
    { text: "her", link: { kind: "wiki", target: "Ada", anchor: "Role" } },
    { text: "Eva", link: { kind: "wiki", target: "Eva", anchor: "" } },
    { text: "The plan", link: { kind: "path", target: "plan.md", anchor: "" } },
    { text: "B", link: { kind: "path", target: "b.md", anchor: "" } },
    { text: "see Ada" },
  ]);
});

test("a short row is filled out, and a long one cut", () => {
  expect(textsIn("|a|b|\n|-|-|\n|1|\n|1|2|3|\n||2|")).toEqual([["1;", "1;2", ";2"]]);
});

const TABLE = "| a | b |\n|---|---|\n| 1 | 2 |";
const below = (opening: string, margin: string) => `${opening}\n${TABLE.replace(/^/gm, margin)}`;

test.for([below("> [!note]", "> "), below("- Item", "  "), below("!!! note", "    ")])(
  "the table in %j is read",
  (text) => {
    expect(textsIn(text)).toEqual([["1;2"]]);
  },
);

test.for([
  `\`\`\`\n${TABLE}\n\`\`\``,
  below("Text\n", "    "),
  `%%\n${TABLE}\n\n%%`,
  `<!--\n\n${TABLE}\n\n-->`,
  `<!-- okf-view:snapshot 1 -->\n\n${TABLE}\n\n<!-- /okf-view:snapshot -->`,
])("the table in %j is not", (text) => {
  expect(textsIn(text)).toEqual([]);
});

test("rows in a comment are left out", () => {
  expect(textsIn(`${TABLE}\n%%\n| 3 | 4 |\n%%\n| 5 | 6 |`)).toEqual([["1;2", "5;6"]]);
});
