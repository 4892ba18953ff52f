import type { Snapshot } from "../brain/brain.js";
import type { Page } from "../brain/page.js";
import type { Overlay } from "../brain/state.js";
import { RequestError } from "../platform/errors.js";
import { childPath } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import { admit, type Candidate } from "../tools/admit.js";
import { linkTools } from "../tools/link.js";
import { candidatesOf, describeErrors, toolboxOf } from "../tools/toolbox.js";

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
  const drafted = saved.overlay(new Map([[path, stored]]));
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

/** Refuses a move after which a tool would not be served, be it one that moves or another. */
export function requireToolsKept(saved: Snapshot, moved: Snapshot, paths: ReadonlyMap<string, string>): void {
  const after = [...admit(moved.wholeBrain.toolPages())];
  const unserved = new Set(
    candidatesOf(saved).flatMap((one) => (isAdmitted(one) ? [] : (paths.get(one.page.path) ?? []))),
  );
  const arriving = new Set(paths.values());
  const failing = after.find(
    (one) => arriving.has(one.page.path) && !unserved.has(one.page.path) && !isAdmitted(one),
  );
  if (failing)
    throw new RequestError(
      `Nothing was moved, because it would be a tool page that has errors.\n${describeErrors(failing, moved)}`,
    );
  const lost = toolsLost(saved, after, new Set(paths.keys()));
  if (lost.length > 0)
    throw new RequestError(`Nothing was moved, because it would push out ${lost.join(", ")}.`);
  const broken = usersBroken(saved, candidatesOf(moved), new Set());
  if (broken.length > 0)
    throw new RequestError(
      `Nothing was moved, because it would rename a tool that ${broken.join(", ")} uses. Set \`tool-name\` in its front matter to keep its name.`,
    );
}

/** Refuses an undo that would push out a tool that has come since, or take its name. */
export function requireToolRoom(saved: Snapshot, changes: Overlay): void {
  const after = [...admit(saved.overlay(changes).wholeBrain.toolPages())];
  const lost = toolsLost(saved, after, new Set(changes.keys()));
  if (lost.length > 0)
    throw new RequestError(`Nothing was undone, because it would push out ${lost.join(", ")}.`);
}

function toolsLost(saved: Snapshot, after: readonly Candidate[], changing: ReadonlySet<string>): string[] {
  const stay = new Set(after.filter(isAdmitted).map(({ page }) => page.path));
  return [...admit(saved.wholeBrain.toolPages())]
    .filter((before) => isAdmitted(before) && !changing.has(before.page.path) && !stay.has(before.page.path))
    .map(({ name, page }) => (saved.reader.page(page.path) ? `\`${name}\` (${page.path})` : "another tool"));
}

/** The tools that are served now and would have errors afterwards, though their own pages do not change. */
export function usersBroken(
  saved: Snapshot,
  after: readonly Candidate[],
  changing: ReadonlySet<string>,
): string[] {
  const served = new Set(toolboxOf(saved).tools.map(({ path }) => path));
  return after
    .filter(
      ({ page, verdict }) =>
        verdict.kind === "malformed" && served.has(page.path) && !changing.has(page.path),
    )
    .map(({ name, page }) => `\`${name}\` (${page.path})`);
}

function isAdmitted({ verdict }: Candidate): boolean {
  return verdict.kind === "admitted";
}

function whyNoTool({ wholeBrain }: Snapshot, path: string): string {
  const { layout } = wholeBrain;
  if (wholeBrain.page(path) && layout.isToolPath(path))
    return "The draft has `tool: false` in its front matter, so it would not be a tool.";
  const folder = childPath(layout.contentRoots[0] ?? "", "tools/");
  return `A page at ${quote(path)} would not be a tool. Put it in a \`tools\` folder, such as ${quote(folder)}.`;
}
