import * as z from "zod";
import { describeMove } from "../../authoring/move/describe-move.js";
import type { PageWriter } from "../../authoring/page-writer.js";
import type { Edit } from "../../authoring/plan-write.js";
import { describeDelete, describeUndo, describeWrite } from "../../authoring/replies.js";
import type { Brain, Snapshot } from "../../brain/brain.js";
import { text } from "../../ops/shared-arguments.js";
import { describeDiagnostic, inPage, type PageDiagnostic } from "../../parser/diagnostic.js";
import { RequestError } from "../../platform/errors.js";
import { baseName, isPageName, isWithin, SKILL_FILE } from "../../platform/paths.js";
import { formatNumber } from "../../platform/text.js";
import { skillCandidatesOf } from "../../skills/skills.js";
import { toolSignature } from "../../tools/describe-tools.js";
import { runExamples } from "../../tools/examples.js";
import type { Tool } from "../../tools/tool.js";
import { linksBrokenBy } from "../../validate/links-broken-by.js";
import { checkSkill } from "../../validate/rules/skills-are-served.js";
import { type CatalogueTool, defineTool, type ToolDefinition, type ToolSource } from "../catalogue-tool.js";

export const WRITE_TOOL_NAMES = ["write_page", "move_page", "delete_page", "undo_change"];

const MAX_DIAGNOSTICS = 50;

const message = z.string().max(2_000).optional().describe("For the commit");

const writeArgs = z.strictObject({
  path: text.describe("From the brain's folder, ending in .md"),
  content: z.string().optional().describe("The whole page"),
  version: text.optional().describe("From read_page with raw; needed to replace a page with content"),
  old: z
    .string()
    .min(1)
    .optional()
    .describe("Text that is in the page exactly once, or a task as a view shows it"),
  new: z.string().optional().describe("What takes the place of old"),
  append: z.string().optional().describe("Text to add at the end; a list item joins the list"),
  section: text.optional().describe("With append: the heading whose own text it follows"),
  // The schema of a `z.record` has `propertyNames`, for which some clients refuse every tool.
  set: z.looseObject({}).optional().describe("Front matter keys and values; null removes one"),
  message,
});

const moveArgs = z.strictObject({
  path: text.describe("The path of the page or folder"),
  to: text.describe("Its new path, from the brain's folder"),
  dry_run: z.boolean().optional().describe("Only say what would change"),
  message,
});

const deleteArgs = z.strictObject({ path: text.describe("The page's path"), message });

const undoArgs = z.strictObject({ id: text.describe("The change id in its reply"), message });

/** Each write tool can overwrite or remove. It is idempotent if a second call is refused and changes nothing. */
function destructive({ isIdempotent }: { isIdempotent: boolean }): Pick<ToolDefinition, "annotations"> {
  return {
    annotations: {
      readOnlyHint: false,
      destructiveHint: true,
      idempotentHint: isIdempotent,
      openWorldHint: false,
    },
  };
}

export function writeTools(brain: Brain, writer: PageWriter): ToolSource {
  const tools = [writePage(brain, writer), movePage(brain, writer), deletePage(writer), undoChange(writer)];
  return { list: ({ snapshot }) => (snapshot.access.isWriter ? tools : []) };
}

function writePage(brain: Brain, writer: PageWriter): CatalogueTool {
  return defineTool(
    {
      name: "write_page",
      title: "Write a page",
      description:
        "Create a page (content), replace one (content and version), change a part of one (old and new), add to one (append), or set its front matter (set). append and set need no earlier read. To tick a task, give its row as old, and the same with [x] as new. It never overwrites someone else's edit, and refuses a tool page that has errors.",
      args: writeArgs,
    },
    async (given, { connection: { caller } }) => {
      const edit = editOf(given);
      const request = { path: given.path, edit, fields: given.set, message: given.message, mayBeTool: true };
      const written = await writer.write(caller, request);
      const { page, previous, tool } = written;
      const saved = await brain.snapshot(caller);
      const own = [...page.diagnostics, ...(tool ? await runExamples(saved.reader, tool) : [])];
      const diagnostics = [
        ...own.map((found) => inPage(page.path, found)),
        ...(await checkSkillsAt(saved, page.path)),
        ...(await linksBrokenBy(saved, page, previous)),
      ];
      return [
        describeWrite(written, edit?.kind === "whole"),
        ...(tool ? [howToCall(tool)] : []),
        ...linesFor(diagnostics),
      ].join("\n");
    },
    destructive({ isIdempotent: false }),
  );
}

