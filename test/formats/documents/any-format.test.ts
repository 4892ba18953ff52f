import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { documentKindOf, headingOfFragment } from "../../../src/formats/kinds.js";
import { parsePage } from "../../../src/parser/page.js";
import { plainText } from "../../../src/parser/plain-text.js";
import { oneLine } from "../../../src/platform/text.js";
import { makeDocx, makePackage, makePptx, makeXlsx, wordRun } from "./make.js";
import { read, textOf } from "./read.js";

const SIGNS = [
  ..."#>-+*_`[]()!<>|\\$%=~^:{}&; \n",
  "a",
  "1.",
  "[[a]]",
  "a:: b",
  "%%",
  "---",
  "```",
  "<b>",
  "&amp;",
  "{#a}",
];

test("a document's words are never markup, however its runs cut them", async () => {
  const nothing = parsePage("word\n", "word\n");
  const runs = fc.array(fc.constantFrom(...SIGNS), { maxLength: 8 });
  const property = fc.asyncProperty(runs, runs, async (before, after) => {
    const pieces = [...before, "word", ...after];
    const markdown = await textOf(
      "docx",
      makeDocx([`<w:p>${pieces.map((text) => wordRun(text)).join("")}</w:p>`]),
    );
    expect(parsePage(markdown, markdown)).toEqual(nothing);
    expect(oneLine(plainText(markdown, "markdown"))).toBe(oneLine(pieces.join("")));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("names", () => {
  const names = ["a/B.PDF", "a.htm", "a/~$b.docx", "._a.pdf", "a.doc", "pdf"];
  expect(names.map(documentKindOf)).toEqual(["pdf", "html", undefined, undefined, undefined, undefined]);
  expect(["page=3&zoom=2", "Slide=04", "Q1"].map(headingOfFragment)).toEqual(["Page 3", "Slide 4", "Q1"]);
});

test.for(["pdf", "docx", "pptx", "xlsx", "ipynb", "canvas", "txt"] as const)(
  "a .%s of noise is damaged",
  async (kind) => {
    expect(await textOf(kind, "PK\u0003\u0004\0noise")).toMatch(/^damaged/);
    expect(await textOf(kind, "")).toBe("no-text: is empty");
  },
);

const compound = (name: string) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from(name, "utf16le")]);

function stating(size: number) {
  const zip = Buffer.from(zipSync({ "a.xml": strToU8("<a/>") }));
  zip.writeUInt32LE(size, zip.indexOf("PK\u0001\u0002") + 24);
  return zip;
}

function withWrongChecksum() {
  const zip = Buffer.from(makeDocx(["Pay 100"]));
  zip.writeUInt32LE(1, zip.indexOf("PK\u0001\u0002") + 16);
  return zip;
}

test.for([
  ["a password", compound("EncryptedPackage"), /^password/],
  ["the old format", compound("WordDocument"), /^damaged.*Office 97/],
  ["another format", makePptx(["Hello"]), /^damaged.*no document/],
  ["half of its bytes", makeDocx(["Hello"]).subarray(0, 300), /^damaged/],
  ["half of its XML", makePackage("<w:document><w:body><w:p>"), /^damaged.*cut short/],
  ["a changed byte", withWrongChecksum(), /^damaged/],
  ["a huge part", stating(2 ** 30), /^too-large.*unpacks to over 200 MB/],
  ["endless attributes", makeDocx([`<w:p ${'a="1" '.repeat(2_000)}/>`]), /^damaged.*no end/],
  ["endless nesting", makeDocx(["<w:sdt>".repeat(500)]), /^too-large.*nested/],
] as const)("a Word file with %s says so", async ([, bytes, expected]) => {
  expect(await textOf("docx", bytes)).toMatch(expected);
});

test("entities of a DTD are not expanded", async () => {
  const dtd = '<!DOCTYPE d [<!ENTITY own "expanded">]>';
  expect(
    await textOf(
      "docx",
      makePackage(`${dtd}<w:document><w:p><w:r><w:t>&own;</w:t></w:r></w:p></w:document>`),
    ),
  ).toBe("\\&own;");
});

test("one long text used many times is given up, and text past a page's limit is cut", async () => {
  const repeated = (count: number) => makeXlsx({ Q1: Array(count).fill(["x".repeat(30_000)]) });
  expect(await textOf("xlsx", repeated(2_000))).toMatch(/^too-large.*characters/);
  expect(await read("xlsx", repeated(200))).toMatchObject({
    markdown: expect.stringMatching(/x \|\n$/),
    notes: [expect.stringContaining("first 5 MB")],
    sheets: [{ rows: { length: 200 } }],
  });
});
