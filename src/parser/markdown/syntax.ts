import { memoize } from "es-toolkit";
import MarkdownIt, { type Env, type Token as PlainToken, type StateInline } from "markdown-it";
import { WITH_ID } from "../dialects/attributes.js";
import type { Dialect } from "../dialects/dialect.js";
import { logseqBlock } from "../dialects/logseq.js";
import { MATHS, mathsBlock } from "../dialects/maths.js";
import { EXPRESSION, mdxBlock } from "../dialects/mdx.js";
import { admonition, definition } from "../dialects/mkdocs.js";
import { wrappingTag } from "../dialects/wrapping-tags.js";
import { WIKI_LINK_IN_TEXT } from "../links.js";
import { footnote, MAX_LEVEL, startOf, tooDeep } from "./block-rules.js";

/** A block's offsets are in the whole text, and its children's in its `content`. */
export interface Token extends PlainToken {
  start: number;
  end: number;
  children: Token[] | null;
}

/** What the rules share while one page is parsed. */
export interface ParseEnv extends Env {
  readonly dialect: Dialect;
  stepsLeft: number;
  /** By line, the offset of the innermost block that starts on it. */
  readonly blockStarts: number[];
}

export class BudgetSpent extends Error {}

/**
 * markdown-it set up for the pass over a whole brain, where remark is some twenty times too slow.
 * It reads more kinds of markup, notes where each starts, and has a work budget.
 */
export const markdown = new MarkdownIt({ html: true, maxNesting: MAX_LEVEL + 3 });
markdown.disable(["emphasis", "strikethrough", "entity", "linkify", "newline"]);
markdown.disable(["balance_pairs", "fragments_join"]);
markdown.normalizeLink = (url: string): string => url;
markdown.validateLink = (): boolean => true;

function spend(env: Env, steps: number): void {
  const parse = env as ParseEnv;
  parse.stepsLeft -= steps;
  if (parse.stepsLeft < 0) throw new BudgetSpent();
}

const blocks = markdown.block.ruler;
blocks.before(
  "table",
  "step",
  (state, line) => {
    spend(state.env, 1);
    (state.env as ParseEnv).blockStarts[line] = startOf(state, line);
    return false;
  },
  { alt: ["paragraph", "reference", "blockquote", "list"] },
);
blocks.before("table", "too_deep", tooDeep);
blocks.before("table", "mdx", mdxBlock, { alt: ["paragraph"] });
blocks.before("table", "logseq", logseqBlock, { alt: ["paragraph"] });
blocks.before("reference", "footnote", footnote, { alt: ["paragraph", "reference"] });
blocks.before("reference", "admonition", admonition, { alt: ["paragraph"] });
blocks.before("reference", "definition", definition, { alt: ["paragraph"] });
blocks.before("reference", "wrapping_tag", wrappingTag, { alt: ["paragraph"] });
blocks.before("reference", "maths", mathsBlock, { alt: ["paragraph"] });

/** A token as plain data. markdown-it's own class is slow to make, and only its renderer uses the methods. */
function pushToken(
  state: { level: number; readonly tokens: PlainToken[] },
  type: string,
  tag: string,
  nesting: -1 | 0 | 1,
  start: number,
  end: number,
): Token {
  const level = state.level + Math.min(nesting, 0);
  state.level += nesting;
  const token = {
    type,
    tag,
    nesting,
    level,
    start,
    end,
    map: null,
    children: null,
    attrs: null,
    meta: null,
    content: "",
    markup: "",
    info: "",
    hidden: false,
  } as Token;
  state.tokens.push(token);
  return token;
}

markdown.block.State = class extends markdown.block.State {
  /** Notes where each line starts and ends, as markdown-it does, but without looking at every character. */
  constructor(src: string, md: typeof markdown, env: Env, tokens: PlainToken[]) {
    super("", md, env, tokens);
    this.src = src;
    for (let start = 0; start < src.length; this.lineMax++) {
      const end = src.indexOf("\n", start);
      this.#setLine(start, end < 0 ? src.length : end);
      start = end + 1 || src.length;
    }
    this.#setLine(src.length, src.length);
  }

  #setLine(start: number, end: number): void {
    const textStart = this.skipSpaces(start);
    let width = 0;
    for (let index = start; index < textStart; index++)
      width += this.src[index] === "\t" ? 4 - (width % 4) : 1;
    this.bMarks[this.lineMax] = start;
    this.eMarks[this.lineMax] = end;
    this.tShift[this.lineMax] = textStart - start;
    this.sCount[this.lineMax] = width;
    this.bsCount[this.lineMax] = 0;
  }

  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    spend(this.env, 1);
    // This offset is right for lists and quotes. Other tokens get theirs later, from their lines.
    const start = startOf(this, this.line);
    return pushToken(this, type, tag, nesting, start, start);
  }
};

