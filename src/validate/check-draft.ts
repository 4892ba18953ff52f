import { type DraftReview, reviewDraft } from "../authoring/draft.js";
import type { Snapshot } from "../brain/brain.js";
import { makePage, type Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { inPage, isError } from "../parser/diagnostic.js";
import { textAt } from "../parser/yaml-fields.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { isPageName, isWithin, joinPath, typedPath } from "../platform/paths.js";
import { quote, shorten } from "../platform/text.js";
import { bytesOf } from "../results/text/budget.js";
import { describeToolCount, toolSignature } from "../tools/describe-tools.js";
import { renderRun } from "../tools/render-run.js";
import { runTool } from "../tools/run-tool.js";
import type { Tool } from "../tools/tool.js";
import { TOOL_PREFIX, toolNameFor } from "../tools/tool-name.js";
import { toolboxOf } from "../tools/toolbox.js";
import { formatBrief } from "./formats/brief.js";
import { checkPage } from "./validate.js";

interface Draft {
  readonly source: string;
  readonly path?: string | undefined;
  readonly arguments?: Readonly<Record<string, unknown>> | undefined;
}

const DIAGNOSTIC_BYTES = 3_000;

/** Says what saving a tool page would do, and tries it. Nothing is saved. */
export async function checkDraft(snapshot: Snapshot, draft: Draft): Promise<string> {
  const review = reviewDraft(snapshot, { path: pathOf(snapshot.reader, draft), stored: draft.source });
  const { drafted, candidate, broken } = review;
  const { page, tool, name } = candidate;
  // A new draft in a hidden folder would be missing from its own results, which would reveal that folder.
  // So a new draft is among the pages that it reads only for the owner.
  const { reader } = snapshot.access.isOwner || snapshot.reader.page(page.path) ? drafted : snapshot;
  // A draft is meant as a tool, so it gets its own warning and not its folder's notice on ordinary notes.
  const own = candidate.diagnostics.find(({ code }) => code === "missing-description");
  const diagnostics = (await checkPage(reader, page, candidate)).map((found) =>
    found.code === own?.code ? inPage(page.path, own) : found,
  );
  const naming = draft.path === undefined ? " Give `path` to check it under another name." : "";
  const findings = [
    diagnostics.some(isError) ? "The draft has errors. Mend them and check it again." : "The draft compiles.",
    formatBrief(diagnostics, tool ? DIAGNOSTIC_BYTES : LIMITS.resultBytes / 2),
    `Saved as ${quote(page.path)}, it would be ${tool ? `the ${tool.kind} tool ${toolSignature(tool)}` : quote(name)}.${naming}`,
    tool && describeAdmission(snapshot, page, review),
    tool &&
      broken.length > 0 &&
      `It would break the \`use\` in ${broken.join(", ")}, which must then be changed too.`,
  ]
    .filter(Boolean)
    .join("\n\n");
  return tool
    ? `${findings}\n\n${await trialRun(reader, tool, draft, LIMITS.resultBytes - bytesOf(findings) - 100)}`
    : findings;
}

/** A path outside every content root is placed in the first root where it would be a tool's. */
function pathOf(reader: Reader, { source, path }: Draft): string {
  const { layout } = reader;
  const typed = joinPath("", path ? typedPath(path) : `tools/${fileNameFor(source)}`);
  const file = isPageName(typed) ? typed : `${typed}.md`;
  if (path && layout.contentRoots.some((root) => isWithin(root, file))) return file;
  return (
    layout.contentRoots.map((root) => joinPath(root, file)).find((form) => layout.isToolPath(form)) ?? file
  );
}

function fileNameFor(source: string): string {
  const unnamed = { path: "draft.md", area: { path: "", role: "content" }, modifiedAt: 0 } as const;
  const { fields, title } = makePage(unnamed, Buffer.from(source));
  const words = toolNameFor(textAt(fields, "tool-name") ?? title).slice(
    TOOL_PREFIX.length,
    LIMITS.toolNameCharacters,
  );
  return `${words === "" || /^(index|readme)$/.test(words) ? "draft" : words.replaceAll("_", "-")}.md`;
}

function describeAdmission(
  snapshot: Snapshot,
  { path }: Page,
  { candidate, pushedOut }: DraftReview,
): string {
  const { toolCount } = toolboxOf(snapshot);
  const count = describeToolCount(toolCount);
  if (candidate.verdict.kind !== "admitted") return `It would not be served. ${count}`;
  if (pushedOut.length > 0)
    return `It would push out ${pushedOut.join(", ")}, so write_page would refuse it. ${count}`;
  return `It would ${snapshot.reader.page(path) ? "replace that page and be" : "be"} served. ${count}`;
}

async function trialRun(reader: Reader, tool: Tool, draft: Draft, bytes: number): Promise<string> {
  const given = draft.arguments ?? Object.fromEntries(tool.examples[0]?.arguments ?? []);
  try {
    const result = renderRun(await runTool(reader, tool, given), bytes - 1_000);
    return `Trial run with ${shorten(JSON.stringify(given), 200)}:\n\n${result}`;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return `The trial run, which takes its values from \`arguments\`, failed: ${shorten(error.message, 4_000)}`;
  }
}
