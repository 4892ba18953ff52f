import type { StateBlock } from "markdown-it";
import { lineOf } from "../markdown/block-rules.js";

/** `($$)` and `$$$` are price ratings, as in a list of restaurants. */
const DISPLAYED = String.raw`(?<!\$)\$\$(?![),.;])(?:[^$\\]|\\[^]){1,5000}\$\$(?!\$)`;
/** `$5 for`, `$1,200, or`: an amount and then a word, a link or a tag. */
const PRICE = String.raw`\d[\d,.]{0,20}[kKmM]?(?:[,;:)]? |/)(?:\p{L}{2}|\[|#)`;
/** An inline formula may go on in the next line only where the break is next to an operator. */
const WRAP = String.raw`\n(?:(?<=[-+=,]\n)(?!\n)|(?<![-+=,]\n)(?= {0,20}[=\\]))`;
/** As in Pandoc, no blank stands inside either sign and no digit follows. Nor does the name of a variable. `5$` opens none. */
const INLINE = String.raw`(?<!\d)\$(?![\s),.;]|${PRICE})(?:[^$\\\n\x60]|\\.|${WRAP}){1,1000}(?<!\s)\$(?!\d|[A-Z_]{2})`;

export const MATHS = `${DISPLAYED}|${INLINE}`;

/** `$$` with the start of a formula or nothing after it, but no word or link. */
const OPENING = /^\$\$(?![),.;]| (?:\p{L}{2}|\[))[^$]*$/u;
/** After it may come punctuation, and a block's id, a label or a number. */
const CLOSING = /\$\$[.,]?(?: \^[\w-]+| ?\{#[^{}]+\}| \([\w.-]+\))?$/;
const MAX_LINES_BACK = 50;

/** Maths from a line that starts with `$$`, which may hold blank lines and lines that look like lists or headings. */
export function mathsBlock(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  if (!OPENING.test(lineOf(state, line)) || (silent && closesMaths(state, line))) return false;
  for (let last = line + 1; last < endLine; last++) {
    const text = lineOf(state, last);
    if (text !== "" && (state.sCount[last] ?? 0) < state.blkIndent) return false;
    if (!text.includes("$$")) continue;
    if (!CLOSING.test(text)) return false;
    if (silent) return true;
    state.line = last + 1;
    state.push("maths_block", "", 0).map = [line, state.line];
    return true;
  }
  return false;
}

/** Whether the `$$` on a line of the paragraph that is being read ends a formula that began in its text. */
function closesMaths(state: StateBlock, line: number): boolean {
  if (state.isEmpty(line + 1)) return true;
  const above = state.src.slice(
    state.bMarks[Math.max(state.line, line - MAX_LINES_BACK)],
    state.bMarks[line],
  );
  return (above.match(/(?<![$`(])\$\$(?![$`])/g)?.length ?? 0) % 2 === 1;
}
