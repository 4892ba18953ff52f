import type { Snapshot } from "../brain/brain.js";
import type { Page } from "../brain/page.js";
import { RequestError } from "../platform/errors.js";
import { childPath, foldersAbove, isWithin, SKILL_FILE } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import { admit, type Candidate } from "../tools/admit.js";
import { linkTools } from "../tools/link.js";
import { isAdmitted, toolsLost, usersBroken } from "./keep-tools.js";

/** What would happen to the brain's tools if a page were saved. */
export interface DraftReview {
  /** The brain with the draft in it. */
  readonly drafted: Snapshot;
  readonly candidate: Candidate;
  /** The tools that would be pushed past the limit by it, or lose their name to it, in words. */
  readonly pushedOut: readonly string[];
  /** The tools whose `use` it would break, in words. */
  readonly broken: readonly string[];
}

/** Throws a `RequestError` if the page would be no tool. */
export function reviewDraft(saved: Snapshot, { path, stored }: Pick<Page, "path" | "stored">): DraftReview {
  // A hidden SKILL.md above the draft is left out, or the answer would tell that it is there.
  const hiddenSkills = foldersAbove(path)
    .map((folder) => childPath(folder, SKILL_FILE))
    .filter((file) => saved.wholeBrain.page(file) && !saved.reader.page(file));
  const drafted = saved.overlay(
    new Map([...hiddenSkills.map((file) => [file, undefined] as const), [path, stored]]),
  );
  // Hidden tools go first and are never replaced, or the answers to drafts at several paths would tell where they are.
  const hidden = [...admit(saved.wholeBrain.toolPages())]
    .filter((one) => isAdmitted(one) && !saved.reader.page(one.page.path))
    .map(({ page }) => page);
  const after = [...admit(new Set([...hidden, ...drafted.wholeBrain.toolPages()]))];
  const draft = drafted.wholeBrain.page(path);
  const linked = linkTools(after.filter(({ page }) => page === draft || saved.reader.page(page.path)));
  const candidate = linked.find(({ page }) => page === draft);
  if (!candidate) throw new RequestError(whyNoTool(drafted, path));
  const changing = new Set([path]);
  return {
    drafted,
    candidate,
    pushedOut: toolsLost(saved, after, changing),
    broken: usersBroken(saved, linked, changing),
  };
}

function whyNoTool({ wholeBrain }: Snapshot, path: string): string {
  const { layout } = wholeBrain;
  if (wholeBrain.page(path) && layout.isToolPath(path))
    return wholeBrain.skillFolders().some((skill) => isWithin(skill.path, path))
      ? `A page at ${quote(path)} would not be a tool, since a folder above it has a SKILL.md.`
      : "The draft has `tool: false` in its front matter, so it would not be a tool.";
  const folder = childPath(layout.contentRoots[0] ?? "", "tools/");
  return `A page at ${quote(path)} would not be a tool. Put it in a \`tools\` folder, such as ${quote(folder)}.`;
}
