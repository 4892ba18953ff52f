import { memoize } from "es-toolkit";
import { oneLine } from "../platform/text.js";
import type { Dialect } from "./dialects/dialect.js";
import { splitWikiLink, WIKI_LINK_IN_TEXT } from "./links.js";
import { decodeEntity, ENTITY, INLINE_TAGS } from "./markdown/html.js";
import { FENCE, LIST_MARKER } from "./markdown/markers.js";
import { lineEndsOf, PairedMarks } from "./markdown/paired-marks.js";

/** One kind of markup. Every pattern takes linear time, also where the markup is never closed. */
interface Rule {
  /** The characters that it can start with. */
  readonly signs: string;
  readonly pattern: RegExp;
  readonly show: (match: RegExpExecArray, dialect: Dialect) => string;
}

/** Without `show`, markup leaves only its line ends. */
function rule(signs: string, source: string, show: Rule["show"] = ([typed]) => lineEndsOf(typed)): Rule {
  return { signs, pattern: new RegExp(source, "my"), show };
}

const BLOCK_TAGS =
  "blockquote|br|center|dd|details|div|dl|dt|figcaption|figure|h[1-6]|hr|iframe|img|li|ol|p|picture|pre|summary|table|tbody|td|tfoot|th|thead|tr|ul|video";
const ATTRIBUTES = String.raw`(?:\s[^<>]{0,2000})?`;
const LABEL = String.raw`(?:\\.|[^\[\]\\]|\[[^\[\]]{0,200}\]){0,500}`;
/** `rows[i][j]` is no reference to a definition. */
const DESTINATION = String.raw`\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|(?<!\w\[\w{0,20}\])\[[^\[\]\n]{0,200}\]`;
const LINK = String.raw`\[(${LABEL})\](?:${DESTINATION})`;
const TEXT_END = "(?![^])";

const PAIRED_MARK = rule("*_~=%", String.raw`\*+|_+|~~|==|%%`);

const INLINE_RULES = [
  rule("\\", String.raw`\\([!-/:-@\[-\x60{-~])`, ([, escaped = ""]) => escaped),
  rule("`", "``([^\\n]{1,500}?)``|`([^`\\n]{1,500})`", ([, long, short = ""]) => long ?? short),
  PAIRED_MARK,
  rule("![", WIKI_LINK_IN_TEXT, ([, inner = ""], dialect) => splitWikiLink(inner, dialect).label),
  // A footnote's mark.
  rule("[", String.raw`(?<=\S)\[\^[\w-]{1,200}\]`),
  // The id of a heading or a block.
  rule("{^", String.raw`\{:? ?#[\w-]{1,200} ?\}$|(?<!\S)\^[\w-]{1,200}$`),
  rule(
    "<",
    String.raw`<((?:https?:\/\/|mailto:|[\w.+-]{1,64}@)[^\s<>]{1,2000})>`,
    ([, address = ""]) => address,
  ),
  rule("&", ENTITY, ([entity]) => decodeEntity(entity)),
  rule("<", String.raw`<\/?(?:${BLOCK_TAGS})${ATTRIBUTES}\/?>`, ([tag]) => ` ${lineEndsOf(tag)}`),
  rule("<", String.raw`<\/?(?:${INLINE_TAGS})${ATTRIBUTES}\/?>`),
  // Within a line, a comment that is never closed is text.
  rule("<{", String.raw`<!--(?:(?!<!--)[^])*?-->|\{\/\*(?:(?!\{\/\*)[^])*?\*\/ ?\}`),
];

const BLOCK_RULES = [
  rule(
    "`~",
    String.raw`(?<=^[ \t>]{0,40}(?:${LIST_MARKER} )?)(${FENCE}).*$([^]*?)(?:^[ \t>]{0,40}\1[\x60~]*$|${TEXT_END})`,
    ([, , code = ""]) => code,
  ),
  // A link's definition.
  rule("[", String.raw`(?<=^ {0,3})\[[^\]\n^]{1,200}\]: \S{1,2000}(?: ["'(].{0,500}["')])?$`),
  rule("<", `(?<=^ {0,3})<!--[^]*?(?:-->|${TEXT_END})`),
  rule("<", String.raw`(?<=^ {0,3})<(?:script|style)[\s>][^]*?(?:<\/(?:script|style)>|${TEXT_END})`),
];

