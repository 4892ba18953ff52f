import type { Snapshot } from "../brain/brain.js";
import type { Overlay } from "../brain/state.js";
import { RequestError } from "../platform/errors.js";
import { folderOf } from "../platform/paths.js";
import { admit, type Candidate } from "../tools/admit.js";
import { candidatesOf, describeErrors, toolboxOf } from "../tools/toolbox.js";

// What a change would do to the brain's other tools.

/**
 * A sentence on the tools whose `use` breaks if a page gets this text, or is deleted. The change is not refused, or a
 * tool's inputs could never change.
 */
export function usesBrokenBy(saved: Snapshot, path: string, text: string | undefined): string | undefined {
  if (!saved.reader.layout.isToolPath(path)) return undefined;
  const broken = usersBroken(saved, candidatesOf(saved.overlay(new Map([[path, text]]))), new Set([path]));
  if (broken.length === 0) return undefined;
  return `This breaks the \`use\` in ${broken.join(", ")}, which is not served until it is changed too.`;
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

/** Refuses a new SKILL.md above a tool. */
export function requireNoToolInSkill(saved: Snapshot, path: string): void {
  // The same answer whether or not a tool is hidden there.
  if (!saved.access.canReadAllIn(folderOf(path)))
    throw new RequestError("Nothing was written, because a part of the skill's folder is closed to you.");
  const after = [...admit(saved.overlay(new Map([[path, ""]])).wholeBrain.toolPages())];
  const lost = toolsLost(saved, after, new Set());
  if (lost.length > 0)
    throw new RequestError(
      `Nothing was written, because ${lost.join(", ")} would lie in the skill's folder, and stop being a tool.`,
    );
}

/** The tools that are admitted now and would not be afterwards, in words. A hidden one is not named. */
export function toolsLost(
  saved: Snapshot,
  after: readonly Candidate[],
  changing: ReadonlySet<string>,
): string[] {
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

export function isAdmitted({ verdict }: Candidate): boolean {
  return verdict.kind === "admitted";
}
