import { parseView } from "../../parser/view/view.js";
import { type Cursor, fenceAround, linesOf, textAround } from "../cursor.js";
import { linkWords } from "./link-words.js";
import { schemaWords } from "./schema-words.js";
import { exampleWords, placeholderWords, toolWords } from "./tool-words.js";
import { viewWords } from "./view-words.js";
import type { Completions } from "./word.js";

/** Only this many characters before the cursor are read. */
const LONGEST_LINE = 2_000;

/** The parser rejects a half-typed line, so the text before the cursor is matched by patterns here. */
export async function wordsAt(cursor: Cursor): Promise<Completions | undefined> {
  const { page, snapshot } = cursor;
  const [before] = textAround(cursor);
  const line = before.slice(-LONGEST_LINE);
  const fence = fenceAround(cursor);
  const isTool = snapshot.reader.isToolPage(page);

  const [, placeholder] = /(?<!\\)\{\{ *([\p{L}\d_-]*(?:\.[\p{L}\d_. -]*)?)$/u.exec(line) ?? [];
  if (placeholder !== undefined && (isTool || fence?.language === "okf-view"))
    return placeholderWords(placeholder, cursor);
  const [, link] = /\[\[([^[\]|]*)$/.exec(line) ?? [];
  if (link !== undefined) return linkWords(link, cursor);
  const inFrontMatter = schemaWords(cursor);
  if (inFrontMatter) return inFrontMatter;

  const typed = line.replace(/^[>\s]*/, "");
  if (!fence || typed.startsWith("#")) return undefined;
  const lines = linesOf(fence);
  switch (fence.language) {
    case "tool":
      return toolWords(typed, fence, cursor);
    case "tool-test":
      return exampleWords(typed, cursor);
    case "okf-view":
      return viewWords(typed, { lines, view: parseView(lines, fence, []) }, cursor);
    default:
      return undefined;
  }
}
