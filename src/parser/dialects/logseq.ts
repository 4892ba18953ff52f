import { unescape as percentDecode } from "node:querystring";
import type { StateBlock } from "markdown-it";
import { oneLine } from "../../platform/text.js";
import { dayOf } from "../dates.js";
import { type FoundLink, findWikiLink, WIKI_LINK } from "../links.js";
import { lineOf, readAsText, readIndented } from "../markdown/block-rules.js";
import type { FoundBlock } from "../markdown/blocks.js";
import type { Offsets } from "../ranges.js";
import type { TaskFacts } from "../task.js";
import type { Fields } from "../yaml-fields.js";
import { DEFAULT_JOURNAL_FORMATS, journalTitler } from "./logseq-journals.js";

const TASK = /^(TODO|DOING|NOW|LATER|WAITING|WAIT|IN-PROGRESS|STARTED|DONE|CANCELL?ED)\s+/;
const PRIORITY = /\[#([ABC])\]/;
const PROPERTY = /^\s*([^\s:]+)::(?: (.*))?$/;
/** The lines that Logseq keeps below a block's words: its dates, its properties and its clock. */
const BOOKKEEPING = /\n[ \t]*(?:[\w-]+::|:LOGBOOK:|CLOCK:|:END:).*|\b(?:DEADLINE|SCHEDULED): <[^<>\n]*>/g;
/** A name in a list such as `a, [[b, c]], #d`. */
const LISTED_NAME = /#?\[\[([^[\]]+)\]\]|#?([^,#[\s][^,#[]*)/g;
/** The value of `tags::`. One in quotes is plain text. */
const TAGS = /(?<=^[ \t]{0,200}(?:- )?tags:: )(?!").+/gim;
const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const BLOCK_ID = new RegExp(`^${UUID}$`);
const ID_PROPERTY = new RegExp(String.raw`(?:^|\s)id:: (${UUID})$`, "m");
/** `((id))`, or `[label](((id)))`. */
const BLOCK_LINK = new RegExp(
  String.raw`\[(?<label>[^[\]\n]{0,300})\]\(\(\((?<labelled>${UUID})\)\)\)|\(\((?<bare>${UUID})\)\)`,
  "g",
);
const EMBED = new RegExp(
  String.raw`\{\{embed +(?:\(\((?<id>${UUID})\)\)|(?<page>${WIKI_LINK.source})) *\}\}`,
  "g",
);
const PRIORITIES: Readonly<Record<string, string>> = { A: "high", B: "medium", C: "low" };

/** The dates may stand anywhere in the bullet's own text, as below a heading or code. */
export function parseLogseqTask(paragraph: string, own: string): TaskFacts | undefined {
  const [opening, status = ""] = TASK.exec(paragraph) ?? [];
  if (!opening) return undefined;
  const due = dayOf(/\bDEADLINE: <([\d-]+)/.exec(own)?.[1] ?? "");
  const scheduled = dayOf(/\bSCHEDULED: <([\d-]+)/.exec(own)?.[1] ?? "");
  const priority = PRIORITIES[PRIORITY.exec(paragraph)?.[1] ?? ""];
  return {
    text: oneLine(paragraph.slice(opening.length).replace(PRIORITY, "").replace(BOOKKEEPING, "")),
    status,
    done: status === "DONE",
    cancelled: status.startsWith("CANCEL"),
    ...(due && { due }),
    ...(scheduled && { scheduled }),
    ...(priority && { priority }),
  };
}

/** The `key:: value` lines that open a page are its front matter. They may be its first bullet. */
export function logseqProperties(body: string): Fields {
  const lines = body.trimStart().replace(/^- /, "").split("\n", 200);
  const properties: [string, string | string[]][] = [];
  for (const line of lines) {
    const [, key, value = ""] = PROPERTY.exec(line) ?? [];
    if (!key) break;
    properties.push([key, /^(tags|alias)$/i.test(key) ? namesIn(value) : value]);
  }
  return Object.fromEntries(properties);
}

function namesIn(list: string): string[] {
  return [...list.matchAll(LISTED_NAME)].map(([, linked, bare]) => (linked ?? bare ?? "").trim());
}

/**
 * Indentation makes no code: a page's first block has no bullet if it is a heading, and its children are indented
 * below that and its properties.
 */
export function logseqBlock(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  if (state.env.dialect !== "logseq") return false;
  const text = lineOf(state, line);
  const isCode = /^#\+BEGIN_(QUERY|SRC|EXAMPLE|EXPORT|COMMENT)\b/i.test(text);
  if (silent) return isCode;
  if (isCode) skipCode(state, line, endLine);
  else if (state.level === 0 && PROPERTY.test(text)) readAsText(state, line, line + 1);
  else return readIndented(state, line, endLine);
  return true;
}

/** From `#+BEGIN_QUERY` to `#+END_QUERY`, and its kin. One that is never closed ends with its bullet. */
function skipCode(state: StateBlock, line: number, endLine: number): void {
  const isInside = (next: number): boolean =>
    next < endLine && (state.isEmpty(next) || (state.sCount[next] ?? 0) >= state.blkIndent);
  let last = line;
  while (isInside(last + 1) && !/^#\+END_/i.test(lineOf(state, last))) last++;
  state.line = last + 1;
  state.push("code_block", "", 0).map = [line, state.line];
}

/** The destination of `[label]([[page]])`, typed at `start`. */
export function logseqLink(destination: string, start: number): FoundLink | undefined {
  return /^\[\[.+\]\]$/.test(destination) ? findWikiLink(destination, start, "logseq") : undefined;
}

/** The embeds, the links to blocks, and the bare names in `tags::`. */
export function logseqLinks(text: string): FoundLink[] {
  const embeds = [...text.matchAll(EMBED)].flatMap(({ 0: typed, groups = {}, index: start }) => {
    const { id, page = "" } = groups;
    const link = id ? blockLink(id, typed, start) : logseqLink(page, start + typed.indexOf(page));
    return link ? { ...link, isEmbed: true, start, end: start + typed.length } : [];
  });
  const toBlocks = [...text.matchAll(BLOCK_LINK)].map(({ 0: typed, groups = {}, index }) => ({
    ...blockLink(groups.labelled ?? groups.bare ?? "", typed, index),
    label: groups.label ?? "",
  }));
  const tags = [...text.matchAll(TAGS)].flatMap((list) =>
    [...list[0].matchAll(LISTED_NAME)].flatMap(({ 0: typed, 2: bare, index }) =>
      bare ? tagLink(typed.trimEnd(), list.index + index) : [],
    ),
  );
  return [...embeds, ...toBlocks, ...tags];
}

/** A tag is a link to the page of its name. It is typed at `start`, with or without its `#`. */
export function tagLink(typed: string, start: number): FoundLink {
  const name = typed.replace(/^#/, "");
  const end = start + typed.length;
  const to = { kind: "wiki", target: name, anchor: "", isTag: true } as const;
  return { to, label: "", isEmbed: false, start, end, target: { start: end - name.length, end } };
}

/** A block's id is unique in the graph, so it names the page as well as the block. */
function blockLink(id: string, typed: string, start: number): FoundLink {
  const idStart = start + typed.lastIndexOf(id);
  const to = { kind: "wiki", target: id, anchor: `^${id}` } as const;
  const target = { start: idStart, end: idStart + id.length };
  return { to, label: "", isEmbed: false, start, end: start + typed.length, target };
}

export function isBlockId(name: string): boolean {
  return BLOCK_ID.test(name);
}

/** The bullets that have an `id::`, each with its children. An id above the first bullet names the text there. */
export function logseqBlocks(
  text: string,
  items: readonly (Offsets & { readonly opening: Offsets })[],
): FoundBlock[] {
  const preamble = { start: 0, end: (items[0]?.start ?? text.length + 1) - 1 };
  return [{ ...preamble, opening: preamble }, ...items].flatMap(({ start, end, opening }) => {
    const id = ID_PROPERTY.exec(text.slice(start, Math.max(start, end)))?.[1];
    return id ? { id, start: opening.start, end: opening.end } : [];
  });
}

/** The name of the page in a file: `a___b` is `a/b`, and what a file name cannot hold is percent-encoded. */
export function logseqName(stem: string): string {
  return percentDecode(stem.replaceAll("___", "/"));
}

const defaultJournalTitle = journalTitler(DEFAULT_JOURNAL_FORMATS);

/** `Mar 5th, 2024` for `2024_03_05.md`. Links in this default format outlast a change of the graph's own. */
export function journalNames(stem: string): string[] {
  const title = defaultJournalTitle(stem);
  return title === undefined ? [] : [title];
}
