import { attemptAsync } from "es-toolkit";
import { type BrainFile, isTree } from "../brain/files/brain-file.js";
import { headingFor } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import type { Sheet } from "../formats/document.js";
import { headingOfFragment } from "../formats/kinds.js";
import { LIMITS } from "../platform/limits.js";
import { cleanText, decodeText } from "../platform/text.js";
import type { Destination } from "./shapes.js";

/** A file, and the Markdown that it is shown as. */
interface FileAsPage {
  readonly file: BrainFile;
  readonly page: Page;
  readonly lines: readonly string[];
}

/** The line of that Markdown where a part or a row of the file stands. */
export async function lineInFile(
  { part, row }: Destination,
  shown: FileAsPage,
  reader: Reader,
): Promise<number | undefined> {
  const { file, page, lines } = shown;
  // YAML and JSON are shown below the opening line of a fence.
  if (isTree(file.format)) return row && row + 1;
  if (file.format === "csv") return row && lineInCsv(row, shown, reader);
  const heading = part ? headingFor(page, headingOfFragment(part)) : undefined;
  const sheet = (await reader.files.text(file)).sheets?.find(({ name }) => name === part);
  return heading && sheet && row ? lineInSheet(row, sheet, lines, heading.line) : heading?.line;
}

function isTableLine(line: string): boolean {
  return line.startsWith("|");
}

/** Nothing for a row past the part of a large file that is shown. */
async function lineInCsv(
  row: number,
  { file, lines }: FileAsPage,
  { files }: Reader,
): Promise<number | undefined> {
  const { readCsv } = await import("../formats/csv.js");
  const bytes = await files.bytes(file, LIMITS.dataFileBytes);
  const isCut = bytes.length > LIMITS.pageBytes;
  const text = cleanText(decodeText(bytes.subarray(0, LIMITS.pageBytes)));
  const [, csv] = await attemptAsync(() => readCsv(text, isCut));
  // A damaged file is shown as it is stored.
  if (!csv) return row;
  const index = csv.lines.findLastIndex((start) => start <= row);
  // Each title above the table takes two lines, and so does the header with its rule.
  const titles = lines.findIndex(isTableLine) / 2;
  const line = index + 1 + Math.min(index, titles + 1);
  return line <= lines.length && (!isCut || index < csv.lines.length - 1) ? line : undefined;
}

/** Counted from the table's end, since the titles above a sheet's header are not in its table. */
function lineInSheet(row: number, { rows }: Sheet, lines: readonly string[], headingLine: number): number {
  const inTable = lines.map((line, index) => index >= headingLine && isTableLine(line));
  const lastLine = [...inTable, false].indexOf(false, inTable.indexOf(true));
  const later = rows.filter(
    ({ number, cells }) => number > row && cells.some((cell) => String(cell ?? "").trim()),
  );
  return Math.max(lastLine - later.length, headingLine);
}
