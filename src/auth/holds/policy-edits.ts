import { uniq } from "es-toolkit";
import type { Layout } from "../../brain/layout.js";
import { foldCase, type Guards, type Hold, type Rule } from "../../brain/policy.js";
import { isWithin } from "../../platform/paths.js";
import type { Repositories } from "./repositories.js";
import { climb, depthOf, foldersOf, type Step, type Trail } from "./tracer.js";

/** A rule that leaves out the content root means another path once the roots change, though no file has moved. */
export function holdsAtOldPaths(outdated: readonly Rule[], { files }: Trail): Hold[] {
  return outdated
    .filter(({ path }) => [...files.keys()].some((file) => isWithin(path, foldCase(file))))
    .map(({ typed, path }) => ({ rule: typed, path }));
}

/**
 * When rules leave the policy, the files that exist follow the edit, as the operator can see them.
 * Their deleted files, which history or an undo can bring back, keep the readers that they last had.
 * Git is asked too, since a file may have been deleted before any server saw it. Changes the guards.
 */
export async function holdsOnDeleted(
  gone: readonly string[],
  guards: Guards,
  { files, versions }: Trail,
  layout: Layout,
  repositories: Repositories,
): Promise<Hold[]> {
  if (gone.length === 0) return [];
  const folders = foldersOf([...files.keys()].map(foldCase));
  const isVanished = (folder: string): boolean => !folders.has(foldCase(folder));
  holdEarlierNames(gone, await repositories.allRenames(), guards, isVanished);
  // Outside the content roots, the trail does not know which files are still there.
  const committed = (await repositories.allPaths()).filter((path) => layout.areaOf(path));
  const deleted = uniq([...versions.values(), committed].flat()).filter((path) => !files.has(path));
  return deleted.flatMap((path) =>
    guards
      .at(path)
      .filter(({ typed }) => gone.includes(typed))
      .flatMap((guard) => {
        const root = climb(path, depthOf(path) - depthOf(guard.path), isVanished);
        // The longest hold decides, so this one repeats those of its folder.
        return [guard, ...guards.heldAt(root)].map(({ typed, allow }) => ({
          rule: typed,
          path: root,
          allow,
        }));
      }),
  );
}

/** History guards a folder that is no more by the name that it has now, so its rules are traced back to it. */
function holdEarlierNames(
  gone: readonly string[],
  renames: readonly Step[],
  guards: Guards,
  isVanished: (folder: string) => boolean,
): void {
  for (const { path, renamedFrom } of renames.flat().reverse()) {
    if (renamedFrom === undefined) continue;
    for (const guard of guards.at(path).filter(({ typed }) => gone.includes(typed))) {
      const root = climb(renamedFrom, depthOf(path) - depthOf(guard.path), isVanished);
      if (root === renamedFrom) continue;
      for (const { typed } of [...guards.heldAt(root), guard]) guards.hold({ rule: typed, path: root });
    }
  }
}
