import { join } from "node:path";
import { memoize } from "es-toolkit";
import * as z from "zod";
import type { Brain } from "../../brain/brain.js";
import { git } from "../../history/git.js";
import { findGitFolders, gitFolderAbove } from "../../history/head.js";
import { removeFile } from "../../platform/atomic-file.js";
import { SetupError, type Warn } from "../../platform/errors.js";
import { statOf } from "../../platform/reloading.js";
import { StateFile } from "../../platform/state-file.js";
import type { WorkTree } from "./work-tree.js";

// `sync` runs in a process of its own, so it leaves word in git's folder when it cannot pull.

const behindSchema = z.object({
  behind: z
    .object({ since: z.iso.datetime(), commit: z.string().regex(/^[\da-f]+$/), reason: z.string() })
    .optional(),
});

type Behind = NonNullable<z.output<typeof behindSchema>["behind"]>;

/** Notes that a sync failed to bring in `commit`. A run of failures keeps the time of its first. */
export async function noteBehind(
  { top, gitFolder }: WorkTree,
  commit: string,
  reason: string,
): Promise<void> {
  const since = (await readBehind(top, gitFolder))?.since ?? new Date().toISOString();
  await fileIn(gitFolder).overwrite({ behind: { since, commit, reason } });
}

export function clearBehind({ gitFolder }: WorkTree): Promise<void> {
  return removeFile(fileIn(gitFolder).path);
}

/**
 * Gives a function that says since when the brain lacks commits that `sync` could not pull, as an ISO time.
 * It tells the operator when that begins and ends.
 */
export function watchSync(brain: Pick<Brain, "root">, warn: Warn): () => Promise<string | undefined> {
  const foldersOf = memoize(
    async (root: string) => gitFolderAbove(root) && findGitFolders(root).catch(() => undefined),
  );
  let known: string | undefined;
  return async () => {
    const folders = await foldersOf(brain.root);
    const behind = folders && (await readBehind(folders.top, folders.own));
    if (behind?.since !== known)
      warn(
        behind
          ? `The brain has been behind its remote since ${behind.since}. ${behind.reason}`
          : "The brain has caught up with its remote.",
      );
    known = behind?.since;
    return known;
  };
}

/** What a result says meanwhile. It names no page, since the caller may not see those in conflict. */
export function describeBehind(since: string): string {
  return `This brain has been behind since ${since.slice(0, 16).replace("T", " ")} UTC: it cannot pull the team's newer changes until its operator settles a conflict.`;
}

async function readBehind(top: string, gitFolder: string): Promise<Behind | undefined> {
  const file = fileIn(gitFolder);
  if (!statOf(file.path)) return undefined;
  try {
    const { behind } = file.read();
    // Whoever settles the conflict by hand need not wait for the next sync.
    const isPulled =
      behind &&
      (await git(top, ["merge-base", "--is-ancestor", behind.commit, "HEAD"]).then(
        () => true,
        () => false,
      ));
    return isPulled ? undefined : behind;
  } catch (error) {
    // The next sync writes it anew.
    if (error instanceof SetupError) return undefined;
    throw error;
  }
}

function fileIn(gitFolder: string): StateFile<z.output<typeof behindSchema>> {
  return new StateFile(join(gitFolder, "pagetools", "behind.json"), behindSchema);
}
