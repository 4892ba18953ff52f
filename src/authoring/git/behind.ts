import { join } from "node:path";
import { attempt, memoize } from "es-toolkit";
import * as z from "zod";
import type { Brain } from "../../brain/brain.js";
import { git } from "../../history/git.js";
import { findGitFolders, gitFolderAbove } from "../../history/git-folders.js";
import { removeFile } from "../../platform/atomic-file.js";
import type { Warn } from "../../platform/errors.js";
import { statOf } from "../../platform/reloading.js";
import { StateFile } from "../../platform/state-file.js";
import { messageOf } from "../../platform/text.js";
import type { WorkTree } from "./work-tree.js";

// `sync` runs in a process of its own, so it leaves word in git's folder when it cannot pull.

const behindSchema = z.object({
  behind: z
    .object({
      since: z.iso.datetime(),
      /** The commit that could not be brought in. There is none if the fetch failed. */
      commit: z
        .string()
        .regex(/^[\da-f]+$/)
        .optional(),
      reason: z.string(),
    })
    .optional(),
});

type Behind = NonNullable<z.output<typeof behindSchema>["behind"]>;

/** Notes that a sync failed to fetch, or to bring in `commit`. A run of failures keeps the time of its first. */
export async function noteBehind(
  { top, gitFolder }: WorkTree,
  error: unknown,
  commit?: string,
): Promise<void> {
  const since = (await readBehind(top, gitFolder))?.since ?? new Date().toISOString();
  await fileIn(gitFolder).overwrite({ behind: { since, commit, reason: messageOf(error) } });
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

/** What a result says meanwhile. It gives no reason, which could name a hidden page or the remote. */
export function describeBehind(since: string): string {
  return `This brain has been behind since ${since.slice(0, 16).replace("T", " ")} UTC: it cannot pull the team's newer changes until its operator mends the sync.`;
}

/** Whoever pulls by hand need not wait for the next sync. */
async function readBehind(top: string, gitFolder: string): Promise<Behind | undefined> {
  const file = fileIn(gitFolder);
  const notedAt = statOf(file.path)?.mtimeMs;
  if (notedAt === undefined) return undefined;
  // The next sync replaces a damaged file.
  const { behind } = attempt(() => file.read())[1] ?? {};
  const hasCaughtUp = behind?.commit
    ? await isMerged(top, behind.commit)
    : hasFetchedSince(gitFolder, notedAt) && (await isMerged(top, "@{upstream}"));
  return hasCaughtUp ? undefined : behind;
}

function isMerged(top: string, commit: string): Promise<boolean> {
  return git(top, ["merge-base", "--is-ancestor", commit, "HEAD"]).then(
    () => true,
    () => false,
  );
}

/** A fetch that fails leaves `FETCH_HEAD` empty. */
function hasFetchedSince(gitFolder: string, time: number): boolean {
  const { size = 0, mtimeMs = 0 } = statOf(join(gitFolder, "FETCH_HEAD")) ?? {};
  return size > 0 && mtimeMs > time;
}

function fileIn(gitFolder: string): StateFile<z.output<typeof behindSchema>> {
  return new StateFile(join(gitFolder, "pagetools", "behind.json"), behindSchema);
}
