import { oneLine } from "../platform/text.js";
import { checkCells } from "./check-limits.js";
import type { Convert } from "./document.js";
import { blocks, commentBlock, escapeInline, heading, Outline, paragraph, table } from "./markdown.js";
import { drawingBlocks } from "./office/drawing.js";
import { equation } from "./office/maths.js";
import { openPackage, type Part } from "./office/package.js";
import { WordStyles } from "./office/word-styles.js";
import { child, type Element, findAll, isOn, valueAt } from "./office/xml.js";
import { inlineOf, type Span, superscript } from "./spans.js";

/** Where a paragraph stands. A table's cell can hold only lines of inline Markdown. */
interface Place {
  readonly part: Part;
  readonly isInCell: boolean;
  readonly styles: WordStyles;
  /** The text of each comment by its id. */
  readonly comments: ReadonlyMap<string | undefined, string>;
}

const CHARACTERS: Readonly<Record<string, string>> = {
  tab: " ",
  ptab: " ",
  br: "\n",
  cr: "\n",
  noBreakHyphen: "-",
};
/** Word has 63. */
const MAX_COLUMNS = 100;

/** Tracked changes are read as accepted. */
export const convert: Convert = async (bytes) => {
  const { main, root } = await openPackage(bytes, "document");
  const comments = new Map<string | undefined, string>();
  const place: Place = { part: main, isInCell: false, styles: new WordStyles(main), comments };
  const textOf = (element: Element, part: Part): string =>
    blocks(blocksOf(element, { ...place, part, isInCell: true }));
  for (const part of main.byType("comments"))
    for (const one of findAll(part.read(), "comment"))
      comments.set(
        one.attributes[":id"],
        commentBlock(
          { author: one.attributes.author, date: one.attributes.date },
          paragraph(textOf(one, part)),
        ),
      );
  const body = blocksOf(root, place);
  const footnotes = main.byType("footnotes", "endnotes").flatMap((part) =>
    part.read().children.map((note) => {
      const text = oneLine(textOf(note, part));
      return text && `${noteLabel(note)}: ${paragraph(text)}`;
    }),
  );
  const margins = main.byType("header", "footer").map((part) => paragraph(textOf(part.read(), part)));
  // One with no word is a page number.
  const running = blocks([...new Set(margins)].filter((text) => /\p{L}/u.test(text)));
  return {
    markdown: blocks([...body, ...footnotes, running && `# Headers and footers\n\n${running}`]),
    notes: findAll(root, "altChunk").length > 0 ? ["It holds an inserted file, which is not read."] : [],
  };
};

function noteLabel({ name, attributes }: Element): string {
  return `[^${name.startsWith("end") ? "e" : ""}${Number(attributes[":id"])}]`;
}

function blocksOf(parent: Element, place: Place): string[] {
  const outline = new Outline();
  return findAll(parent, "p", "tbl").flatMap((element) =>
    element.name === "p"
      ? paragraphBlocks(element, place, outline)
      : tableBlocks(element, place).map(outline.end),
  );
}

/** The paragraph, and then the text boxes, charts and comments that are anchored in it. */
function paragraphBlocks(element: Element, place: Place, outline: Outline): string[] {
  const anchored: string[] = [];
  const inline = inlineOf(element.children.flatMap((one) => spansOf(one, place, anchored)));
  const isDeleted = child(element, "pPr", "rPr", "del") ?? child(element, "pPr", "rPr", "moveFrom");
  const item = isDeleted && inline === "" ? undefined : place.styles.nextItem(element);
  if (inline.trim() === "") return anchored;
  const labelled = item ? `${escapeInline(item.label)} ${inline}` : inline;
  if (place.isInCell) return [labelled, ...anchored];
  const depth = place.styles.headingDepth(element);
  if (depth) return [outline.end(heading(depth, item?.label === "-" ? inline : labelled)), ...anchored];
  if (!item) return [outline.end(paragraph(inline)), ...anchored];
  const isMarker = /^(?:-|\d{1,9}[.)])$/.test(item.label);
  const text = paragraph(isMarker ? inline : labelled);
  const line = outline.item(item.level, isMarker ? item.label : "-", text);
  if (anchored.length > 0) outline.end("");
  return [line, ...anchored];
}

function spansOf(element: Element, place: Place, anchored: string[]): Span[] {
  const { name, attributes, children } = element;
  const inner = (): Span[] => children.flatMap((one) => spansOf(one, place, anchored));
  const restyled = (change: (text: string) => object): Span[] =>
    inner().map((span) => ("text" in span ? { ...span, ...change(span.text) } : span));
  switch (name) {
    case "t":
      return [{ text: element.text }];
    case "r": {
      const style = child(element, "rPr");
      if (isOn(child(style, "vanish"))) return [];
      const isStruck = isOn(child(style, "strike")) || isOn(child(style, "dstrike"));
      const isRaised = valueAt(style, "vertAlign") === "superscript";
      return restyled((text) => ({ isStruck, text: isRaised ? superscript(text) : text }));
    }
    case "hyperlink":
      return restyled(() => ({ address: place.part.address(attributes[":id"]) }));
    case "oMath":
      return [{ markdown: equation(element) }];
    case "oMathPara":
      return findAll(element, "oMath").map((one) => ({ markdown: `\n${equation(one)}\n` }));
    case "checkBox":
      return [{ text: isOn(child(element, "checked") ?? child(element, "default")) ? "☒" : "☐" }];
    case "footnoteReference":
    case "endnoteReference":
      return [{ markdown: noteLabel(element) }];
    case "commentReference":
      anchored.push(place.comments.get(attributes[":id"]) ?? "");
      return [];
    case "drawing":
    case "pict":
    case "object":
      for (const one of findAll(element, "txbxContent", "txBody", "chart", "relIds", "docPr"))
        anchored.push(
          blocks(one.name === "txbxContent" ? blocksOf(one, place) : drawingBlocks(one, place.part)),
        );
      return [];
    // Properties, deleted text, and the reading above a Japanese word.
    case "pPr":
    case "rPr":
    case "sdtPr":
    case "del":
    case "moveFrom":
    case "rt":
      return [];
    default:
      return Object.hasOwn(CHARACTERS, name) ? [{ text: CHARACTERS[name] ?? "" }] : inner();
  }
}

function tableBlocks(element: Element, place: Place): string[] {
  const kept = findAll(element, "tr").filter((row) => !child(row, "trPr", "del"));
  const [only, second] = kept.flatMap((row) => findAll(row, "tc"));
  // A table of one cell is a frame around text.
  if (!second) return only ? blocksOf(only, place) : [];
  const blanks = (count: number): string[] => Array(Math.min(Math.max(count, 0) || 0, MAX_COLUMNS)).fill("");
  const rows: string[][] = [];
  for (const row of kept) {
    const cells = blanks(Number(valueAt(row, "trPr", "gridBefore")));
    for (const cell of findAll(row, "tc")) {
      const text = blocks(blocksOf(cell, { ...place, isInCell: true }));
      const merge = child(cell, "tcPr", "vMerge");
      const continues = merge && merge.attributes.val !== "restart" && text === "";
      cells.push(continues ? (rows.at(-1)?.[cells.length] ?? "") : text);
      cells.push(...blanks(Number(valueAt(cell, "tcPr", "gridSpan")) - 1));
    }
    checkCells(rows.push(cells) * cells.length);
  }
  return place.isInCell ? rows.map((row) => row.map(oneLine).filter(Boolean).join("; ")) : [table(rows)];
}