/** A new token's end is not known yet, and is set when the parser next moves on. */
function endLastToken({ tokens, pos, src }: StateInline): void {
  const last = tokens.at(-1) as Token | undefined;
  if (last?.end === src.length) last.end = pos;
}

/** Characters that start no enabled rule. markdown-it's own text rule would also stop for the disabled ones. */
const PLAIN_TEXT = /[^\\`[\]<!#${%:]+/y;

markdown.inline.ruler.at("text", (state, silent) => {
  spend(state.env, 1);
  if (!silent) endLastToken(state);
  PLAIN_TEXT.lastIndex = state.pos;
  if (!PLAIN_TEXT.test(state.src)) return false;
  state.pos = Math.min(PLAIN_TEXT.lastIndex, state.posMax);
  return true;
});

markdown.inline.State = class extends markdown.inline.State {
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    spend(this.env, 4);
    endLastToken(this);
    this.pending = "";
    // A link's token is pushed once its `[` is passed.
    return pushToken(
      this,
      type,
      tag,
      nesting,
      type === "link_open" ? this.pos - 1 : this.pos,
      this.src.length,
    );
  }

  /** Plain text needs no token. */
  override pushPending(): PlainToken {
    this.pending = "";
    return this.tokens.at(-1) as PlainToken;
  }
};

// Each class of letters takes milliseconds to compile, so a pattern has it only once.
const NO_TAG_START = String.raw`\p{M}\p{Emoji_Modifier}\u200d\u{e0020}-\u{e007f}/-`;
const IN_TAG = String.raw`[\p{L}\p{N}_\p{Extended_Pictographic}\p{Regional_Indicator}${NO_TAG_START}]`;
const TAG = String.raw`(?<=(?:^|\s)[*=~]{0,3})#(?![${NO_TAG_START}])${IN_TAG}{1,1001}(?<!#\d+)`;
const DOTTED_TAG = String.raw`${TAG}(?:\.${IN_TAG}{1,200}){0,20}`;

/** By first character, a token's type and its pattern. */
type InlineRules = Readonly<Record<string, readonly [type: string, pattern: string]>>;

const COMMON_RULES: InlineRules = {
  "[": ["wiki_link", WIKI_LINK_IN_TEXT],
  "!": ["wiki_link", WIKI_LINK_IN_TEXT],
  "#": ["tag", TAG],
  $: ["maths", MATHS],
  "{": ["attributes", WITH_ID],
  "%": ["comment_mark", "%%"],
  "<": ["template_mark", "<%"],
  ":": ["field_mark", "::"],
};
const OWN_RULES: Readonly<Record<Dialect, InlineRules>> = {
  markdown: {},
  mdx: { "{": ["expression", EXPRESSION] },
  dendron: { "#": ["tag", DOTTED_TAG] },
  logseq: { "#": ["tag", DOTTED_TAG] },
};

const inlineRulesOf = memoize((dialect: Dialect) => {
  const rules = Object.entries({ ...COMMON_RULES, ...OWN_RULES[dialect] });
  return new Map(
    rules.map(([first, [type, source]]) => [first, { type, pattern: new RegExp(source, "uy") }]),
  );
});

markdown.inline.ruler.before("link", "marks", (state, silent) => {
  const rule = inlineRulesOf((state.env as ParseEnv).dialect).get(state.src.charAt(state.pos));
  // While a link's label is being measured, taking `[[…]]` would count as a link inside a link.
  if (silent || !rule) return false;
  rule.pattern.lastIndex = state.pos;
  const typed = rule.pattern.exec(state.src)?.[0];
  if (!typed || state.pos + typed.length > state.posMax) return false;
  state.push(rule.type, "", 0).content = typed;
  state.pos += typed.length;
  return true;
});

// markdown-it has passed over this `<!--` because its paragraph does not close it. A later one may.
markdown.inline.ruler.after("html_inline", "open_comment", (state, silent) => {
  if (silent || !state.src.startsWith("<!--", state.pos)) return false;
  state.push("open_comment", "", 0);
  state.pos += "<!--".length;
  return true;
});
