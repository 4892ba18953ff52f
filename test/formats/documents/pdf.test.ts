import { expect, test } from "vitest";
import { drawText, makeLockedPdf, makePdf, SCANNED_PAGE, streamOf } from "./make.js";
import { paragraphs, read, textOf } from "./read.js";

const BODY = "Either party may end this agreement with notice.";

test("each page is a heading, and a gap starts a paragraph", async () => {
  expect(await textOf("pdf", makePdf(["One line\nand the next\n\nAnother", "", "Last"]))).toBe(
    paragraphs("# Page 1", "One line\nand the next", "Another", "# Page 2", "# Page 3", "Last"),
  );
});

test("large or bold lines are headings", async () => {
  const content = [
    drawText("Lease", { y: 740, size: 20 }),
    drawText("Notice", { y: 700, font: "Bold" }),
    drawText(BODY, { y: 687 }),
    drawText("This is stressed.", { y: 650, font: "Bold" }),
  ].join("");
  expect(await textOf("pdf", makePdf([{ content }]))).toBe(
    paragraphs("# Page 1", "## Lease", "### Notice", BODY, "This is stressed."),
  );
});

test("a word broken at the end of a line is whole, and a compound keeps its hyphen", async () => {
  const page = "The agree-\nment is long-\nterm, as a long-term one with Anglo-\nSaxon roots";
  expect(await textOf("pdf", makePdf([page]))).toContain(
    "The agreement is long-term, as a long-term one with Anglo-Saxon roots",
  );
});

test.for([
  [
    "under a header are a table",
    ["Item", "Count", "Price"],
    "| Item | Count | Price |\n| --- | --- | --- |\n| Oak desk | 2 | 300 |\n| Lamp |  | 40 |",
  ],
  ["with no header stay lines", ["Chair", "4", "90"], "Chair 4 90\nOak desk 2 300\nLamp 40"],
] as const)("columns %s", async ([, first, expected]) => {
  const content = [first, ["Oak desk", "2", "300"], ["Lamp", "", "40"]]
    .flatMap((row, line) =>
      row.map((cell, column) => drawText(cell, { x: 72 + column * 120, y: 700 - line * 14 })),
    )
    .join("");
  expect(await textOf("pdf", makePdf([{ content }]))).toBe(paragraphs("# Page 1", expected));
});

test("a power is no digit of its number", async () => {
  const content =
    "BT /Plain 10 Tf 72 700 Td (Up to 10) Tj /Plain 7 Tf 4 Ts (6) Tj /Plain 10 Tf 0 Ts ( cells) Tj ET";
  expect(await textOf("pdf", makePdf([{ content }]))).toContain("Up to 10⁶ cells");
});

test("right-to-left text is in reading order, with its ligatures", async () => {
  const glyphs = "3 beginbfchar <61> <0645> <62> <06440627> <63> <0633> endbfchar";
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${glyphs} endcmap`;
  const fonts = "/Arabic << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 3 0 R >>";
  const pdf = makePdf([{ content: drawText("abc", { font: "Arabic" }) }], {
    fonts,
    objects: [streamOf(map)],
  });
  expect(await textOf("pdf", pdf)).toBe(paragraphs("# Page 1", "سلام"));
});

test("comments and filled fields are read", async () => {
  const objects = [
    "<< /Type /Annot /Subtype /Text /Rect [0 0 9 9] /T (Ada) /Contents (Too short) >>",
    "<< /Type /Annot /Subtype /Widget /Rect [0 0 9 9] /FT /Tx /T (Tenant) /V (Grace) >>",
  ];
  const page = { content: drawText(BODY), entries: "/Annots [3 0 R 4 0 R]" };
  expect(await textOf("pdf", makePdf([page], { objects, catalog: "/AcroForm << /Fields [4 0 R] >>" }))).toBe(
    paragraphs("# Page 1", BODY, "> Comment by Ada: Too short", "Tenant: Grace"),
  );
});

test("scanned pages among others are named", async () => {
  expect(await read("pdf", makePdf([SCANNED_PAGE, BODY, SCANNED_PAGE]))).toMatchObject({
    notes: ["There is only a scan or a picture on 2 pages (1, 3), and no OCR."],
  });
});

test("a scan, a password and damage each say so, and the next file is read", async () => {
  expect(await textOf("pdf", makePdf([SCANNED_PAGE]))).toMatch(/^no-text: .*scan/);
  expect(await textOf("pdf", makeLockedPdf())).toBe("password: needs a password");
  expect(await textOf("pdf", makePdf([BODY]).subarray(0, 90))).toMatch(/^damaged/);
  expect(await textOf("pdf", makePdf([BODY]))).toContain(BODY);
});
