import { strToU8, zipSync } from "fflate";

export { drawText, makeLockedPdf, makePdf, SCANNED_PAGE, streamOf } from "../../../bench/pdf.js";

// The smallest files that the formats allow, around the XML or the drawing that a test is about.

const TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** A related part. Its id is its key, and one with no XML is a web address. */
export interface Related {
  type: string;
  xml?: string;
  target?: string;
  related?: Record<string, Related>;
}

export function makePackage(main: string, related: Record<string, Related> = {}, types = TYPES) {
  const files: Record<string, Uint8Array> = {};
  const add = (relsFile: string, parts: Record<string, Related>) => {
    const lines = Object.entries(parts).map(([id, part]) => {
      const name = `part${Object.keys(files).length}.xml`;
      if (part.xml !== undefined) files[`doc/${name}`] = strToU8(`<?xml version="1.0"?>\n${part.xml}`);
      if (part.related) add(`doc/_rels/${name}.rels`, part.related);
      const target = part.target ?? (relsFile.startsWith("doc/") ? name : `/doc/${name}`);
      return `<Relationship Id="${id}" Type="${types}/${part.type}" Target="${target}"/>`;
    });
    files[relsFile] = strToU8(`<Relationships>${lines.join("")}</Relationships>`);
  };
  add("_rels/.rels", { main: { type: "officeDocument", xml: main, related } });
  return zipSync(files, { mtime: "2026-01-01" });
}

const xmlText = (text: string) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const wordRun = (text: string, style = "") =>
  `<w:r><w:rPr>${style}</w:rPr><w:t>${xmlText(text)}</w:t></w:r>`;

export const wordParagraph = (text: string, style = "") =>
  `<w:p><w:pPr>${style}</w:pPr>${wordRun(text)}</w:p>`;

export const wordHeading = (text: string, depth = 1) =>
  wordParagraph(text, `<w:outlineLvl w:val="${depth - 1}"/>`);

export function wordTable(rows: string[][]) {
  const cell = (text: string) => `<w:tc>${text.startsWith("<w:") ? text : wordParagraph(text)}</w:tc>`;
  return `<w:tbl>${rows.map((row) => `<w:tr>${row.map(cell).join("")}</w:tr>`).join("")}</w:tbl>`;
}

/** Each block is a paragraph's text, or XML from the functions above. */
export function makeDocx(blocks: string[], related: Record<string, Related> = {}, types = TYPES) {
  const body = blocks.map((block) => (block.startsWith("<w:") ? block : wordParagraph(block))).join("");
  return makePackage(`<w:document><w:body>${body}</w:body></w:document>`, related, types);
}

export const drawingText = (text: string, style = "<a:pPr/>") =>
  `<a:p>${style}<a:r><a:t>${xmlText(text)}</a:t></a:r></a:p>`;

export function shape(paragraphs: string, role?: string) {
  const placeholder = role ? `<p:ph type="${role}"/>` : "";
  return `<p:sp><p:nvSpPr><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr><p:txBody>${paragraphs}</p:txBody></p:sp>`;
}

/** Each slide is its text, or its shapes and related parts. */
export function makePptx(
  slides: (string | { shapes: string; related?: Record<string, Related> })[],
  related: Record<string, Related> = {},
) {
  const parts = slides.map((slide, index) => {
    const { shapes, ...rest } = typeof slide === "string" ? { shapes: shape(drawingText(slide)) } : slide;
    return [
      `s${index}`,
      { type: "slide", xml: `<p:sld><p:spTree>${shapes}</p:spTree></p:sld>`, ...rest },
    ] as const;
  });
  const list = parts.map(([id], index) => `<p:sldId id="${256 + index}" r:id="${id}"/>`).join("");
  // The order of the slides is that of the list, and not that of the parts.
  const all = { ...Object.fromEntries(parts.toReversed()), ...related };
  return makePackage(`<p:presentation><p:sldIdLst>${list}</p:sldIdLst></p:presentation>`, all);
}

/** A text that starts with `<c` is a cell's XML. Its styles 1 to 4 are a date, a share, a time and a padded number. */
export type TestCell = string | number | boolean | Date | null;
export type TestSheet =
  TestCell[][] | { rows: TestCell[][]; after?: string; related?: Record<string, Related> };

const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>${[0, 14, 10, 20, 164].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`;

export function makeXlsx(sheets: Record<string, TestSheet>, settings = "") {
  const strings = new Map<string, number>();
  const cellOf = (cell: TestCell) => {
    if (cell === null) return "<c/>";
    if (cell instanceof Date) return `<c s="1"><v>${cell.getTime() / 86_400_000 + 25_569}</v></c>`;
    if (typeof cell !== "string")
      return `<c t="${typeof cell === "number" ? "n" : "b"}"><v>${Number(cell)}</v></c>`;
    if (cell.startsWith("<c")) return cell;
    strings.set(cell, strings.get(cell) ?? strings.size);
    return `<c t="s"><v>${strings.get(cell)}</v></c>`;
  };
  const parts = Object.values(sheets).map((sheet, index) => {
    const { rows, after = "", related = {} } = Array.isArray(sheet) ? { rows: sheet } : sheet;
    const data = rows.map((row) => `<row>${row.map(cellOf).join("")}</row>`).join("");
    const xml = `<worksheet><sheetData>${data}</sheetData>${after}</worksheet>`;
    return [`s${index}`, { type: "worksheet", xml, related }];
  });
  const list = Object.keys(sheets).map((name, index) => `<sheet name="${xmlText(name)}" r:id="s${index}"/>`);
  const shared = [...strings.keys()].map((text) => `<si><t>${xmlText(text)}</t></si>`).join("");
  return makePackage(`<workbook>${settings}<sheets>${list.join("")}</sheets></workbook>`, {
    ...Object.fromEntries(parts),
    strings: { type: "sharedStrings", xml: `<sst>${shared}</sst>` },
    styles: { type: "styles", xml: STYLES },
  });
}
