import MarkdownIt, { type Env, type StateInline, type Token } from "markdown-it";
import { WIKI_LINK } from "./links.js";

/**
 * markdown-it set up for the pass over a whole brain, where remark is some twenty times too slow.
 * It also reads wiki links, tags and `%%` comments, notes where each starts, and has a work budget.
 */
const markdown = new MarkdownIt({ html: true, maxNesting: 40 });
markdown.disable(["emphasis", "strikethrough", "entity", "linkify", "newline"]);
markdown.disable(["balance_pairs", "fragments_join"]);
markdown.normalizeLink = (url: string): string => url;
markdown.validateLink = (): boolean => true;

/** Enough for 5 MB of prose full of links, and spent in well under a second on any shape. */
const STEPS_FOR_A_PAGE = 700_000;

class BudgetSpent extends Error {}

function spend(env: Env, steps: number): false {
  const budget = env as { stepsLeft: number };
  budget.stepsLeft -= steps;
  if (budget.stepsLeft < 0) throw new BudgetSpent();
  return false;
}

markdown.block.ruler.before("table", "budget", (state) => spend(state.env, 1), {
  alt: ["paragraph", "reference", "blockquote", "list"],
});
markdown.block.State = class extends markdown.block.State {
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    spend(this.env, 1);
    return super.push(type, tag, nesting);
  }
};
markdown.inline.ruler.before("text", "budget", (state) => spend(state.env, 1));
markdown.inline.State = class extends markdown.inline.State {
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    spend(this.env, 4);
    const token = super.push(type, tag, nesting);
    // A link's token is pushed once its `[` is passed.
    token.meta = { offset: type === "link_open" ? this.pos - 1 : this.pos };
    return token;
  }
};

function addInlineRule(type: string, first: string, pattern: string): void {
  const sticky = new RegExp(pattern, "uy");
  markdown.inline.ruler.before("link", type, (state: StateInline, silent: boolean): boolean => {
    // While a link's label is being measured, taking `[[…]]` would count as a link inside a link.
    if (silent || state.src[state.pos] !== first) return false;
    sticky.lastIndex = state.pos;
    const match = sticky.exec(state.src);
    if (!match || sticky.lastIndex > state.posMax) return false;
    const token = state.push(type, "", 0);
    token.content = match[1] ?? "";
    const definition = state.env.references?.[markdown.utils.normalizeReference(token.content)];
    if (definition) token.attrSet("href", definition.href);
    state.pos += match[0].length;
    return true;
  });
}

addInlineRule("wiki_link", "[", `${WIKI_LINK.source}(?!\\([^\\s()]{1,1000}\\))`);
addInlineRule(
  "tag",
  "#",
  String.raw`(?<!\S)#(?!\d+(?![\p{L}\p{M}\p{N}_/-]))([\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_/-]*)`,
);
addInlineRule("comment_mark", "%", "%%");

export interface Tokens {
  /** Block tokens in order. An inline one has children only if it can hold a link, tag or comment. */
  readonly tokens: readonly Token[];
  readonly isComplete: boolean;
}

export function tokenize(body: string): Tokens {
  // Without this, a one-word footnote is taken for a link definition.
  const source = body.replace(/^( {0,3})\[\^/gm, "$1(^");
  const tokens: Token[] = [];
  const env: Env = { stepsLeft: STEPS_FOR_A_PAGE };
  const blocksDone = withinBudget(() => markdown.block.parse(source, markdown, env, tokens));
  env.stepsLeft = STEPS_FOR_A_PAGE;
  const inlinesDone = withinBudget(() => {
    for (const token of tokens) {
      if (token.type !== "inline" || !/[[#%<]/.test(token.content)) continue;
      token.children = [];
      markdown.inline.parse(token.content, markdown, env, token.children);
    }
  });
  return { tokens, isComplete: blocksDone && inlinesDone };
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
