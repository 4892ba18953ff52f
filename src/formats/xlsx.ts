import { plural } from "../platform/text.js";
import { checkCells, checkLength } from "./check-limits.js";
import { type Convert, damaged, NO_TEXT, type Sheet, Unreadable } from "./document.js";
import { blocks, commentBlock, escapeInline, heading, plainParagraph, table } from "./markdown.js";
import { drawingBlocks } from "./office/drawing.js";
import { builtInFormat } from "./office/number-formats.js";
import { openPackage, type Part } from "./office/package.js";
import { readSheet, richText, type Workbook, withoutEscapes } from "./office/sheet.js";
import { child, findAll, isTrue } from "./office/xml.js";

export const convert: Convert = async (bytes, onProgress) => {
  const { main, root } = await openPackage(bytes, "workbook");
  const strings: string[] = [];
  main
    .byType("sharedStrings")[0]
    ?.read({ name: "si", take: (item) => checkCells(strings.push(richText(item))) });
  const is1904 = isTrue(child(root, "workbookPr")?.attributes.date1904);
  const workbook: Workbook = { strings, formats: formatsOf(main), is1904, cells: 0, uncomputed: 0 };
  const people = main.byType("person").flatMap((part) => part.read().children);
  const names = new Map(people.map(({ attributes }) => [attributes.id, attributes.displayName]));
  const listed = findAll(child(root, "sheets"), "sheet");
  const sheets: Sheet[] = [];
  const sections: string[] = [];
  let hasText = false;
  for (const { attributes } of listed) {
    const part = main.byId(attributes[":id"]);
    if (!part) throw new Unreadable(damaged("a sheet is missing"));
    const { sheet, texts } = readSheet(withoutEscapes(attributes.name ?? ""), part, workbook);
    const drawings = part.byType("drawing").flatMap((drawing) => drawingBlocks(drawing.read(), drawing));
    const body = blocks([...cellBlocks(texts), ...drawings, ...commentsOf(part, names)]);
    const isHidden = /hidden/i.test(attributes.state ?? "");
    sections.push(heading(1, escapeInline(sheet.name)), isHidden ? "(Hidden sheet)" : "", body);
    checkLength(sections);
    hasText ||= body !== "";
    onProgress(sheets.push(sheet) / listed.length);
  }
  if (!hasText && workbook.uncomputed === 0) throw new Unreadable(NO_TEXT);
  const uncomputed = `No result is stored for ${plural(workbook.uncomputed, "formula")}, so those cells are empty. Saving the file in a spreadsheet program stores them.`;
  return { markdown: blocks(sections), sheets, notes: workbook.uncomputed > 0 ? [uncomputed] : [] };
};

function formatsOf(main: Part): string[] {
  const styles = main.byType("styles")[0]?.read();
  const own = findAll(child(styles, "numFmts"), "numFmt");
  const codes = new Map(own.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  return findAll(child(styles, "cellXfs"), "xf").map(
    ({ attributes: { numFmtId } }) => codes.get(numFmtId) ?? builtInFormat(Number(numFmtId)),
  );
}

/** Lone cells above the first wider row are titles, and not the table's header. */
function cellBlocks(texts: readonly string[][]): string[] {
  const header = Math.max(
    texts.findIndex((row) => row.filter(Boolean).length > 1),
    0,
  );
  const titles = texts.slice(0, header).map((row) => plainParagraph(row.join("")));
  return [...titles, table(texts.slice(header).map((row) => row.map(escapeInline)))];
}

function commentsOf(sheet: Part, names: ReadonlyMap<string | undefined, string | undefined>): string[] {
  const threads = sheet.byType("threadedComment").flatMap((part) => findAll(part.read(), "threadedComment"));
  // Excel repeats each thread as a note, for its older versions.
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  const list = sheet.byType("comments")[0]?.read();
  const authors = findAll(list, "author");
  const notes = findAll(list, "comment").filter(({ attributes }) => !threaded.has(attributes.ref));
  return [...notes, ...threads].map((one) => {
    const { ref, authorId, personId, dT } = one.attributes;
    const text = child(one, "text");
    const author = authors[Number(authorId)]?.text ?? names.get(personId);
    return commentBlock(
      { author, date: dT, cell: ref },
      plainParagraph(richText(text) || (text?.text ?? "")),
    );
  });
}
