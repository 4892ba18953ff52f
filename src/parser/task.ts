import { oneLine } from "../platform/text.js";
import { type Day, dayOf } from "./dates.js";

/** What makes a list item a task. */
export interface TaskFacts {
  readonly text: string;
  /** The character in its box, a blank for most open tasks. In Logseq, a word such as `TODO`. */
  readonly status: string;
  readonly done: boolean;
  /** Neither open nor done. */
  readonly cancelled: boolean;
  readonly due?: Day;
  readonly scheduled?: Day;
  readonly start?: Day;
  readonly completed?: Day;
  readonly created?: Day;
  /** `highest`, `high`, `medium`, `low` or `lowest`, or as typed in a field. */
  readonly priority?: string;
}

/** A date after one of the Tasks plug-in's signs, or in the inline field that it writes instead. */
function dateAfter(signs: string): RegExp {
  const date = String.raw`(?:\[\[)?(\d{4}[-/]\d\d?[-/]\d\d?)(?:T[\d:]+| [\d:]+(?=\}))?(?:\]\])?(?:(?<=\{.{8,20})\})?`;
  return new RegExp(String.raw`([[(]?)(?:${signs})\uFE0F? ?${date}([\])]?)`, "u");
}

/** Kanban writes `@{date}` or `@[[date]]`. */
const DUE = dateAfter(String.raw`\bdue::|📅|📆|🗓|@\{|@(?=\[\[)`);
const OTHER_DATES = Object.entries({
  scheduled: dateAfter(String.raw`\bscheduled::|⏳|⌛`),
  start: dateAfter(String.raw`\bstart::|🛫`),
  completed: dateAfter(String.raw`\bcompletion::|✅`),
  created: dateAfter(String.raw`\bcreated::|➕`),
});
const PRIORITIES = new Map([
  ["🔺", "highest"],
  ["⏫", "high"],
  ["🔼", "medium"],
  ["🔽", "low"],
  ["⏬", "lowest"],
]);

export const TASK_BOX = /^\[([^\]\n]\uFE0F?)\](?:\s+|$)/u;

/** Reads the first paragraph of a list item as a checkbox item. */
export function parseTask(paragraph: string): TaskFacts | undefined {
  const [box, status = ""] = TASK_BOX.exec(paragraph) ?? [];
  if (!box) return undefined;
  const text = oneLine(paragraph.slice(box.length));
  const task = { text, status, done: status.toLowerCase() === "x", cancelled: status === "-" };
  if (!/::|@|[\u2300-\udfff]/.test(text)) return task;

  const dates = OTHER_DATES.flatMap(([name, pattern]) => {
    const day = dayOf(pattern.exec(text)?.[2] ?? "");
    return day ? [[name, day]] : [];
  });
  const [sign = "", typed] = /[🔺⏫🔼🔽⏬]|\bpriority:: ?([^\s\])]+)/u.exec(text) ?? [];
  const priority = typed ?? PRIORITIES.get(sign);
  return Object.assign(task, dueIn(text), Object.fromEntries(dates), priority && { priority });
}

function dueIn(text: string): Pick<TaskFacts, "text" | "due"> {
  const [, opening = "", date = "", closing = ""] = DUE.exec(text) ?? [];
  const due = dayOf(date);
  // Brackets go with the date only if they hold nothing else.
  return due
    ? { text: oneLine(text.replace(DUE, opening && closing ? "" : opening + closing)), due }
    : { text };
}
