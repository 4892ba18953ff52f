import type { Dialect } from "../dialects/dialect.js";
import type { Offsets } from "../ranges.js";
import { BudgetSpent, markdown, type ParseEnv, type Token } from "./syntax.js";

/** Enough for 5 MB of prose full of links, and spent in well under a second on any shape. */
const STEPS_FOR_A_PAGE = 700_000;

const MAY_HOLD_MARK = /[[#<]|%%|\{%|::|\(\(|`\s?\$?=/;

export interface Tokens {
  /**
   * Block tokens in order. The content of an inline or HTML token is as long as its source, so an offset in the
   * one is an offset in the other. It has children only if it can hold a mark.
   */
  readonly tokens: readonly Token[];
  /** The destinations of link definitions, by normalised label. */
  readonly references: NonNullable<ParseEnv["references"]>;
  readonly isComplete: boolean;
}

/** Reads clean text from `firstLine` on. */
export function tokenize(text: string, firstLine = 1, dialect: Dialect = "markdown"): Tokens {
  const tokens: Token[] = [];
  const parse: ParseEnv = { dialect, stepsLeft: STEPS_FOR_A_PAGE, blockStarts: [] };
  const state = new markdown.block.State(text, markdown, parse, tokens);
  const blocksDone = withinBudget(() => markdown.block.tokenize(state, firstLine - 1, state.lineMax));
  locateBlocks(text, tokens, parse.blockStarts, state.eMarks);
  parse.stepsLeft = STEPS_FOR_A_PAGE;
  const inlinesDone = withinBudget(() => {
    for (const token of tokens) {
      if (token.type !== "inline" || !MAY_HOLD_MARK.test(token.content)) continue;
      token.children = [];
      markdown.inline.parse(token.content, markdown, parse, token.children);
    }
  });
  return { tokens, references: parse.references ?? {}, isComplete: blocksDone && inlinesDone };
}

function withinBudget(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof BudgetSpent) return false;
    throw error;
  }
}

const CONTAINERS = new Set(["list_item_open", "bullet_list_open", "ordered_list_open", "blockquote_open"]);

/** markdown-it gives lines, and no offsets. */
function locateBlocks(
  text: string,
  tokens: readonly Token[],
  starts: readonly number[],
  lineEnds: readonly number[],
): void {
  let cells: Offsets[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    const { type, map } = token;
    if (map) {
      if (!CONTAINERS.has(type)) token.start = starts[map[0]] ?? 0;
      // A quote is pushed once its mark is passed.
      if (type === "blockquote_open") token.start = text.lastIndexOf(">", token.start - 1);
      token.end = lineEnds[Math.max(map[0], map[1] - 1)] ?? text.length;
      if (type !== "inline") token.end = endOfText(text, token);
    }
    if (type === "tr_open") cells = cellsOf(text, token).reverse();
    if (type !== "inline" && type !== "html_block") continue;

    const parent = tokens[index - 1];
    if (!map) Object.assign(token, cells.pop() ?? { start: 0, end: 0 });
    else if (parent?.type === "heading_open" && parent.markup.startsWith("#")) {
      token.start = text.indexOf(token.content, token.start + parent.markup.length);
      token.end = token.start + token.content.length;
    }
    token.content = map ? unquoted(text, token) : text.slice(token.start, token.end);
  }
}

/** The end of a stretch without the lines at its end that are blank, in a quote or outside one. */
export function endOfText(text: string, { start, end }: Offsets): number {
  let last = end;
  for (let index = end - 1; index > start && " \t>\n".includes(text.charAt(index)); index--) {
    if (text[index] === "\n") last = index;
  }
  return last;
}

/** The text of a stretch, with blanks for the `>` marks of a quote that it lies in. */
export function unquoted(text: string, { start, end }: Offsets): string {
  const source = text.slice(start, end);
  const isQuoted =
    source.includes("\n") && text.slice(text.lastIndexOf("\n", start) + 1, start).includes(">");
  return isQuoted ? source.replace(/\n[ \t>]+/g, (margin) => margin.replaceAll(">", " ")) : source;
}

function cellsOf(text: string, row: Offsets): Offsets[] {
  let next = row.start;
  const cells = text
    .slice(row.start, row.end)
    .split(/(?<!\\)\|/)
    .map((cell) => {
      const start = next + cell.length - cell.trimStart().length;
      next += cell.length + 1;
      return { start, end: start + cell.trim().length };
    });
  return text[row.start] === "|" ? cells.slice(1) : cells;
}
