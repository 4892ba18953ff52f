import { expect, test } from "vitest";
import { makeXlsx } from "./make.js";
import { paragraphs, read, textOf } from "./read.js";

test.for([
  ["noise after 15 digits", 0.1 + 0.2, 0.3, "0.3"],
  ["a boolean", false, false, "FALSE"],
  ["a date", new Date("2026-01-31"), { date: "2026-01-31" }, "2026-01-31"],
  ["a moment", new Date("2026-01-31T09:30Z"), { date: "2026-01-31T09:30:00" }, "2026-01-31 09:30:00"],
  ["a Strict date", '<c t="d"><v>2026-01-31T00:00:00Z</v></c>', { date: "2026-01-31" }, "2026-01-31"],
  ["a share", '<c s="2"><v>0.07</v></c>', 0.07, "7%"],
  ["a time", '<c s="3"><v>0.75</v></c>', "18:00:00", "18:00:00"],
  ["a padded number", '<c s="4"><v>501</v></c>', 501, "00501"],
  ["digits as text", "007", "007", "007"],
  ["a formula", "<c><f>SUM(B:B)</f><v>12</v></c>", 12, "12"],
  ["an error", '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', { error: "#DIV/0!" }, "\\#DIV/0!"],
  [
    "runs with a reading",
    '<c t="inlineStr"><is><r><t>東</t></r><r><t>京_x000A_x</t></r><rPh><t>とう</t></rPh></is></c>',
    "東京\nx",
    "東京<br>x",
  ],
] as const)("a cell with %s", async ([, cell, value, text]) => {
  expect(await read("xlsx", makeXlsx({ Q1: [[cell]] }))).toMatchObject({
    markdown: `# Q1\n\n| ${text} |\n| --- |\n`,
    sheets: [{ name: "Q1", rows: [{ cells: [value] }] }],
  });
});

test("dates may count from 1904", async () => {
  const workbook = makeXlsx({ Q1: [['<c s="1"><v>1</v></c>']] }, '<workbookPr date1904="1"/>');
  expect(await textOf("xlsx", workbook)).toContain("1904-01-02");
});

test("a title stands above the table, and empty rows and columns go", async () => {
  const far = (row: number) => `<c r="XFD${row}"><v>${row}</v></c>`;
  expect(
    await read(
      "xlsx",
      makeXlsx({ Q1: [[null, "Budget"], [], [null, "Team", far(3)], [null, "Ops", far(4)]] }),
    ),
  ).toMatchObject({
    markdown: paragraphs("# Q1", "Budget", "| Team | 3 |\n| --- | --- |\n| Ops | 4 |\n"),
    sheets: [
      { columns: ["B", "XFD"], rows: [{ number: 1, cells: ["Budget", null] }, { number: 3 }, { number: 4 }] },
    ],
  });
});

test("a merged label is in each of its rows, and a merged amount only in the first", async () => {
  const rows = [
    ["Team", "Cost", "Who"],
    ["Ops", 5, "Ada"],
    [null, null, "Bo"],
  ];
  const after = '<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="B2:B3"/></mergeCells>';
  expect(await textOf("xlsx", makeXlsx({ Q1: { rows, after } }))).toContain(
    "| Ops | 5 | Ada |\n| Ops |  | Bo |",
  );
});

test("a formula with no stored result is named", async () => {
  expect(await read("xlsx", makeXlsx({ Q1: [["Sum", "<c><f>1+1</f><v/></c>"]] }))).toMatchObject({
    notes: [expect.stringContaining("No result is stored for 1 formula")],
  });
});

test("a thread of comments replaces the note that repeats it", async () => {
  const note = (cell: string, text: string) =>
    `<comment ref="${cell}" authorId="0"><text><t>${text}</t></text></comment>`;
  const related = {
    notes: {
      type: "comments",
      xml: `<comments><author>Ada</author>${note("A1", "Check")}${note("B1", "Repeat")}</comments>`,
    },
    threads: {
      type: "threadedComment",
      xml: '<all><threadedComment ref="B1"><text>Agreed</text></threadedComment></all>',
    },
  };
  expect(await textOf("xlsx", makeXlsx({ Q1: { rows: [], related } }))).toBe(
    paragraphs("# Q1", "> Comment on A1 by Ada: Check", "> Comment on B1: Agreed"),
  );
});
