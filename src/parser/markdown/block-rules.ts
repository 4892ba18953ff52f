import type { StateBlock } from "markdown-it";

type BlockRule = (state: StateBlock, line: number, endLine: number, silent: boolean) => boolean;

/** Where a line's text starts, past the markers of the lists and quotes that are being read. */
export function startOf(state: StateBlock, line: number): number {
  return (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
}

export function lineOf(state: StateBlock, line: number): string {
  return state.src.slice(startOf(state, line), state.eMarks[line]);
}

/** Reads blocks for as long as their lines are indented this far. The opening token keeps the marker. */
function tokenizeIndented(
  state: StateBlock,
  line: number,
  endLine: number,
  indent: number,
  marker = "",
): void {
  const { blkIndent } = state;
  state.blkIndent = indent;
  state.push("indented_open", "", 1).markup = marker;
  state.md.block.tokenize(state, line, endLine);
  state.push("indented_close", "", -1);
  state.blkIndent = blkIndent;
}

/** Reads what would be indented code as the blocks that it holds. Returns whether it was indented that far. */
export function readIndented(state: StateBlock, line: number, endLine: number): boolean {
  const indent = state.sCount[line] ?? 0;
  if (line >= endLine || indent - state.blkIndent < 4) return false;
  tokenizeIndented(state, line, endLine, indent);
  return true;
}

/** Takes the lines before `next` as running text that nothing continues. */
export function readAsText(state: StateBlock, line: number, next: number): void {
  state.line = next;
  state.push("inline", "", 0).map = [line, next];
}

/** A block that holds the rest of its opening line, and the blocks that are indented below it. */
export function indentedBlock(opening: RegExp): BlockRule {
  return (state, line, endLine, silent) => {
    const shift = state.tShift[line] ?? 0;
    const indent = state.sCount[line] ?? 0;
    const marker = indent - state.blkIndent < 4 && opening.exec(lineOf(state, line))?.[0];
    if (!marker) return false;
    if (silent) return true;
    state.tShift[line] = shift + marker.length;
    state.sCount[line] = indent + 4;
    tokenizeIndented(state, line, endLine, indent + 4, marker);
    state.tShift[line] = shift;
    state.sCount[line] = indent;
    return true;
  };
}

export const footnote = indentedBlock(/^\[\^[^\s\]]{1,200}\]:[ \t]*/);

/** Each list takes two levels, and each quote one. */
export const MAX_LEVEL = 100;

/** Skips what is nested too deeply. Left to itself, markdown-it would skip the rest of the page with it. */
export function tooDeep(state: StateBlock, line: number, endLine: number): boolean {
  if (state.level <= MAX_LEVEL) return false;
  let next = line + 1;
  while (next < endLine && (state.isEmpty(next) || (state.sCount[next] ?? 0) >= state.blkIndent)) next++;
  state.line = next;
  state.push("too_deep", "", 0).map = [line, next];
  return true;
}
