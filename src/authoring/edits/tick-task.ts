import { maxBy } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import type { Task } from "../../parser/items.js";
import { withoutWikiLinks } from "../../parser/links.js";
import { offsetsOf } from "../../parser/ranges.js";
import { RequestError } from "../../platform/errors.js";
import { composed } from "../../platform/text.js";
import { listLine, renderItem, tableLine } from "../../results/text/view.js";
import { occurrencesOf } from "./replace.js";
import { linesOf, spliced } from "./stored-text.js";

/** The one mark in which two texts differ. */
interface Tick {
  readonly from: string;
  readonly to: string;
  /** A table shows `true` or `false` in the place of a box. */
  readonly isInTable: boolean;
}

/** Logseq has a word in the place of the box. */
const LOGSEQ_WORD = /^[A-Z-]{3,}$/;
const LOGSEQ_WORDS: Readonly<Record<string, string>> = { x: "DONE", "-": "CANCELED", "/": "DOING" };
const BOXES: Readonly<Record<string, string>> = { true: "x", false: " " };
const PAGE_LINK = /\[([^[\]]*)\]\((?:<[^<>:]*>|[^\s():]*)\)/g;
const MARK = /((?<=\[)(?:.\uFE0F?|[A-Z-]{3,})(?=\] )|\b(?:true|false)\b)/u;

/**
 * A view shows a task in other words than its page has: escaped, on one line, and with its date moved. So each task
 * is rendered as a view would, and looked for in `old`. If `replacement` has another mark, this sets that in the page.
 */
export function tickTask(page: Page, old: string, replacement: string): string | undefined {
  const tick = tickBetween(old.trim(), replacement.trim());
  const tasks = tick ? tasksMeantBy(old, tick, page) : [];
  const [task, other] = tasks;
  if (!tick || !task) return undefined;

  const line = lineOfOnly(old, page);
  if (line !== undefined) {
    const holder = page.tasks.find((one) => one.line === line);
    if (!holder || tasks.includes(holder)) return undefined;
    throw readAlike(task, holder);
  }
  if (other) throw readAlike(task, other);
  const { start, end } = offsetsOf(page, task);
  const own = page.stored.slice(start, end);
  const isWord = LOGSEQ_WORD.test(task.status);
  const at = start + (isWord ? own.indexOf(task.status) : own.indexOf("[") + 1);
  const mark =
    isWord && !LOGSEQ_WORD.test(tick.to) ? (LOGSEQ_WORDS[tick.to.toLowerCase()] ?? "TODO") : tick.to;
  if (!isWord && LOGSEQ_WORD.test(mark)) return undefined;
  return spliced(page.stored, [{ start: at, end: at + task.status.length, text: mark }]);
}

function tickBetween(old: string, replacement: string): Tick | undefined {
  // Splitting on a pattern with a group puts each mark at an odd index.
  const [before = [], after = []] = [old, replacement].map((text) => text.split(MARK));
  const [at = 0, other] = before.flatMap((piece, index) =>
    plain(piece) === plain(after[index] ?? "") ? [] : index,
  );
  if (before.length !== after.length || at % 2 === 0 || other !== undefined || old.includes("\n"))
    return undefined;
  const [from = "", to = ""] = [before[at], after[at]];
  return {
    from: BOXES[from] ?? from,
    to: BOXES[to] ?? to,
    isInTable: from in BOXES,
  };
}

/** The page's tasks that `row` shows most of. The same mark decides between two that are worded alike. */
function tasksMeantBy(row: string, { from, isInTable }: Tick, page: Page): Task[] {
  const fit = isInTable ? fitInTable(row) : fitInList(row, from);
  const scored = page.tasks
    .filter(({ done }) => done === /^(x|DONE)$/i.test(from))
    .map((task) => {
      const degree = fit(task);
      return { task, score: degree && 2 * degree + Number(task.status === from) };
    });
  const best = maxBy(scored, ({ score }) => score)?.score;
  return scored.flatMap(({ task, score }) => (score > 0 && score === best ? task : []));
}

/** The length of the fullest rendering of a task that the row has as a whole part, or 0. */
function fitInList(row: string, mark: string): (task: Task) => number {
  const lengthIn = (fold: typeof plain): ((text: string, due?: string) => number) => {
    // An empty part after each puts the same border after both, also where the row was copied without its end.
    const shown = fold(listLine([row, ""]));
    return (text, due) => {
      const part = fold(listLine([renderItem({ text, mark, due }), ""]));
      return shown.includes(part) ? part.length : 0;
    };
  };
  const [asTyped, unlinked] = [lengthIn(plain), lengthIn(withoutPageLinks)];
  return ({ text, due, source = text }) => {
    // Dataview leaves the date where it is typed.
    const whole = asTyped(text, due) || (source.includes("[[") ? unlinked : asTyped)(source);
    return whole > 0 ? whole + 1 : asTyped(text);
  };
}

/** How many cells a task's words and date fill: 0 if its words fill none. */
function fitInTable(row: string): (task: Task) => number {
  const shown = plain(tableLine([row]));
  const fills = (text: string | undefined): number =>
    Number(!!text && shown.includes(plain(tableLine([text]))));
  return ({ text, due, done }) => fills(String(done)) && fills(text) && 1 + fills(due);
}

/** The line that has this very text, if just one has and it is no stored result of a view. */
function lineOfOnly(text: string, { stored, storedViews }: Page): number | undefined {
  const [found, other] = occurrencesOf(stored, text);
  if (!found || other) return undefined;
  const line = linesOf(stored.slice(0, found.start + text.search(/\S/))).length;
  return storedViews.some((view) => view.line <= line && line <= view.lastLine) ? undefined : line;
}

function readAlike(one: Task, other: Task): RequestError {
  return new RequestError(
    `\`old\` fits the tasks on lines ${one.line} and ${other.line}. Read the page with \`raw\`, and give some of the text around the one that you mean.`,
  );
}

function plain(text: string): string {
  return withoutWikiLinks(composed(text).replaceAll("\\", "")).replace(/\s/g, "");
}

/** Dataview's row shows a wiki link as a Markdown one. */
function withoutPageLinks(text: string): string {
  return plain(text.replace(PAGE_LINK, "$1"));
}
