import { LIMITS } from "../platform/limits.js";
import { cleanText } from "../platform/text.js";
import { type Convert, damaged, type Extraction, type OnProgress, Unreadable, unread } from "./document.js";
import type { DocumentKind } from "./kinds.js";
import { MEGABYTE } from "./limits.js";

const FORMATS: Partial<Record<DocumentKind, () => Promise<{ convert: Convert }>>> = {
  txt: () => import("./txt.js"),
};

const CUT = `Only the first ${LIMITS.pageBytes / MEGABYTE} MB of its text are searched and shown.`;

/** Only for the extractor's thread, as nothing here limits time. */
export async function convert(
  kind: DocumentKind,
  bytes: Uint8Array<ArrayBuffer>,
  onProgress: OnProgress = () => undefined,
): Promise<Extraction> {
  const format = await FORMATS[kind]?.();
  if (!format) return unread("unavailable", "is of a kind that is not read");
  try {
    const { markdown, notes = [], ...rest } = await format.convert(bytes, onProgress);
    // A terminal would obey control characters.
    const text = cleanText(markdown.toWellFormed().replace(/[^\P{Cc}\t\n\r]/gu, "")).trim();
    if (text === "") return unread("no-text", "has no text");
    // Front matter can only start on the first line.
    const kept = withinPageLimit(`${/^[-+;{]/.test(text) ? "\n" : ""}${text}\n`);
    return {
      kind: "read",
      ...rest,
      markdown: kept,
      notes: kept.length < text.length ? [...notes, CUT] : notes,
    };
  } catch (error) {
    return error instanceof Unreadable ? error.outcome : damaged(`it is no valid .${kind} file`);
  }
}

function withinPageLimit(text: string): string {
  if (Buffer.byteLength(text) <= LIMITS.pageBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(LIMITS.pageBytes));
  const lineEnd = text.lastIndexOf("\n", read - 1) + 1;
  return text.slice(0, lineEnd > read / 2 ? lineEnd : read);
}
