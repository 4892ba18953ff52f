import { upperFirst } from "es-toolkit";
import type { Snapshot } from "../brain/brain.js";
import { byPosition } from "../parser/diagnostic.js";
import { textAt } from "../parser/yaml-fields.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { baseName, folderOf } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import { formOf } from "../screens/form.js";
import { pageAt } from "../screens/show-page.js";
import { type SkillCandidate, skillCandidatesOf } from "../skills/skills.js";
import { type Candidate, REMEDIES } from "../tools/admit.js";
import { plainNotesOf } from "../tools/plain-notes.js";
import type { Tool } from "../tools/tool.js";
import { candidatesOf, toolboxOf } from "../tools/toolbox.js";
import { BLOCK_LANGUAGES } from "../validate/rules/blocks-take-effect.js";
import { checkPage } from "../validate/validate.js";
import type { Overview, SkillEntry, Source, ToolEntry, ToolScreen } from "./shapes.js";

export const MAX_DIAGNOSTICS = 2_000;

function servedTool({ tool, verdict }: Candidate): Tool | undefined {
  return verdict.kind === "admitted" ? tool : undefined;
}

function entryOf(candidate: Candidate): ToolEntry {
  const { name, page } = candidate;
  const tool = servedTool(candidate);
  return {
    name,
    title: tool?.title ?? page.title,
    description: tool?.description ?? textAt(page.fields, "description") ?? "",
    path: page.path,
    kind: tool?.kind,
    widget: tool?.widget ?? false,
    remedy: REMEDIES[candidate.verdict.kind],
  };
}

function skillEntryOf({ page: { path }, skill, problems }: SkillCandidate): SkillEntry {
  return {
    name: skill?.name ?? baseName(folderOf(path)),
    path,
    about: skill?.description ?? problems.map(({ reason }) => `${upperFirst(reason)}.`).join(" "),
    fileCount: skill?.files.length,
  };
}

export async function overviewOf(snapshot: Snapshot, name: string): Promise<Overview> {
  const candidates = candidatesOf(snapshot);
  return {
    name,
    pages: snapshot.reader.paths().length,
    toolCount: { used: toolboxOf(snapshot).toolCount, limit: LIMITS.tools },
    leftOut: candidates.flatMap(({ tool, verdict }) =>
      tool && verdict.kind === "over-limit" ? tool.title : [],
    ),
    notices: plainNotesOf(snapshot.reader).map(({ notice }) => notice),
    tools: candidates.map(entryOf),
    skills: (await skillCandidatesOf(snapshot.reader)).map(skillEntryOf),
  };
}

/** By path, since a page that is not served may have no name, or another's. */
export function toolScreen(snapshot: Snapshot, path: string): ToolScreen {
  const candidate = candidatesOf(snapshot).find(({ page }) => page.path === path);
  if (!candidate) throw new RequestError(`There is no tool page ${quote(path)}.`);
  const tool = servedTool(candidate);
  const form = tool && formOf(tool);
  const required = new Set(form?.inputs.filter(({ isRequired }) => isRequired).map(({ name }) => name));
  const sample = [...(tool?.examples[0]?.arguments ?? [])].filter(([name]) => required.has(name));
  return { entry: entryOf(candidate), form, sample: Object.fromEntries(sample) };
}

export async function sourceOf(snapshot: Snapshot, path: string): Promise<Source> {
  const page = pageAt(snapshot.reader, path);
  const candidate = candidatesOf(snapshot).find((one) => one.page.path === page.path);
  const diagnostics = await checkPage(snapshot.reader, page, candidate);
  const frontMatter = page.bodyLine > 1 ? [{ line: 1, endLine: page.bodyLine - 1 }] : [];
  const blocks = page.fences.filter(({ language }) => BLOCK_LANGUAGES.includes(language));
  return {
    path: page.path,
    text: page.text,
    directives: [...frontMatter, ...blocks].map(({ line, endLine }) => ({ line, endLine })),
    diagnostics: diagnostics.slice(0, MAX_DIAGNOSTICS).sort(byPosition),
  };
}
