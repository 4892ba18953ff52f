import { countBy } from "es-toolkit";
import { makePage, type Page } from "../../brain/page.js";
import { addDays, type Day, dayOf, MILLISECONDS_IN_DAY } from "../../parser/dates.js";
import type { Task } from "../../parser/items.js";
import { oneLine, quote } from "../../platform/text.js";
import { nextOccurrence } from "./recurrence.js";
import { linesOf, withLineEndsOf } from "./stored-text.js";

const RULE = /(?:🔁\uFE0F?|\brepeat::) *([a-z\d, !]*)/iu;
/** The second is Logseq's repeater, as in `<2026-03-05 Thu .+1w>`. */
const RECURS = /🔁|\brepeat::|\+\d+[hdwmy]>/u;
const PLANNED_DATE =
  /(?<=(?:📅|📆|🗓|⏳|⌛|🛫|\b(?:due|scheduled|start)::)\uFE0F? ?(?:\[\[)?)\d{4}-\d\d-\d\d/gu;
/** What belongs to one occurrence alone: when it was made and ended, its ids, and what it waits for. */
const OF_ONE_OCCURRENCE =
  / ?(?:[✅❌➕🆔⛔]\uFE0F? ?[\w-]+(?:, ?[\w-]+)*| ?[[(](?:completion|cancelled|created|id|dependsOn)::[^\])]{0,200}[\])]| \^[\w-]+$)/gu;

interface Repeated {
  readonly stored: string;
  /** For the reply: what became of each series. */
  readonly notes: readonly string[];
}

/** Above each recurring task that an edit of `page` has ticked, adds the next one, as the Tasks plug-in does. */
export function repeatTasks(page: Page, edited: string, today: Day): Repeated {
  if (!RECURS.test(page.stored)) return { stored: edited, notes: [] };
  const lines = linesOf(edited);
  const notes: string[] = [];
  for (const task of endedSeries(recurringIn(page), recurringIn(makePage(page, Buffer.from(edited))))) {
    const line = lines[task.line - 1] ?? "";
    const next = nextLine(line.trimEnd(), task, today);
    if (next) lines[task.line - 1] = next + withLineEndsOf(edited, "\n") + line;
    notes.push(
      next
        ? `The task recurs, so its next occurrence was added above it: ${quote(next.trim())}`
        : `${quote(task.text)} recurs, but its rule or date could not be read, so no next occurrence was made. Add one if the series goes on.`,
    );
  }
  return { stored: lines.join(""), notes };
}

function recurringIn({ tasks }: Page): Task[] {
  return tasks.filter((task) => RECURS.test(typedText(task)));
}

/** The tasks that are newly done, unless the edit itself has added their next occurrence. */
function endedSeries(before: readonly Task[], after: readonly Task[]): Task[] {
  const [openBefore, openAfter] = [before.filter(isOpen), after.filter(isOpen)];
  const [doneBefore, doneAfter] = [before.filter(isDone), after.filter(isDone)];
  if (doneAfter.length <= doneBefore.length) return [];
  const [wereOpen, areOpen] = [countBy(openBefore, seriesOf), countBy(openAfter, seriesOf)];
  const wereDone = countBy(doneBefore, occurrenceOf);
  // Of two that read alike, the upper is the newer.
  return doneAfter.toReversed().filter((task) => {
    const [series, occurrence] = [seriesOf(task), occurrenceOf(task)];
    wereDone[occurrence] = (wereDone[occurrence] ?? 0) - 1;
    if (wereDone[occurrence] >= 0) return false;
    const stillOpen = areOpen[series] ?? 0;
    // The same edit may have reworded it, and then only the totals tell.
    const isReworded = stillOpen === 0 && openAfter.length < openBefore.length;
    return stillOpen < (wereOpen[series] ?? 0) || isReworded;
  });
}

function nextLine(line: string, { status, due, scheduled, start }: Task, today: Day): string | undefined {
  const [, rule = "", whenDone] = /^(.*?)( when done)?$/i.exec(oneLine(RULE.exec(line)?.[1] ?? "")) ?? [];
  const reference = due ?? scheduled ?? start;
  const dates = line.match(PLANNED_DATE) ?? ([] as string[]);
  const next = nextOccurrence(rule, whenDone || !reference ? today : reference);
  if (
    !next ||
    !line.includes(`[${status}]`) ||
    !dates.every(dayOf) ||
    (reference && !dates.includes(reference))
  )
    return undefined;
  const days = (Date.parse(next) - Date.parse(reference ?? next)) / MILLISECONDS_IN_DAY;
  return line
    .replace(`[${status}]`, "[ ]")
    .replace(OF_ONE_OCCURRENCE, "")
    .replace(PLANNED_DATE, (day) => addDays(day, days));
}

function isOpen({ done, cancelled }: Task): boolean {
  return !done && !cancelled;
}

function isDone({ done }: Task): boolean {
  return done;
}

function typedText({ source, text }: Task): string {
  return (source ?? text).replace(/^[A-Z-]{3,} /, "");
}

/** The same for a task before and after it is ticked. */
function occurrenceOf(task: Task): string {
  return oneLine(typedText(task).replace(OF_ONE_OCCURRENCE, ""));
}

/** The same for all occurrences of a task. */
function seriesOf(task: Task): string {
  return occurrenceOf(task).replace(PLANNED_DATE, "");
}
