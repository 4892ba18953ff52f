import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readBlobs } from "../../history/blobs.js";
import { GitError, git } from "../../history/git.js";
import type { WorkTree } from "./work-tree.js";

/** The blob `target` with the change from `base` to `changed` made to it, or nothing if they conflict. */
export async function mergeBlobs(
  { top, gitFolder }: WorkTree,
  target: string,
  base: string,
  changed: string,
): Promise<string | undefined> {
  if (base === changed) return target;
  if (base === target) return changed;
  const folder = await mkdtemp(join(gitFolder, "pagetools", "merge-"));
  try {
    for (const [id, bytes] of await readBlobs(top, [target, base, changed]))
      await writeFile(join(folder, id), bytes);
    await git(folder, ["merge-file", target, base, changed]);
    return (
      await git(top, ["hash-object", "-w", "--stdin"], {}, await readFile(join(folder, target)))
    ).trim();
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  } finally {
    await rm(folder, { recursive: true });
  }
}
