import { uniq } from "es-toolkit";
import { foldCase, type Guards, type Hold, type Rule } from "../../brain/policy.js";
import { folderOf, isWithin } from "../../platform/paths.js";
import { foldersOf, type Trail } from "./tracer.js";

/** A rule that leaves out the content root means another path once the roots change, though no file has moved. */
export function strandedHolds(outdated: readonly Rule[], { files }: Trail): Hold[] {
  return outdated
    .filter(({ path }) => [...files.keys()].some((file) => isWithin(path, foldCase(file))))
    .map(({ typed, path }) => ({ rule: typed, path }));
}

/**
 * When a rule leaves the policy, the files that exist follow the edit, as the operator can see them.
 * Its deleted files, which history or an undo can bring back, keep the readers that it last had.
 * `committed` has every path that git knows, since a file may have been deleted before any server saw it.
 */
export function holdsOnDeleted(
  gone: string,
  guards: Guards,
  { files, versions }: Trail,
  committed: readonly string[],
): Hold[] {
  const folders = foldersOf([...files.keys()].map(foldCase));
  const deleted = uniq([...versions.values(), committed].flat()).filter((path) => !files.has(path));
  return deleted.flatMap((path) => {
    const guard = guards.at(path).find(({ typed }) => typed === gone);
    if (!guard) return [];
    let root = path;
    while (foldCase(root) !== guard.path && !folders.has(foldCase(folderOf(root)))) root = folderOf(root);
    // The longest hold decides, so this one repeats those of its folder.
    const others = guards.heldAt(root).filter(({ typed }) => typed !== gone);
    return [guard, ...others].map(({ typed, allow }) => ({ rule: typed, path: root, allow }));
  });
}
