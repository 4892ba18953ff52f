import { escapeInline, heading, plainParagraph } from "../markdown.js";
import { LINE_END_HYPHEN, type Line } from "./lines.js";

/** What is usual in one document. */
export interface Typography {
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
const BROKEN_WORD = /(\p{L}{0,50})\ufffe\n?(\p{L}{0,50})/gu;
/** Ligatures, and the joined forms of Arabic letters. */
const PRESENTATION_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc]+/g;

export function typographyOf(lines: readonly Line[]): Typography {
  const characters = new Map<number, number>();
  const words = new Set<string>();
  let isContinued = false;
  for (const { text, size } of lines) {
    characters.set(size, (characters.get(size) ?? 0) + text.length);
    // The second half of a broken word is no word.
    for (const word of text
      .toLowerCase()
      .match(WORD)
      ?.slice(isContinued ? 1 : 0) ?? [])
      words.add(word);
    isContinued = text.endsWith(LINE_END_HYPHEN);
  }
  const [bodySize = 0] = [...characters].sort(([, a], [, b]) => b - a)[0] ?? [];
  return { bodySize, words };
}

/** A PDF knows only where its letters are. A gap starts a paragraph, and a short one in large type is a heading. */
export function paragraphsOf(lines: readonly Line[], { bodySize, words }: Typography): string[] {
  const groups: { size: number; texts: string[] }[] = [];
  lines.forEach((line, index) => {
    const above = lines[index - 1];
    if (above && continues(above, line)) groups.at(-1)?.texts.push(line.text);
    else groups.push({ size: line.size, texts: [line.text] });
  });
  return groups.map(({ size, texts }) => {
    const text = texts
      .join("\n")
      .replace(PRESENTATION_FORMS, (letters) => letters.normalize("NFKC"))
      .replace(BROKEN_WORD, (_, start: string, end: string) => start + hyphenIn(start, end, words) + end);
    const isHeading =
      size > bodySize * HEADING_SCALE && text.length < HEADING_CHARACTERS && /\p{L}{2}/u.test(text);
    return isHeading
      ? heading(size > bodySize * TITLE_SCALE ? 2 : 3, escapeInline(text))
      : plainParagraph(text);
  });
}

function continues(above: Line, line: Line): boolean {
  if (above.text.endsWith(LINE_END_HYPHEN)) return true;
  const isSameType = Math.max(above.size, line.size) <= Math.min(above.size, line.size) * HEADING_SCALE;
  return isSameType && Math.abs(above.y - line.y) <= line.size * PARAGRAPH_GAP;
}

/** "well-known" keeps its hyphen and "docu-ment" loses it. The rest of the document tells which is which. */
function hyphenIn(start: string, end: string, words: ReadonlySet<string>): string {
  const has = (word: string): boolean => words.has(word.toLowerCase());
  if (has(start + end)) return "";
  const startsAnew = start === "" || end === "" || (/\p{Ll}$/u.test(start) && /^\p{Lu}/u.test(end));
  return startsAnew || has(`${start}-${end}`) || (start.length > 3 && has(start) && has(end)) ? "-" : "";
}
