import { groupBy, uniq } from "es-toolkit";
import { byPosition, type Diagnostic, diagnose, PAGE_START, type Range } from "./diagnostic.js";
import { withDialectLinks } from "./dialects/dialect-links.js";
import { logseqBlocks } from "./dialects/logseq.js";
import { type Heading, readHeadings } from "./headings.js";
import { findField, type InlineField } from "./inline-fields.js";
import { findItems, type Item, readItem } from "./items.js";
import { type Link, locateLink } from "./links.js";
import { MAX_LEVEL } from "./markdown/block-rules.js";
import { findBlocks } from "./markdown/blocks.js";
import { type MarkdownDocument, readMarkdown } from "./markdown/document.js";
import { isHidden } from "./markdown/hidden.js";
import type { Mark } from "./markdown/marks.js";
import type { Token } from "./markdown/syntax.js";
import { indexAround, type LineRange, type Offsets } from "./ranges.js";
import type { Source } from "./source.js";

/** A fenced block whose language means something to us, or nearly does. */
export interface Fence extends Range {
  readonly language: string;
  readonly source: string;
  readonly isTopLevel: boolean;
}

/** Code in running text that a plug-in would compute: `` `= x` ``, `` `$= x` `` or `<% x %>`. */
export interface Snippet extends Range {
  readonly language: "dataview" | "dataviewjs" | "templater";
  readonly source: string;
}

/** What a `^id` names. The id has no `^`, and the range includes it. */
export interface Block extends Range {
  readonly id: string;
}

/** Every list is in the order of the text. */
export interface Body {
  readonly headings: readonly Heading[];
  readonly blocks: readonly Block[];
  /** What else a link can name in the page: the ids of HTML tags, and each `{#id}`. */
  readonly anchors: readonly string[];
  readonly links: readonly Link[];
  /** The `[label]: path` lines, used or not. */
  readonly definitions: readonly Link[];
  readonly tags: readonly string[];
  readonly items: readonly Item[];
  readonly inlineFields: readonly InlineField[];
  readonly fences: readonly Fence[];
  readonly snippets: readonly Snippet[];
  /** Stored copies of views. Nothing in them counts as the page's own. */
  readonly storedViews: readonly LineRange[];
  readonly diagnostics: readonly Diagnostic[];
}

const LANGUAGES = /^(okf[-_]?view|tools?([-_]?tests?)?|base|dataview(js)?|tasks|query)$/i;

const TOO_COMPLEX = diagnose(
  "too-complex",
  PAGE_START,
  "The page has so much markup that only the first part gives links, tags, tasks and headings.",
  "split it into several pages; all of it can still be read and found",
);

export function parseBody(source: Source, firstLine: number): Body {
  const { text, dialect, locator } = source;
  const all = readMarkdown(text, firstLine, dialect);
  const { hidden } = all;
  const isShown = ({ start }: Offsets): boolean => !isHidden(hidden, start);
  const hidesNothing = Object.values(hidden).every(({ length }) => length === 0);
  // A paragraph that opens with a comment may go on after it.
  const tokens = hidesNothing
    ? all.tokens
    : all.tokens.filter((token) => token.type === "inline" || isShown(token));
  const marks = all.marks.filter(isShown);
  const items = findItems(text, tokens);
  const tags = marks.filter((mark) => mark.kind === "tag");
  const tagsByItem = groupBy(tags, ({ start }) => indexAround(items, start));
  const tagsOf = (item: number): string[] | undefined =>
    tagsByItem[item] && uniq(tagsByItem[item].map((tag) => tag.text));
  return {
    headings: readHeadings(source, tokens),
    blocks: [...findBlocks(text, tokens, items), ...(dialect === "logseq" ? logseqBlocks(text, items) : [])]
      .filter(({ end }) => !isHidden(hidden, end - 1))
      .map(({ id, start, end }) => ({ id, ...locator.range(start, end) })),
    anchors: marks.filter((mark) => mark.kind === "id").map((id) => id.text),
    links: withDialectLinks(source, tokens, marks)
      .filter(isShown)
      .map((link) => locateLink(link, locator)),
    definitions: all.definitions.filter(isShown).map((link) => locateLink(link, locator)),
    tags: tags.map((tag) => tag.text),
    items: items.map((item, index) => readItem(source, item, tagsOf(index))),
    inlineFields: inlineFieldsOf(source, all, items),
    fences: tokens.filter(({ type }) => type === "fence").flatMap((token) => fenceOf(source, token)),
    snippets: snippetsOf(source, marks, hidden.templates),
    storedViews: hidden.storedViews.map(({ start, end }) => ({
      line: locator.lineAt(start),
      lastLine: locator.lineAt(end),
    })),
    diagnostics: [...tooDeepIn(source, tokens), ...(all.isComplete ? [] : [TOO_COMPLEX])],
  };
}

function inlineFieldsOf(
  { text, locator }: Source,
  { marks, hidden }: MarkdownDocument,
  items: readonly Offsets[],
): InlineField[] {
  // People put a field in a `%%` comment so that it counts and is not shown.
  const uncounted = { ...hidden, comments: hidden.comments.filter(({ start }) => text[start] !== "%") };
  const fieldMarks = marks.filter((mark) => mark.kind === "field");
  return fieldMarks.flatMap((mark) => {
    if (isHidden(uncounted, mark.start)) return [];
    const { content, start } = mark.inline;
    const field = findField(content, mark.start - start);
    if (!field) return [];
    const item = indexAround(items, mark.start);
    const range = locator.range(start + field.start, start + field.end);
    return { key: field.key, value: field.value, ...range, ...(item >= 0 && { item }) };
  });
}

function fenceOf({ locator }: Source, { info, content, level, start, end }: Token): Fence[] {
  const [language = ""] = info.trim().split(/\s/);
  if (!LANGUAGES.test(language)) return [];
  return [{ language, source: content, isTopLevel: level === 0, ...locator.range(start, end) }];
}

function snippetsOf(
  { text, locator }: Source,
  marks: readonly Mark[],
  templates: readonly Offsets[],
): Snippet[] {
  const snippet = (language: Snippet["language"], source: string, { start, end }: Offsets): Snippet => ({
    language,
    source: source.trim(),
    ...locator.range(start, end),
  });
  const codeMarks = marks.filter((mark) => mark.kind === "code");
  const inCode = codeMarks.flatMap((mark) => {
    // `==` and `=>` are operators that someone writes about.
    const [, dollar, source] = /^(\$?)=(?![=>~])\s*(\S.*)/.exec(mark.text) ?? [];
    return source ? snippet(dollar ? "dataviewjs" : "dataview", source, mark) : [];
  });
  const templater = templates.map((at) => snippet("templater", text.slice(at.start + 2, at.end - 2), at));
  return [...inCode, ...templater].sort(byPosition);
}

function tooDeepIn({ locator }: Source, tokens: readonly Token[]): Diagnostic[] {
  const message = `This is nested more than ${MAX_LEVEL / 2} lists or ${MAX_LEVEL} quotes deep, so it gives no links, tags or tasks.`;
  return tokens
    .filter(({ type }) => type === "too_deep")
    .map(({ start, end }) => diagnose("too-complex", locator.range(start, end), message));
}
