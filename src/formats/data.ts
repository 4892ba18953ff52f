import { isUtf8 } from "node:buffer";
import { attemptAsync } from "es-toolkit";
import { LIMITS } from "../platform/limits.js";
import { composed, decodeText, formatNumber } from "../platform/text.js";
import { type Converted, Unreadable, unread } from "./document.js";
import { MEGABYTE } from "./limits.js";
import type { Grid } from "./records.js";
import type { Tree } from "./tree.js";

export type DataFormat = "csv" | "yaml" | "json";

type Bytes = Uint8Array<ArrayBuffer>;

const FORMATS = new Map<string, DataFormat>([
  ["csv", "csv"],
  ["tsv", "csv"],
  ["yaml", "yaml"],
  ["yml", "yaml"],
  ["json", "json"],
]);

export function dataFormatOf(path: string): DataFormat | undefined {
  return FORMATS.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

/** Loads a format's library only when it meets such a file. */
export async function readData(format: DataFormat, bytes: Bytes): Promise<Grid | Tree> {
  if (format === "csv") return readGrid(bytes, false);
  return (await (format === "json" ? import("./json.js") : import("./yaml.js"))).readTree(textOf(bytes));
}

export async function readGrid(start: Bytes, isCut: boolean): Promise<Grid> {
  const { readCsv, gridOfCsv } = await import("./csv.js");
  return gridOfCsv(await readCsv(textOf(start, isCut), isCut));
}

/** What is searched and shown of a file that starts with these bytes. A damaged CSV stays as it is. */
export async function convertData(format: DataFormat, start: Bytes, isCut: boolean): Promise<Converted> {
  const text = textOf(start, isCut);
  const limit = `first ${LIMITS.pageBytes / MEGABYTE} MB`;
  const cut = (part: string): string[] =>
    isCut ? [`Only its ${part} are searched and shown. A view with \`kind: rows\` has all.`] : [];
  if (format !== "csv") return { markdown: text, notes: cut(limit) };
  const { readCsv, markdownOfCsv } = await import("./csv.js");
  const [error, csv] = await attemptAsync(() => readCsv(text, isCut));
  if (csv) return { markdown: markdownOfCsv(csv), notes: cut(`first ${formatNumber(csv.rows.length)} rows`) };
  if (!(error instanceof Unreadable)) throw error;
  return { markdown: text, notes: [`It ${error.message}.`, ...cut(limit)] };
}

/** With LF line ends, in NFC. A cut text ends with its last whole line. */
function textOf(bytes: Bytes, isCut = false): string {
  const decoded = decodeText(bytes);
  const text = isCut ? decoded.slice(0, decoded.lastIndexOf("\n") + 1 || -1) : decoded;
  // Bytes that are no UTF-8 become U+FFFD, and UTF-16 with no byte-order mark has a zero in every other place.
  const bad = /^.?\0/s.test(text) ? 0 : text.indexOf("\uFFFD");
  const checked = isCut ? bytes.subarray(0, bytes.lastIndexOf(0x0a) + 1) : bytes;
  if (bad >= 0 && (text[bad] !== "\uFFFD" || !isUtf8(checked))) {
    const line = formatNumber(text.slice(0, bad).split(/\r\n?|\n/).length);
    const reason = `is not in UTF-8, as line ${line} shows. Save it as UTF-8, which Excel calls "CSV UTF-8"`;
    throw new Unreadable(unread("damaged", reason));
  }
  return composed(text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);
}
