import { oneLine } from "../platform/text.js";
import type { Range } from "./diagnostic.js";
import { parseLogseqTask } from "./dialects/logseq.js";
import { blockIdOf } from "./markdown/blocks.js";
import type { Token } from "./markdown/syntax.js";
import { endOfText, unquoted } from "./markdown/tokens.js";
import type { LineRange, Offsets } from "./ranges.js";
import type { Source } from "./source.js";
import { parseTask, type TaskFacts } from "./task.js";

/** A list item. Its range runs from its marker through its own text, and its children go on to `lastLine`. */
export interface Item extends Range, LineRange {
  /** Its first paragraph on one line. A task's has no box and no due date. */
  readonly text: string;
  /** All of its own text as typed, without marker, box and indentation, if that is not `text`. */
  readonly source?: string;
  /** `-`, `*`, `+`, `1.` or `1)`. */
  readonly marker: string;
  /** The index, among the page's items, of the one that it is nested in. */
  readonly parent?: number;
  /** Without its `^`. */
  readonly blockId?: string;
  /** The tags in its own text. */
  readonly tags?: readonly string[];
}

export interface Task extends Item, TaskFacts {}

export function isTask(item: Item): item is Task {
  return "status" in item;
}

/** Where an item's own text is. */
interface FoundItem extends Offsets {
  readonly opening: Token;
  /** Its first paragraph or heading, if it starts with one. */
  readonly inline: Token | undefined;
  readonly parent: number | undefined;
}

export function findItems(text: string, tokens: readonly Token[]): FoundItem[] {
  const items: (FoundItem & { end: number })[] = [];
  const open: number[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const opening = tokens[index] as Token;
    if (opening.type !== "list_item_open") continue;
    const { start, end } = opening;
    while (open.length > 0 && (items[open.at(-1) ?? 0]?.opening.end ?? 0) <= start) open.pop();
    const parent = open.at(-1);
    const above = parent === items.length - 1 ? items[parent] : undefined;
    if (above) above.end = endOfText(text, { start: above.start, end: start });
    open.push(items.length);
    const inline = tokens[index + 2];
    items.push({
      start,
      end,
      opening,
      inline: inline?.type === "inline" && inline.start < end ? inline : undefined,
      parent,
    });
  }
  return items;
}

export function readItem(
  { text: page, dialect, locator }: Source,
  found: FoundItem,
  tags: readonly string[] | undefined,
): Item | Task {
  const { start, end, opening, inline, parent } = found;
  const marker = opening.info + opening.markup;
  const own = unquoted(page, found)
    .slice(marker.length)
    .trim()
    .replace(/\n[ \t]+/g, "\n");
  const paragraph = inline && inline.start < end ? inline.content : own;
  const task = parseTask(paragraph) ?? (dialect === "logseq" ? parseLogseqTask(paragraph, own) : undefined);
  const text = task?.text ?? oneLine(paragraph);
  const source = task ? own.replace(/^\[[^\]]+\]\s*/, "") : own;
  const blockId = blockIdOf(own);
  const { line, column, endLine, endColumn } = locator.range(start, end);
  return Object.assign(
    { text, marker, line, column, endLine, endColumn, lastLine: locator.lineAt(opening.end) },
    source !== text && { source },
    parent !== undefined && { parent },
    blockId && { blockId },
    tags && { tags },
    task,
  );
}
