import { escapeInline, heading, plainParagraph, table } from "../markdown.js";
import { LINE_END_HYPHEN, type Line } from "./lines.js";
import { tableAt } from "./tables.js";

/** What is usual in one document. */
interface Typography {
  readonly bodySize: number;
  /** In lower case, and with their hyphens. */
  readonly words: ReadonlySet<string>;
}

const HEADING_SCALE = 1.15;
const TITLE_SCALE = 1.5;
const HEADING_CHARACTERS = 150;
/** Lines further apart than this many font sizes are in different paragraphs. */
const PARAGRAPH_GAP = 1.7;
const WORD = /[\p{L}\p{M}\ufffe]+(?:-[\p{L}\p{M}]+)?/gu;
const BROKEN_WORD = /\ufffe(?<=(\p{L}{0,50})\ufffe)\n?(?=(\p{L}{0,50}))/gu;
/** Ligatures, and the joined forms of Arabic letters. */
const PRESENTATION_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc]+/g;

export function typographyOf(lines: readonly Line[]): Typography {
  const characters = new Map<number, number>();
  const words = new Set<string>();
  let isContinued = false;
  for (const { text, size } of lines) {
    characters.set(size, (characters.get(size) ?? 0) + text.length);
    // The second half of a broken word is no word.
    const found = text.toLowerCase().match(WORD) ?? [];
    for (const word of found.slice(isContinued ? 1 : 0)) words.add(word);
    isContinued = text.endsWith(LINE_END_HYPHEN);
  }
  const [bodySize = 0] = [...characters].sort(([, a], [, b]) => b - a)[0] ?? [];
  return { bodySize, words };
}

/** A PDF knows only where its letters are, so its tables, paragraphs and headings are told by their looks. */
export function pageBlocks(lines: readonly Line[], typography: Typography): string[] {
  const found: string[] = [];
  for (let start = 0; start < lines.length; ) {
    const rows = tableAt(lines, start);
    let end = start + (rows?.length ?? 1);
    while (!rows && continues(lines[end - 1], lines[end]) && !tableAt(lines, end)) end++;
    found.push(
      rows
        ? table(rows.map((row) => row.map((cell) => escapeInline(withWordsJoined(cell, typography)))))
        : textBlock(lines.slice(start, end), typography),
    );
    start = end;
  }
  return found;
}

function continues(above: Line | undefined, line: Line | undefined): boolean {
  if (!above || !line) return false;
  if (above.text.endsWith(LINE_END_HYPHEN)) return true;
  const isSameSize = Math.max(above.size, line.size) <= Math.min(above.size, line.size) * HEADING_SCALE;
  const endsHeading = above.isBold && !line.isBold && !/^\p{Ll}/u.test(line.text);
  return isSameSize && !endsHeading && Math.abs(above.y - line.y) <= line.size * PARAGRAPH_GAP;
}

/** A short paragraph in large or bold type is a heading. */
function textBlock(lines: readonly Line[], typography: Typography): string {
  const text = withWordsJoined(lines.map((line) => line.text).join("\n"), typography);
  const scale = (lines[0]?.size ?? 0) / typography.bodySize;
  const isBold =
    scale >= 1 && lines.every((line) => line.isBold && line.phrases.length <= 2) && !/[.,;]$/.test(text);
  const isHeading =
    (scale > HEADING_SCALE || isBold) && text.length < HEADING_CHARACTERS && /\p{L}{2}/u.test(text);
  return isHeading ? heading(scale > TITLE_SCALE ? 2 : 3, escapeInline(text)) : plainParagraph(text);
}

function withWordsJoined(text: string, { words }: Typography): string {
  return text
    .replace(PRESENTATION_FORMS, (letters) => letters.normalize("NFKC"))
    .replace(BROKEN_WORD, (_, start: string, end: string) => hyphenIn(start, end, words));
}

/** "well-known" keeps its hyphen and "docu-ment" loses it. The rest of the document tells which is which. */
function hyphenIn(start: string, end: string, words: ReadonlySet<string>): string {
  const has = (word: string): boolean => words.has(word.toLowerCase());
  if (has(start + end)) return "";
  const startsAnew = start === "" || end === "" || (/\p{Ll}$/u.test(start) && /^\p{Lu}/u.test(end));
  return startsAnew || has(`${start}-${end}`) || (start.length > 3 && has(start) && has(end)) ? "-" : "";
}