function movePage(brain: Brain, writer: PageWriter): CatalogueTool {
  return defineTool(
    {
      name: "move_page",
      title: "Move or rename a page",
      description:
        "Move or rename a page, or a folder with its attachments, and rewrite every link so that it leads where it did. It never overwrites.",
      args: moveArgs,
    },
    async ({ dry_run: isDryRun = false, ...request }, { connection: { caller } }) => {
      const moved = await writer.move(caller, request, isDryRun);
      const diagnostics = isDryRun ? [] : await checkSkillsAt(await brain.snapshot(caller), moved.to);
      return [describeMove(moved, isDryRun), ...linesFor(diagnostics)].join("\n");
    },
    destructive({ isIdempotent: true }),
  );
}

function deletePage(writer: PageWriter): CatalogueTool {
  return defineTool(
    {
      name: "delete_page",
      title: "Delete a page",
      description: "Move a page to the brain's trash, and name the pages that link to it.",
      args: deleteArgs,
    },
    async (request, { connection: { caller } }) => describeDelete(await writer.delete(caller, request)),
    destructive({ isIdempotent: true }),
  );
}

function undoChange(writer: PageWriter): CatalogueTool {
  return defineTool(
    {
      name: "undo_change",
      title: "Undo a change",
      description:
        "Reverse a whole write, move, deletion or undo, unless one of its pages has changed since.",
      args: undoArgs,
    },
    async (request, { connection: { caller } }) => describeUndo(await writer.undo(caller, request)),
    destructive({ isIdempotent: true }),
  );
}

function editOf(given: z.output<typeof writeArgs>): Edit | undefined {
  const { content, version, old, new: replacement, append, section, set } = given;
  const ways = [content, old ?? replacement, append].filter((value) => value !== undefined).length;
  if (section !== undefined && append === undefined) throw new RequestError("`section` goes with `append`.");
  if (ways === 0 && set) return undefined;
  if (ways === 1 && content !== undefined) return { kind: "whole", content, version: version || undefined };
  if (ways === 1 && append !== undefined)
    return { kind: "append", text: append, section: section || undefined };
  if (ways === 1 && old !== undefined && replacement !== undefined)
    return { kind: "replace", old, replacement };
  throw new RequestError(
    "Give either `content`, with `version` if the page exists, or both `old` and `new`, or `append`. `set` goes alone or with any of them.",
  );
}

/** What is wrong with the skills whose SKILL.md is at this path or below it. */
async function checkSkillsAt({ reader }: Snapshot, path: string): Promise<PageDiagnostic[]> {
  // Most writes need no look at the skills' folders.
  if (isPageName(path) && baseName(path) !== SKILL_FILE) return [];
  return (await skillCandidatesOf(reader))
    .filter(({ page }) => isWithin(path, page.path))
    .flatMap(checkSkill);
}

function linesFor(diagnostics: readonly PageDiagnostic[]): string[] {
  const more = diagnostics.length - MAX_DIAGNOSTICS;
  return [
    ...diagnostics.slice(0, MAX_DIAGNOSTICS).map((found) => describeDiagnostic(found)),
    ...(more > 0 ? [`validate lists ${formatNumber(more)} more.`] : []),
  ];
}

function howToCall(tool: Tool): string {
  return `${toolSignature(tool)} works now: call run_tool with {"name":"${tool.name}","arguments":{…}}. It is also listed under its own name once the client refreshes its tools (in claude.ai: Settings → Connectors → update tools).`;
}
