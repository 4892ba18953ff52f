import { convert } from "../../../src/formats/convert.js";
import type { DocumentKind } from "../../../src/formats/kinds.js";

export function read(kind: DocumentKind, content: string | Uint8Array) {
  return convert(kind, new Uint8Array(Buffer.from(content)));
}

/** The Markdown, or else why there is none. */
export async function textOf(kind: DocumentKind, content: string | Uint8Array) {
  const extraction = await read(kind, content);
  return extraction.kind === "read"
    ? extraction.markdown.trim()
    : `${extraction.problem}: ${extraction.reason}`;
}

export const paragraphs = (...blocks: string[]) => blocks.join("\n\n");
