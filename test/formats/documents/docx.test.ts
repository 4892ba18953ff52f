import { expect, test } from "vitest";
import { makeDocx, wordHeading, wordParagraph, wordRun, wordTable } from "./make.js";
import { paragraphs, textOf } from "./read.js";

const docx = (...args: Parameters<typeof makeDocx>) => textOf("docx", makeDocx(...args));
const item = (text: string, list: number, level = 0) =>
  wordParagraph(text, `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr>`);
const level = (index: number, format: string, text: string) =>
  `<w:lvl w:ilvl="${index}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;

const numbering = {
  type: "numbering",
  xml: `<w:numbering>
    <w:abstractNum w:abstractNumId="0">${level(0, "decimal", "%1.")}${level(1, "lowerLetter", "%1(%2)")}${level(2, "lowerRoman", "(%3)")}</w:abstractNum>
    <w:abstractNum w:abstractNumId="1">${level(2, "bullet", "o")}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>
    <w:num w:numId="3"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>
  </w:numbering>`,
};

test("a heading is known by its style in any language, also an inherited one", async () => {
  const xml = `<w:styles><w:style w:styleId="Kop2"><w:name w:val="heading 2"/></w:style>
    <w:style w:styleId="Own"><w:name w:val="Own"/><w:basedOn w:val="Kop2"/></w:style>
    <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style></w:styles>`;
  const styled = ["Kop2", "Own", "Loop"].map((id) => wordParagraph(id, `<w:pStyle w:val="${id}"/>`));
  expect(await docx([wordHeading("Top"), ...styled], { styles: { type: "styles", xml } })).toBe(
    paragraphs("# Top", "## Kop2", "## Own", "Loop"),
  );
});

test("clauses have the numbers that Word shows", async () => {
  const body = [
    item("A", 1),
    item("B", 1, 1),
    item("C", 1, 2),
    "Between",
    item("D", 2, 2),
    item("E", 1),
    item("F", 1, 1),
  ];
  expect(await docx([...body, item("G", 3), item("H", 3)], { numbering })).toBe(
    paragraphs(
      "1. A",
      "   - 1(a) B",
      "     - (i) C",
      "Between",
      "- D",
      "2. E",
      "   - 2(a) F",
      "7. G",
      "8. H",
    ),
  );
});

test("merged cells and a table in a cell keep the columns in place", async () => {
  const merged = (property: string, text = "") => `<w:tcPr>${property}</w:tcPr>${wordParagraph(text)}`;
  const table = wordTable([
    [merged('<w:gridSpan w:val="2"/>', "Who"), "Days"],
    [merged('<w:vMerge w:val="restart"/>', "Sales"), "a | b", "1"],
    [
      merged("<w:vMerge/>"),
      wordTable([
        ["x", "y"],
        ["z", "w"],
      ]),
      "2",
    ],
  ]);
  expect(await docx([table])).toBe(
    "| Who |  | Days |\n| --- | --- | --- |\n| Sales | a \\| b | 1 |\n| Sales | x; y<br>z; w | 2 |",
  );
});

test("tracked changes are accepted, and hidden text and field codes left out", async () => {
  const runs = [
    wordRun("Pay "),
    `<w:del>${wordRun("ten")}</w:del><w:moveFrom>${wordRun("moved")}</w:moveFrom>`,
    `<w:ins>${wordRun("10")}${wordRun("6", '<w:vertAlign w:val="superscript"/>')}</w:ins>`,
    wordRun("secret", "<w:vanish/>"),
    "<w:r><w:instrText>DDEAUTO calc</w:instrText><w:tab/></w:r>",
    wordRun("to", "<w:strike/>") + wordRun("day", "<w:strike/>"),
  ];
  expect(await docx([`<w:p>${runs.join("")}</w:p>`])).toBe("Pay 10⁶ ~~today~~");
});

test("text boxes, comments, footnotes, headers and links are read, each once", async () => {
  const box = `<w:txbxContent>${wordParagraph("Boxed")}</w:txbxContent>`;
  const body = `<w:p>${wordRun("See!")}<w:hyperlink r:id="web">${wordRun("this")}</w:hyperlink><w:r>
    <w:footnoteReference w:id="2"/><w:commentReference w:id="0"/>
    <mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent>
  </w:r></w:p>`;
  const header = { type: "header", xml: `<w:hdr>${wordParagraph("Draft")}</w:hdr>` };
  const comment = `<w:comment w:id="0" w:author="Ada" w:date="2026-02-03T10:00:00Z">${wordParagraph("Why?")}</w:comment>`;
  const related = {
    web: { type: "hyperlink", target: "https://example.com/a b" },
    comments: { type: "comments", xml: `<w:comments>${comment}</w:comments>` },
    notes: {
      type: "footnotes",
      xml: `<w:footnotes><w:footnote w:id="2">${wordParagraph("Ibid.")}</w:footnote></w:footnotes>`,
    },
    odd: header,
    even: header,
  };
  expect(await docx([body], related)).toBe(
    paragraphs(
      "See\\![this](https://example.com/a%20b)[^2]",
      "> Comment by Ada (2026-02-03): Why?",
      "Boxed",
      "[^2]: Ibid.",
      "# Headers and footers",
      "Draft",
    ),
  );
});

test("an equation is LaTeX", async () => {
  const part = (name: string, text: string) => `<m:${name}><m:r><m:t>${text}</m:t></m:r></m:${name}>`;
  const square = `<m:sSup>${part("e", "x")}${part("sup", "2")}</m:sSup>`;
  expect(
    await docx([`<w:p><m:oMath><m:f><m:num>${square}</m:num>${part("den", "5%")}</m:f></m:oMath></w:p>`]),
  ).toBe("$\\frac{x^{2}}{5\\%}$");
});

test("a Strict file reads as a Transitional one", async () => {
  const strict = "http://purl.oclc.org/ooxml/officeDocument/relationships";
  expect(await docx([item("Clause", 1)], { numbering }, strict)).toBe("1. Clause");
});
