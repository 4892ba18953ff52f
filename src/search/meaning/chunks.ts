import { crc32 } from "node:zlib";
import { plainText } from "../../parser/plain-text.js";
import { oneLine } from "../../platform/text.js";
import { type SearchDocument, searchableText } from "../document.js";
import { type Passage, passagesOf } from "../passages.js";

/** Where something lies in a document's plain text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Neighbouring passages of one section, which are embedded as one. */
interface Chunk extends Span {
  /** What the model reads: the title, the heading and the passages. */
  readonly text: string;
}

/** About the 256 tokens on which small models are trained. */
const MAX_LENGTH = 1_000;
const MIN_LENGTH = 400;
const NAME_LENGTH = 200;

/** A document with no passages is one chunk, of its title. */
export function chunksOf(document: SearchDocument): Chunk[] {
  const text = plainText(searchableText(document), document.dialect);
  const runs: { first: Passage; last: Passage }[] = [];
  for (const passage of passagesOf(document, text)) {
    if (passage.kind === "heading") continue;
    const open = runs.at(-1);
    if (open && goesOn(open.first, open.last, passage, text)) open.last = passage;
    else runs.push({ first: passage, last: passage });
  }
  const chunks = runs.map(({ first: { start, heading }, last: { end } }) => ({
    start,
    end,
    text: linesOf([document.title, heading?.text ?? ""], text.slice(start, end)),
  }));
  return chunks.length > 0 ? chunks : [{ start: 0, end: 0, text: linesOf([document.title], "") }];
}

function goesOn(first: Passage, last: Passage, next: Passage, text: string): boolean {
  if (next.heading !== first.heading || (first.kind === "field" && next.kind !== "field")) return false;
  if (next.end - first.start > MAX_LENGTH) return false;
  // A line's own content decides whether a chunk starts there, so an insertion does not shift all that follow.
  const mayStart = next.line > last.line && crc32(text.slice(next.start, next.end)) % 3 === 0;
  return !mayStart || last.end - first.start < MIN_LENGTH;
}

function linesOf(names: readonly string[], body: string): string {
  const lines = [...new Set(names)].map((name) => name.slice(0, NAME_LENGTH));
  return [...lines, body].map(oneLine).filter(Boolean).join("\n").toWellFormed();
}
