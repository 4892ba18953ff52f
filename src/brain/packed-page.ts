import { dataFormatOf } from "../formats/data.js";
import { blobId } from "../history/blob-id.js";
import type { Dialect } from "../parser/dialects/dialect.js";
import { type PageFacts, parsePage } from "../parser/page.js";
import { baseName, isBaseName, isPageName } from "../platform/paths.js";
import { cleanText, decodeText } from "../platform/text.js";
import { packList, unpackList } from "./packed-list.js";
import { namesFor, type PageNames } from "./page-names.js";

// A packed page is a line of JSON for its summary, one for each of its lists, and then the bytes of its file.
// It lies outside the JavaScript heap, and is written to the cache as it is, so a warm start parses nothing.

/** The lists of a page that are unpacked only when wanted. The long ones come last. */
const LISTS = [
  "diagnostics",
  "storedViews",
  "fences",
  "snippets",
  "definitions",
  "blocks",
  "inlineFields",
  "anchors",
  "headings",
  "links",
  "items",
] as const;

export type Lists = Pick<PageFacts, (typeof LISTS)[number]>;

/** What most calls want of every page. */
interface Summary extends Omit<PageFacts, keyof Lists | "tasks">, PageNames {
  readonly hash: string;
  readonly size: number;
  /** Whether the stored text is clean as it is. */
  readonly isClean: boolean;
  readonly hasTasks: boolean;
}

const LINE_END = 0x0a;
const NONE: readonly never[] = [];

export function packPage(
  path: string,
  dialect: Dialect,
  bytes: Uint8Array<ArrayBuffer>,
): Buffer<ArrayBuffer> {
  const stored = decodeText(bytes);
  const text = cleanText(stored);
  const isMarkdown = !isBaseName(path) && !dataFormatOf(path);
  const facts = isMarkdown ? parsePage(text, stored, dialect) : parsePage("", "", dialect);
  const summary: Summary = {
    dialect,
    fields: facts.fields,
    quoted: facts.quoted,
    tags: facts.tags,
    bodyOffset: facts.bodyOffset,
    bodyLine: facts.bodyLine,
    ...namesFor(path, facts),
    // A document's first heading is often only "Page 1".
    ...(!isPageName(path) && { title: baseName(path) }),
    hash: blobId(bytes),
    size: bytes.length,
    isClean: text === stored,
    hasTasks: facts.tasks.length > 0,
  };
  const lists = LISTS.map((name) => packList(facts[name]));
  const lines = [JSON.stringify(summary), ...lists, ""].join("\n");
  // A buffer from Node's pool would keep its neighbours alive.
  const packed = Buffer.allocUnsafeSlow(Buffer.byteLength(lines) + bytes.length);
  packed.set(bytes, packed.write(lines));
  return packed;
}

export function summaryIn(packed: Buffer): Summary {
  return JSON.parse(lineOf(packed, 0));
}

export function listIn<Name extends keyof Lists>(packed: Buffer, name: Name): Lists[Name] {
  const line = lineOf(packed, 1 + LISTS.indexOf(name));
  return (line === "" ? NONE : unpackList(line)) as Lists[Name];
}

function lineOf(packed: Buffer, index: number): string {
  let start = 0;
  for (let line = 0; line < index; line++) start = endOfLine(packed, start) + 1;
  return packed.toString("utf8", start, endOfLine(packed, start));
}

function endOfLine(packed: Buffer, start: number): number {
  return packed[start] === LINE_END ? start : packed.indexOf(LINE_END, start);
}