const MDX_RULES = [
  // A component shows some of its attributes as text.
  rule("<", String.raw`<\/?[A-Z][\w.]{0,100}${ATTRIBUTES}\/?>`, ([tag]) =>
    tag.replace(/\b(?:title|label|description|name|path)="([^"\n]*)"|./g, (_, text) =>
      text ? `${text} ` : "",
    ),
  ),
  rule("ie", String.raw`(?:import|export) [^]*?(?=\n\n(?![\s)\]}])|${TEXT_END})`),
];

/** Rules, of which the first that matches wins, and a pattern that finds where one may start. */
interface Syntax {
  readonly signs: RegExp;
  rulesFor(sign: string): readonly Rule[];
}

function syntax(signs: RegExp, rules: readonly Rule[]): Syntax {
  return { signs, rulesFor: memoize((sign: string) => rules.filter((rule) => rule.signs.includes(sign))) };
}

const SIGNS = /[\\`~![<&%{^*_=]/g;

const PAGE_RULES: readonly Rule[] = [
  ...BLOCK_RULES,
  ...INLINE_RULES,
  rule("![", `!?${LINK}`, ([, label = ""], dialect) => withoutMarkup(label, dialect, PAGE)),
];
const PAGE = syntax(SIGNS, PAGE_RULES);
const MDX_PAGE = syntax(new RegExp(String.raw`${SIGNS.source}|(?<=^|\n\n|---\n)[ie](?=[mx]port )`, "g"), [
  ...PAGE_RULES,
  ...MDX_RULES,
]);
const LINE: Syntax = syntax(SIGNS, [
  ...INLINE_RULES,
  rule("![", `(!?)${LINK}`, ([, isImage, label = ""], dialect) =>
    isImage ? "" : withoutMarkup(label, dialect, LINE),
  ),
  // A component such as `<Badge />`, which site generators allow in any page.
  rule("<", String.raw`<[A-Z][^<>]{0,2000}\/>`),
]);

/**
 * A page as a reader sees it, without comments, tags, escapes, emphasis or the addresses of links.
 * Every line keeps its number, an image leaves its description, and the marks of headings, lists and tables stay.
 * A search does this to dozens of pages, for which a real parser is too slow.
 */
export function plainText(markdown: string, dialect: Dialect): string {
  return withoutMarkup(markdown, dialect, dialect === "mdx" ? MDX_PAGE : PAGE);
}

/** The same for text that holds no blocks: a heading, a cell or a value. An image leaves nothing. */
export function plainInline(markdown: string, dialect: Dialect): string {
  return withoutMarkup(markdown, dialect, LINE);
}

export function plainLine(markdown: string, dialect: Dialect = "markdown"): string {
  return oneLine(plainInline(markdown, dialect));
}

function withoutMarkup(markdown: string, dialect: Dialect, { signs, rulesFor }: Syntax): string {
  if (markdown.search(signs) < 0) return markdown;
  const plain = new PairedMarks();
  let end = 0;
  signs.lastIndex = 0;
  while (signs.test(markdown)) {
    const start = signs.lastIndex - 1;
    for (const rule of rulesFor(markdown.charAt(start))) {
      rule.pattern.lastIndex = start;
      const match = rule.pattern.exec(markdown);
      if (!match) continue;
      plain.addText(markdown.slice(end, start));
      end = start + match[0].length;
      if (rule === PAIRED_MARK) plain.addMark(match[0], markdown[start - 1], markdown[end]);
      else plain.addText(rule.show(match, dialect));
      signs.lastIndex = end;
      break;
    }
  }
  return plain.text + markdown.slice(end);
}
