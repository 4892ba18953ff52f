// What Obsidian and similar apps add to running text, as rules for markdown-it. Blocks come from the brain's own parser.

import MarkdownIt, { type Env, type StateInline, type Token } from "markdown-it";
import { OWN_ID } from "../../parser/dialects/attributes.js";
import { MATHS } from "../../parser/dialects/maths.js";
import { WIKI_LINK_IN_TEXT } from "../../parser/links.js";
import { indexAround, type Offsets } from "../../parser/ranges.js";
import { isAllowedAddress } from "../links.js";

/** Running text, and its offset in the Markdown that holds it. */
export interface InlineText {
  readonly content: string;
  readonly start: number;
}

/** What the rules know of the Markdown around a text. */
export interface Surroundings extends Env {
  /** In order. A `replaced` token stands for each, and has its start as `meta.start`. */
  readonly replaced: readonly Offsets[];
  readonly isHardBreak: (lineEnd: number) => boolean;
}

type InlineEnv = Surroundings & InlineText;

const WEB_START = String.raw`\b(?:https?:\/\/|www\.)`;
const EMAIL_START = String.raw`(?<![a-zA-Z\d.+-])[a-zA-Z\d][\w.+-]{0,63}@`;
const DUE_DATE = String.raw`(?<![[(])\bdue:: ?(?=\d{4}-)`;
const WEB_ADDRESS = String.raw`${WEB_START}(?:[^\s<>[\]()%\x60]|%(?!%)|\([^\s<>()]{0,200}\)){1,2000}(?<![?!.,:;*_~'"])`;
const EMAIL = String.raw`${EMAIL_START}[a-zA-Z\d-]{1,63}(?:\.[a-zA-Z\d-]{1,63}){1,9}(?<=[a-zA-Z])\b`;

/** Where plain text may end. */
const MARKUP_START = new RegExp(
  String.raw`[\n!$%&*<=[\\\]^_\x60{~]|${WEB_START}|${EMAIL_START}|${DUE_DATE}`,
  "g",
);

/** A token's type and its pattern. A group marks text that is read in turn, as the token's children. */
const EXTENSIONS = Object.entries({
  comment: "%%[^]*?%%",
  maths: String.raw`(?<![\w$])(?:${MATHS})`,
  wiki_link: WIKI_LINK_IN_TEXT,
  highlight: String.raw`(?<![\w=])==(?![\s=])(?<inner>(?:[^=]|=(?!=)){1,5000})(?<![\s=])==`,
  inline_footnote: String.raw`\^\[(?<inner>(?:[^[\]\n]|\[(?:[^[\]\n]|\[[^[\]\n]*\]){0,2000}\]){1,5000})\]`,
  footnote_mark: String.raw`(?<=\S|[.!?] )\[\^\w[\w-]{0,200}\](?!\()`,
  // After a blank, `[^abc]` may be part of a regular expression, so it needs a definition.
  loose_footnote_mark: String.raw`\[\^[^\s\]]{1,200}\](?!\()`,
  block_id: String.raw`(?<=^|\s|\]\])\^[\w-]+$`,
  heading_id: OWN_ID.source,
  due_date: DUE_DATE,
  web_address: WEB_ADDRESS,
  email_address: EMAIL,
}).map(([type, source]) => ({ type, pattern: new RegExp(source, "muy") }));

function replacedRule(state: StateInline, silent: boolean): boolean {
  const { content, start, replaced } = state.env as InlineEnv;
  // An image's description is parsed as a text of its own.
  const stretch = state.src === content ? replaced[indexAround(replaced, start + state.pos)] : undefined;
  if (!stretch) return false;
  const end = Math.min(stretch.end - start, state.posMax);
  if (!silent)
    Object.assign(state.push("replaced", "", 0), {
      content: content.slice(state.pos, end),
      meta: { start: start + state.pos },
    });
  state.pos = end;
  return true;
}

function extensionRule(state: StateInline, silent: boolean): boolean {
  // While a link's label is being measured, taking `[[…]]` would count as a link inside a link.
  if (silent) return false;
  const { src, pos, posMax } = state;
  for (const { type, pattern } of EXTENSIONS) {
    if (state.linkLevel > 0 && type.endsWith("_address")) continue;
    pattern.lastIndex = pos;
    const match = pattern.exec(src);
    if (!match || pattern.lastIndex > posMax) continue;
    const inner = match.groups?.inner;
    state.push(type, "", inner ? 1 : 0).content = match[0];
    if (inner) {
      // Both such rules open with two characters.
      Object.assign(state, { pos: pos + 2, posMax: pos + 2 + inner.length });
      state.md.inline.tokenize(state);
      state.push(type, "", -1);
    }
    Object.assign(state, { pos: pos + match[0].length, posMax });
    return true;
  }
  return false;
}

function textRule(state: StateInline, silent: boolean): boolean {
  MARKUP_START.lastIndex = state.pos;
  const end = Math.min(MARKUP_START.exec(state.src)?.index ?? state.posMax, state.posMax);
  if (end === state.pos) return false;
  if (!silent) state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
}

/** Clean text has lost the two blanks that make a hard break. */
function lineEndRule(state: StateInline, silent: boolean): boolean {
  if (state.src[state.pos] !== "\n") return false;
  const { start, isHardBreak } = state.env as InlineEnv;
  if (!silent) state.push(isHardBreak(start + state.pos) ? "hardbreak" : "softbreak", "", 0);
  do state.pos++;
  while (/[ \t]/.test(state.src.charAt(state.pos)));
  return true;
}

function parserFor(preset: "default" | "zero"): (text: InlineText, around: Surroundings) => Token[] {
  const markdown = new MarkdownIt(preset, { html: true, maxNesting: 20 }).enable("html_inline");
  markdown.normalizeLink = (url: string): string => url;
  markdown.validateLink = isAllowedAddress;
  const { ruler } = markdown.inline;
  ruler.at("text", textRule);
  ruler.at("newline", lineEndRule);
  ruler.before("text", "replaced", replacedRule);
  ruler.before("text", "extension", extensionRule);
  return ({ content, start }, around) => {
    const tokens: Token[] = [];
    markdown.inline.parse(content, markdown, { ...around, content, start }, tokens);
    return tokens;
  };
}

export const parseInline = parserFor("default");
/** A block of HTML has tags and our extensions, and none of Markdown's own marks. */
export const parseHtml = parserFor("zero");
