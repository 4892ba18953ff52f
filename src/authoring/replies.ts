import { versionOf } from "../brain/page.js";
import { isPageName, TRASH } from "../platform/paths.js";
import { formatNumber, plural, quote, quoteAll } from "../platform/text.js";
import { pathsOf } from "./change-set.js";
import type { DeletePlan } from "./plan-delete.js";
import type { UndoPlan } from "./plan-undo.js";
import type { WritePlan } from "./plan-write.js";
import type { Receipt } from "./transaction.js";

export const MAX_LISTED = 40;

type Line = string | false | undefined;

/** Only someone who has given the whole text may learn the version that lets them replace it. */
export function describeWrite(written: WritePlan & Receipt, showsVersion: boolean): string {
  const { page, previous, files, notes = [] } = written;
  const ending = showsVersion ? ` · version: ${versionOf(page.hash)}` : ".";
  if (files.length === 0) return `Nothing to change in ${quote(page.path)}${ending}`;
  return reply(
    `${previous ? "Updated" : "Created"} ${quote(page.path)}${ending}`,
    ...receiptLines(written),
    ...notes,
  );
}

export function describeDelete(deleted: DeletePlan & Receipt): string {
  const { path, linkers } = deleted;
  return reply(
    `Deleted ${quote(path)}, which is now in \`${TRASH}/\`.`,
    ...receiptLines(deleted),
    linkers.length > 0 ? `It is still linked from ${listed(linkers)}.` : "No page links to it.",
    deleted.note,
  );
}

export function describeUndo(undo: UndoPlan & Receipt): string {
  const { undone, files, linkers } = undo;
  const noun = files.flatMap(pathsOf).every(isPageName) ? "page" : "file";
  return reply(
    `Undid ${quote(undone.message)}, in ${plural(files.length, noun)}.`,
    ...receiptLines(undo),
    linkers.length > 0 && `These link to a path that is now gone: ${listed(linkers)}.`,
  );
}

export function receiptLines({ id, commitFailure, savedMeanwhile = [] }: Receipt): Line[] {
  return [
    savedMeanwhile.length > 0 &&
      `Someone saved these in the same moment, perhaps over the change, so check them: ${listed(savedMeanwhile)}.`,
    commitFailure && `It is saved but not committed: ${commitFailure}`,
    id ? `Change id: ${id}` : "It cannot be undone, because the server's state folder cannot be written.",
  ];
}

export function listed(paths: readonly string[]): string {
  const more = paths.length - MAX_LISTED;
  return quoteAll(paths.slice(0, MAX_LISTED)) + (more > 0 ? ` and ${formatNumber(more)} more` : "");
}

export function reply(...lines: Line[]): string {
  return lines.filter(Boolean).join("\n");
}
