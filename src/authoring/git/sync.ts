import { execa } from "execa";
import type { Brain } from "../../brain/brain.js";
import { RequestError, SetupError } from "../../platform/errors.js";
import { plural, quoteAll } from "../../platform/text.js";
import { PageWriter, type WriterOptions } from "../page-writer.js";
import { clearBehind, noteBehind } from "./behind.js";
import { identityOf, operationIn, type WorkTree, workTreeOf } from "./work-tree.js";

/**
 * Pulls and pushes. The files and the branch change only under the writer's lock, and the network
 * is used only outside it, so that a slow remote holds up no write. Resolves to what was done, if anything.
 */
export async function syncBrain(brain: Brain, options: WriterOptions): Promise<string | undefined> {
  const tree = await workTreeOf(brain.root, "sync");
  requireNoOperation(tree);
  const branch = await run(tree, ["symbolic-ref", "HEAD"]);
  const format = "--format=%(upstream:remotename) %(upstream:remoteref) %(upstream)";
  const [remote = "", remoteBranch, upstream] = (await run(tree, ["for-each-ref", format, branch])).split(
    " ",
  );
  if (upstream) await fetchFrom(tree, remote);
  if (!upstream || !(await run(tree, ["for-each-ref", upstream])))
    throw new SetupError("The branch has no upstream to sync with. Set one with `git push --set-upstream`.");
  let pulled: number;
  try {
    await requireNothingWithdrawn(tree, upstream);
    pulled = await new PageWriter(brain, { ...options, commit: true }).withAllCommitted(() =>
      pull(tree, upstream),
    );
  } catch (error) {
    await noteBehind(tree, error, await run(tree, ["rev-parse", upstream]));
    throw error;
  }
  await clearBehind(tree);
  const pushed = await countCommits(tree, [`${upstream}..${branch}`]);
  if (pushed > 0) await run(tree, ["push", "--quiet", remote, `${branch}:${remoteBranch}`]);
  return pulled + pushed > 0 ? `Pulled ${plural(pulled, "commit")} and pushed ${pushed}.` : undefined;
}

async function fetchFrom(tree: WorkTree, remote: string): Promise<void> {
  try {
    await run(tree, ["fetch", "--quiet", remote]);
  } catch (error) {
    await noteBehind(tree, error);
    throw error;
  }
}

async function pull(tree: WorkTree, upstream: string): Promise<number> {
  requireNoOperation(tree);
  const incoming = await countCommits(tree, [`HEAD..${upstream}`]);
  if (incoming === 0) return 0;
  const own = await countCommits(tree, [`${upstream}..HEAD`]);
  // A rebase would undo a merge by which someone has settled a conflict, and any uncommitted edit stops it.
  const merges =
    own === 0 ||
    (await countCommits(tree, ["--merges", `${upstream}..HEAD`])) > 0 ||
    (await run(tree, ["status", "--porcelain", "--untracked-files=no", "--ignore-submodules"])) !== "";
  const [command = "", ...options] = merges ? ["merge", "--ff", "--no-edit"] : ["rebase"];
  try {
    await run(tree, [command, ...options, "--quiet", "--no-autostash", upstream], await identityOf(tree));
    return incoming;
  } catch (error) {
    if (!operationIn(tree)) throw error;
    const conflicts = await run(tree, ["diff", "-z", "--name-only", "--diff-filter=U"]);
    await run(tree, [command, "--abort"]);
    if (conflicts === "") throw error;
    throw new RequestError(
      `Nothing was pulled or pushed, and nothing is lost: both sides have changed ${quoteAll(conflicts.split("\0").filter(Boolean))}. Run \`git pull --no-rebase\` in the checkout, settle the conflict and commit.`,
    );
  }
}

/** A forced push may have removed a secret, which must not come back, or a write, which must not be lost. */
async function requireNothingWithdrawn(tree: WorkTree, upstream: string): Promise<void> {
  const shared = await run(tree, ["merge-base", "--fork-point", upstream, "HEAD"]).catch(() => upstream);
  const count = await countCommits(tree, [`${upstream}..${shared}`]);
  if (count > 0)
    throw new RequestError(
      `Nothing was pulled or pushed, because a forced push has removed ${plural(count, "commit")} that this checkout holds. In the checkout, run \`git pull --rebase\` to follow it, or \`git pull --no-rebase\` and \`git push\` to take it back.`,
    );
}

function requireNoOperation(tree: WorkTree): void {
  const operation = operationIn(tree);
  if (operation) throw new RequestError(`Nothing was synced, because ${operation}. End that first.`);
}

async function countCommits(tree: WorkTree, range: readonly string[]): Promise<number> {
  return Number(await run(tree, ["rev-list", "--count", ...range, "--"]));
}

/** The operator's own git, with its credentials, filters and hooks, as if they had typed the command. */
async function run({ top }: WorkTree, args: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  const { failed, stdout, stderr } = await execa("git", ["-C", top, ...args], {
    env,
    stdin: "ignore",
    reject: false,
  });
  if (failed) throw new RequestError(`git ${args[0]} failed: ${stderr || stdout}`);
  return stdout;
}
