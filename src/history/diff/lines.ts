import { FENCE, LIST_MARKER, MARGIN } from "../../parser/markdown/markers.js";

/** A line that is not blank, with as much of its setting as a diff needs. */
export interface Line {
  readonly text: string;
  /** The heading that it is, or is under. */
  readonly heading: string;
  /** `wrapped` goes on from the line before, and in `verbatim` every blank counts. */
  readonly kind: "heading" | "start" | "wrapped" | "verbatim";
}

const HEADING = /^ {0,3}#{1,6}(?:[ \t]+(.*))?$/;
const UNDERLINE = /^ {0,3}(=+|-+)$/;
const FENCE_OR_MATHS = new RegExp(String.raw`^${MARGIN}(${FENCE}|\$\$$)`);
const TABLE_ROW = /^[ \t>]*\|/;
const ITEM = new RegExp(String.raw`^[ \t>]*${LIST_MARKER}`);
const NUMBER_BUT_ONE = /^[ \t>]*(?!1\D)\d/;

/** Parsing both versions of each page in full would take many times as long as all the rest of a diff. */
export function linesOf(body: string): Line[] {
  const texts = body.split("\n");
  const lines: Line[] = [];
  let heading = "";
  let fence: string | undefined;
  /** How deep in quotes the paragraph is that the line before belongs to. */
  let paragraph: number | undefined;
  let isInList = false;
  for (const [index, text] of texts.entries()) {
    const margin = /^[ \t>]*/.exec(text)?.[0] ?? "";
    const previous = paragraph;
    paragraph = undefined;
    if (margin === text) continue;
    const marks = FENCE_OR_MATHS.exec(text)?.[1];
    // A number that a paragraph wraps before, such as a year, starts no list.
    const isItem: boolean =
      ITEM.test(text) && (previous === undefined || isInList || !NUMBER_BUT_ONE.test(text));
    const isIndentedCode: boolean = previous === undefined && !isInList && /^( {4}|\t)/.test(text);
    if (isItem || (margin === "" && previous === undefined)) isInList = isItem && !isIndentedCode;

    if (fence || marks || isIndentedCode || TABLE_ROW.test(text) || UNDERLINE.test(text)) {
      if (!fence) fence = marks;
      else if (marks?.startsWith(fence) && text.endsWith(marks)) fence = undefined;
      lines.push({ text, heading, kind: "verbatim" });
    } else if (HEADING.test(text) || (margin === "" && !isItem && UNDERLINE.test(texts[index + 1] ?? ""))) {
      heading = text.replace(/^ *#+|[ \t]#+$/g, "").trim();
      lines.push({ text, heading, kind: "heading" });
    } else {
      paragraph = margin === "" ? (previous ?? 0) : margin.split(">").length - 1;
      lines.push({ text, heading, kind: paragraph === previous && !isItem ? "wrapped" : "start" });
    }
  }
  return lines;
}
