import type { Dialect } from "../parser/dialects/dialect.js";
import { splitWikiLink, WIKI_LINK_IN_TEXT } from "../parser/links.js";
import { decodeEntity, ENTITY, INLINE_TAGS } from "../parser/markdown/html.js";
import { lineEndsOf, PairedMarks } from "./paired-marks.js";

const BLOCK_TAGS =
  "blockquote|br|center|dd|details|div|dl|dt|figcaption|figure|h[1-6]|hr|iframe|img|li|ol|p|picture|pre|summary|table|tbody|td|tfoot|th|thead|tr|ul|video";
const LABEL = String.raw`(?:\\.|[^\[\]\\]|\[[^\[\]]{0,200}\]){0,500}`;
/** `rows[i][j]` is no reference to a definition. */
const DESTINATION = String.raw`\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)|(?<!\w\[\w{0,20}\])\[[^\[\]\n]{0,200}\]`;

/** Each kind of markup, with a group for what it shows. All take linear time, also when left open. */
const KINDS = [
  String.raw`\\([!-/:-@\[-\x60{-~])`,
  String.raw`(?<=^[ \t>]{0,40}(?:[-+*] |\d{1,9}[.)] )?)(\x60{3,40}|~{3,40})[^\n\x60]{0,200}$([^]*?)(?:^[ \t>]{0,40}\2[\x60~]*$|(?![^]))`,
  String.raw`\x60\x60([^\n]{1,500}?)\x60\x60|\x60([^\x60\n]{1,500})\x60`,
  String.raw`(\*+|_+|~~|==|%%)`,
  WIKI_LINK_IN_TEXT,
  // A footnote's mark, the id of a heading or a block, and a link's definition.
  String.raw`(?<=\S)\[\^[\w-]{1,200}\]|\{:? ?#[\w-]{1,200} ?\}$|(?<!\S)\^[\w-]{1,200}$`,
  String.raw`(?<=^ {0,3})\[[^\]\n^]{1,200}\]: \S{1,2000}(?: ["'(].{0,500}["')])?$`,
  String.raw`!?\[(${LABEL})\](?:${DESTINATION})`,
  `(${ENTITY})`,
  String.raw`(<\/?(?:${BLOCK_TAGS})(?:\s[^<>]{0,1000})?\/?>)`,
  String.raw`<\/?(?:${INLINE_TAGS})(?:\s[^<>]{0,1000})?\/?>`,
  // What opens a line hides all up to its end. Within a line, a comment that is never closed is text.
  String.raw`(?<=^ {0,3})(?:<!--[^]*?(?:-->|(?![^]))|<(?:script|style)[\s>][^]*?(?:<\/(?:script|style)>|(?![^])))`,
  String.raw`<!--(?:(?!<!--)[^])*?-->|\{\/\*(?:(?!\{\/\*)[^])*?\*\/ ?\}`,
];
const MDX_KINDS = [
  String.raw`(<\/?[A-Z][\w.]{0,100}(?:\s[^<>]{0,2000})?\/?>)`,
  String.raw`(?:import|export) [^]*?(?=\n\n(?![\s)\]}])|(?![^]))`,
];

/** Where markup may start, and what it is. */
const COMMON = { signs: /[\\`~![<&%{^*_=]/g, kinds: new RegExp(KINDS.join("|"), "my") };
const MDX = {
  signs: new RegExp(String.raw`${COMMON.signs.source}|(?<=^|\n\n|---\n)[ie](?=[mx]port )`, "g"),
  kinds: new RegExp([...KINDS, ...MDX_KINDS].join("|"), "my"),
};

/**
 * Markdown as a reader sees it, without comments, tags, escapes, emphasis or the addresses of links.
 * Every line keeps its number, and the marks of headings, lists and tables stay.
 * A search does this to dozens of pages, for which a real parser is too slow.
 */
export function plainText(markdown: string, dialect: Dialect): string {
  const { signs, kinds } = dialect === "mdx" ? MDX : COMMON;
  const plain = new PairedMarks();
  let end = 0;
  signs.lastIndex = 0;
  while (signs.test(markdown)) {
    kinds.lastIndex = signs.lastIndex - 1;
    const markup = kinds.exec(markdown);
    if (!markup) continue;
    const { index, 0: typed, 6: mark } = markup;
    plain.addText(markdown.slice(end, index));
    end = index + typed.length;
    if (mark) plain.addMark(mark, markdown[index - 1], markdown[end]);
    else plain.addText(shownBy(markup, dialect));
    signs.lastIndex = end;
  }
  return plain.text + markdown.slice(end);
}

function shownBy(match: RegExpExecArray, dialect: Dialect): string {
  const [markup, escaped, , block, longCode, code, , wikiLink, label, entity, gap, component] = match;
  const verbatim = escaped ?? block ?? longCode ?? code;
  if (verbatim !== undefined) return verbatim;
  if (wikiLink) return splitWikiLink(wikiLink, dialect).label;
  // A label that starts with `import` is no JavaScript.
  if (label) return plainText(label, dialect === "mdx" ? "markdown" : dialect);
  if (entity) return decodeEntity(entity);
  // A component shows some of its attributes as text.
  if (component)
    return component.replace(/\b(?:title|label|description|name|path)="([^"\n]*)"|./g, shownValue);
  return (gap ? " " : "") + lineEndsOf(markup);
}

function shownValue(_: string, value: string | undefined): string {
  return value ? `${value} ` : "";
}
