import type { Brain, Snapshot } from "../brain/brain.js";
import { TOO_MANY_PAGES } from "../brain/indexes.js";
import { makePage, type Page, versionOf } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import type { Day } from "../parser/dates.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { isSkillPath } from "../platform/paths.js";
import { quote, quoteAll } from "../platform/text.js";
import type { Tool } from "../tools/tool.js";
import { describeErrors } from "../tools/toolbox.js";
import { type ChangeSet, changeOfPage, commitMessage, type FileChange, stateOf } from "./change-set.js";
import {
  checkedPath,
  checkNewPath,
  fileOf,
  newFileAt,
  pageAt,
  twinsOf,
  windowsWarning,
} from "./destination.js";
import { reviewDraft } from "./draft.js";
import { appendText } from "./edits/append.js";
import { repeatTasks } from "./edits/repeat-tasks.js";
import { replaceOnce, replaceWhole } from "./edits/replace.js";
import { setFields } from "./edits/set-fields.js";
import { tickTask } from "./edits/tick-task.js";
import { requireNoToolInSkill, usesBrokenBy } from "./keep-tools.js";

export type Edit =
  /** Without a version, this only makes a new page. */
  | { readonly kind: "whole"; readonly content: string; readonly version?: string | undefined }
  | { readonly kind: "replace"; readonly old: string; readonly replacement: string }
  | { readonly kind: "append"; readonly text: string; readonly section?: string | undefined };

export interface WriteRequest {
  readonly path: string;
  readonly edit?: Edit | undefined;
  /** Front matter keys to set after the edit. `null` removes one. */
  readonly fields?: Readonly<Record<string, unknown>> | undefined;
  readonly message?: string | undefined;
  readonly mayBeTool: boolean;
}

export interface WritePlan extends ChangeSet {
  readonly previous: Page | undefined;
  readonly page: Page;
  readonly tool?: Tool | undefined;
  /** Sentences for the reply. */
  readonly notes?: readonly (string | undefined)[];
}

interface PlannedFile {
  readonly file: FileChange;
  readonly notes: readonly (string | undefined)[];
}

/** A new page's path is taken. */
export class PageExists extends RequestError {}

export function planWrite(brain: Brain, snapshot: Snapshot, request: WriteRequest): WritePlan {
  const { reader } = snapshot;
  const given = checkedPath(request.path);
  const previous = pageAt(reader, given);
  const path = previous?.path ?? given;
  if (!request.mayBeTool && reader.layout.isToolPath(path))
    throw new RequestError(`${quote(path)} is in a tools folder, which cannot be written this way.`);
  const { file, notes } = previous
    ? editOf(brain, previous, request, reader.today)
    : creationOf(brain, snapshot, path, request);
  const message = commitMessage(request.message, `${previous ? "Update" : "Add"} ${path}`);
  const text = file.after?.text;
  if (previous && text === undefined) return { message, files: [], previous, page: previous };
  const area = reader.layout.areaOf(path) ?? { path: "", role: "content" };
  const page = makePage({ path, area, modifiedAt: Date.now() }, Buffer.from(text ?? ""));
  const startsSkill = !previous && isSkillPath(path, area.path);
  if (startsSkill) requireNoToolInSkill(snapshot, path);
  const tool = !startsSkill && reader.isToolPage(page) ? admittedTool(snapshot, page) : undefined;
  const broken = usesBrokenBy(snapshot, path, page.stored);
  return { message, files: [file], previous, page, tool, notes: [...notes, broken] };
}

function twinWarning(reader: Reader, path: string): string | undefined {
  const twins = twinsOf(reader, path);
  if (twins.length === 0) return undefined;
  return `It has nearly the name of ${quoteAll(twins)}. If that is the page you meant, undo this change and write there.`;
}

function creationOf(
  brain: Brain,
  snapshot: Snapshot,
  path: string,
  { edit, fields }: WriteRequest,
): PlannedFile {
  checkNewPath(snapshot.reader, path);
  // This comes before the caller's access is looked at, so that a guarded folder answers as an absent one does.
  if (edit?.kind !== "whole" || edit.version !== undefined)
    throw new RequestError(
      `There is no page ${quote(path)}. To make one, give \`content\` and no \`version\`.`,
    );
  const file = newFileAt(brain, snapshot, path);
  if (brain.tree.files.size >= LIMITS.pages) throw new RequestError(TOO_MANY_PAGES);
  return {
    file: { after: stateOf(file, fields ? setFields(edit.content, fields) : edit.content) },
    notes: [windowsWarning(path), twinWarning(snapshot.reader, path)],
  };
}

function editOf(brain: Brain, page: Page, { edit, fields }: WriteRequest, today: Day): PlannedFile {
  const file = fileOf(brain, page);
  if (page.unreadable) throw new RequestError(page.unreadable.message);
  if (fields && page.dialect === "logseq" && page.bodyOffset === 0 && Object.keys(page.fields).length > 0)
    throw new RequestError(
      "Nothing was written, because this Logseq page has `key:: value` lines for front matter. Change them with `old` and `new`.",
    );
  const { stored, notes } = repeatTasks(page, edit ? applyEdit(page, edit) : page.stored, today);
  return { file: changeOfPage(page, file, file, fields ? setFields(stored, fields) : stored), notes };
}

function applyEdit(page: Page, edit: Edit): string {
  switch (edit.kind) {
    case "whole":
      requireVersion(page, edit.version);
      return replaceWhole(page.stored, edit.content);
    case "replace":
      return (
        tickTask(page, edit.old, edit.replacement) ?? replaceOnce(page.stored, edit.old, edit.replacement)
      );
    case "append":
      return appendText(page, edit.text, edit.section);
  }
}

function requireVersion({ path, hash }: Page, version: string | undefined): void {
  if (version === undefined) {
    throw new PageExists(
      `${quote(path)} exists. To replace it, give the \`version\` from read_page with \`raw\`; to change a part, or a page too long to read whole, give \`old\` and \`new\`.`,
    );
  }
  if (version !== versionOf(hash)) {
    throw new RequestError(
      "The page has changed since it was read. Read it again with `raw`, and make your change to that text.",
    );
  }
}

function admittedTool(snapshot: Snapshot, page: Page): Tool | undefined {
  const { candidate, pushedOut } = reviewDraft(snapshot, page);
  if (candidate.verdict.kind !== "admitted") {
    throw new RequestError(
      `Not saved, because the tool page has errors.\n${describeErrors(candidate, snapshot)}`,
    );
  }
  if (pushedOut.length > 0) {
    throw new RequestError(
      `Not saved, because it would push out ${pushedOut.join(", ")}. A brain holds at most ${LIMITS.tools} tools, each with its own name.`,
    );
  }
  return candidate.tool;
}
