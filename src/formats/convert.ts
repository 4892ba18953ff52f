import { union } from "es-toolkit";
import { LIMITS } from "../platform/limits.js";
import { cleanText, messageOf } from "../platform/text.js";
import {
  type Convert,
  damaged,
  type Extraction,
  NO_TEXT,
  type OnProgress,
  TEXT_CUT,
  tooLarge,
  Unreadable,
  unread,
} from "./document.js";
import type { DocumentKind } from "./kinds.js";

const FORMATS: Readonly<Record<DocumentKind, () => Promise<{ convert: Convert }>>> = {
  pdf: () => import("./pdf.js"),
  docx: () => import("./docx.js"),
  pptx: () => import("./pptx.js"),
  xlsx: () => import("./xlsx.js"),
  ipynb: () => import("./ipynb.js"),
  canvas: () => import("./canvas.js"),
  txt: () => import("./txt.js"),
  html: () => import("./html.js"),
};

/** Only for the extractor's thread, as nothing here limits time. */
export async function convert(
  kind: DocumentKind,
  bytes: Uint8Array<ArrayBuffer>,
  onProgress: OnProgress = () => undefined,
): Promise<Extraction> {
  const format = await FORMATS[kind]();
  if (bytes.length === 0) return unread("no-text", "is empty");
  try {
    const { markdown, notes = [], ...rest } = await format.convert(bytes, onProgress);
    // A terminal would obey control characters.
    const text = cleanText(markdown.toWellFormed().replace(/[^\P{Cc}\t\n\r]/gu, "")).trim();
    if (text === "") return NO_TEXT;
    // Front matter can only start on the first line.
    const kept = withinPageLimit(`${/^[-+;{]/.test(text) ? "\n" : ""}${text}\n`);
    return {
      kind: "read",
      ...rest,
      markdown: kept,
      notes: kept.length < text.length ? union(notes, [TEXT_CUT]) : notes,
    };
  } catch (error) {
    if (error instanceof Unreadable) return error.outcome;
    return /call stack/.test(messageOf(error))
      ? tooLarge("it is nested too deep")
      : damaged(`it is no valid .${kind} file`);
  }
}

function withinPageLimit(text: string): string {
  if (Buffer.byteLength(text) <= LIMITS.pageBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(LIMITS.pageBytes));
  const lineEnd = text.lastIndexOf("\n", read - 1) + 1;
  return text.slice(0, lineEnd > read / 2 ? lineEnd : read);
}
