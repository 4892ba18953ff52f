import { blocks, escapeInline, paragraph, plainParagraph, table } from "../markdown.js";
import { inlineOf, type Span, superscript } from "../spans.js";
import { equation } from "./maths.js";
import { shownNumber } from "./number-formats.js";
import type { Part } from "./package.js";
import { child, type Element, findAll, isTrue, valueAt } from "./xml.js";

// DrawingML: the shapes, tables, charts and diagrams that Word, Excel and PowerPoint share.

/** The blocks of Markdown for an element of a drawing, and all that is in it. */
export function drawingBlocks(element: Element, part: Part): string[] {
  const { name, attributes, children } = element;
  switch (name) {
    case "p":
      return [paragraph(drawingLine(element, part))];
    case "tbl":
      return [drawingTable(element, part)];
    case "chart": {
      const chart = part.byId(attributes[":id"]);
      return chart ? [chartOf(chart)] : [];
    }
    case "relIds": {
      const diagram = part.byId(attributes.dm);
      return diagram ? findAll(diagram.read(), "p").map((one) => paragraph(drawingLine(one, diagram))) : [];
    }
    case "docPr":
    case "cNvPr":
      return attributes.descr?.trim() ? [plainParagraph(`Picture: ${attributes.descr}`)] : [];
    default:
      return children.flatMap((one) => drawingBlocks(one, part));
  }
}

/** A paragraph as inline Markdown. */
export function drawingLine(element: Element, part: Part): string {
  const spans = findAll(element, "r", "fld", "br", "oMath").map((run): Span => {
    if (run.name === "oMath") return { markdown: equation(run) };
    const style = child(run, "rPr");
    const text = run.name === "br" ? "\n" : (child(run, "t")?.text ?? "");
    return {
      text: Number.parseFloat(style?.attributes.baseline ?? "") > 0 ? superscript(text) : text,
      isStruck: (style?.attributes.strike ?? "noStrike") !== "noStrike",
      address: part.address(child(style, "hlinkClick")?.attributes[":id"]),
    };
  });
  return inlineOf(spans);
}

export function drawingText(element: Element | undefined, part: Part): string {
  return findAll(element, "p")
    .map((one) => drawingLine(one, part))
    .join("\n");
}

function drawingTable(element: Element, part: Part): string {
  const rows: string[][] = [];
  for (const row of findAll(element, "tr")) {
    const above = rows.at(-1);
    rows.push(
      findAll(row, "tc").map((cell, column) =>
        isTrue(cell.attributes.vMerge) ? (above?.[column] ?? "") : drawingText(cell, part),
      ),
    );
  }
  return table(rows);
}

/** Its titles, and the values that it was last drawn with: a row for each category, a column for each series. */
function chartOf(part: Part): string {
  const root = part.read();
  const textOf = (label: Element | undefined): string =>
    drawingText(child(label, "rich"), part) || escapeInline(findAll(label, "v")[0]?.text ?? "");
  const titles = findAll(root, "title").map((title) => textOf(child(title, "tx")));
  const kind = findAll(root, "plotArea")[0]?.children.find(({ name }) => name.endsWith("Chart"))?.name;
  const is1904 = isTrue(valueAt(root, "date1904"));
  const series = findAll(root, "ser");
  const rows = new Map<string, string[]>();
  series.forEach((one, column) => {
    const categories = pointsOf(child(one, "cat") ?? child(one, "xVal"), is1904);
    for (const [index, value] of pointsOf(child(one, "val") ?? child(one, "yVal"), is1904)) {
      const category = categories.get(index) ?? String(index + 1);
      const key = `${index} ${category}`;
      const row = rows.get(key) ?? [category];
      row[column + 1] = value;
      rows.set(key, row);
    }
  });
  const header = [
    "Category",
    ...series.map((one, index) => textOf(child(one, "tx")) || `Series ${index + 1}`),
  ];
  const label = kind ? `Chart (${escapeInline(kind.replace(/(?:3D)?Chart$/, ""))})` : "Chart";
  const caption = [label, titles.filter(Boolean).join("; ")].filter(Boolean).join(": ");
  return blocks([paragraph(caption), rows.size > 0 ? table([header, ...rows.values()]) : ""]);
}

/** By index. Categories on several levels give a label for each level. */
function pointsOf(values: Element | undefined, is1904: boolean): Map<number, string> {
  const format = findAll(values, "formatCode")[0]?.text;
  const points = new Map<number, string>();
  for (const point of findAll(values, "pt")) {
    const index = Number(point.attributes.idx);
    const typed = child(point, "v")?.text ?? "";
    const isNumber = format !== undefined && typed !== "" && Number.isFinite(Number(typed));
    const shown = escapeInline(isNumber ? shownNumber(Number(typed), format, is1904).text : typed);
    points.set(index, points.has(index) ? `${shown} ${points.get(index)}` : shown);
  }
  return points;
}
