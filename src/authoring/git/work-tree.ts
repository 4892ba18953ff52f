import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Caller, OWNER } from "../../brain/access.js";
import { git } from "../../history/git.js";
import { SetupError } from "../../platform/errors.js";
import { messageOf } from "../../platform/text.js";

/** The git checkout that a brain lies in. */
export interface WorkTree {
  readonly top: string;
  readonly gitFolder: string;
  /** The brain's folder from the top, with a final `/`, or empty. */
  readonly prefix: string;
  /** On macOS git stores names in NFC, however they are spelled on disk. */
  readonly composesNames: boolean;
}

/** By path, a file's mode and blob id, as in `100644 e69de29…`. */
export type Entries = ReadonlyMap<string, string>;

/** What is at `HEAD`. */
export interface Head {
  /** Empty if `HEAD` is detached. */
  readonly branch: string;
  /** Empty before the first commit. */
  readonly commit: string;
  readonly entries: Entries;
}

export const DETACHED = "git's HEAD is detached";

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  sequencer: "cherry-pick or revert",
};

export async function workTreeOf(root: string, neededBy: string): Promise<WorkTree> {
  const [folders, composes] = await Promise.all([
    git(root, ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix"]),
    git(root, ["config", "--type=bool", "--default=false", "core.precomposeUnicode"]),
  ]).catch((error: unknown) => {
    throw new SetupError(`${neededBy} needs a git work tree: ${messageOf(error)}`);
  });
  const [top = "", gitFolder = "", prefix = ""] = folders.split("\n");
  return { top, gitFolder, prefix, composesNames: composes.trim() === "true" };
}

/** The state, in words, in which git could drop a commit that is made now. */
export function operationIn({ gitFolder }: WorkTree): string | undefined {
  const [, operation] =
    Object.entries(OPERATIONS).find(([marker]) => existsSync(join(gitFolder, marker))) ?? [];
  if (operation) return `a git ${operation} is in progress`;
  return readFileSync(join(gitFolder, "HEAD"), "utf8").startsWith("ref:") ? undefined : DETACHED;
}

export function isIndexLocked({ gitFolder }: WorkTree): boolean {
  return existsSync(join(gitFolder, "index.lock"));
}

export function gitPathOf({ prefix, composesNames }: WorkTree, path: string): string {
  return composesNames ? (prefix + path).normalize("NFC") : prefix + path;
}

/** Arguments that cover these paths, and fit on a command line. */
export function pathspecFor({ prefix }: WorkTree, paths: readonly string[]): string[] {
  return ["--", ...(paths.length > 20 ? [prefix || "."] : paths)];
}

export async function readHead(tree: WorkTree, paths: readonly string[]): Promise<Head> {
  const branch = (await git(tree.top, ["branch", "--show-current"])).trim();
  const commit = (await git(tree.top, ["rev-list", "-1", "--ignore-missing", "HEAD", "--"])).trim();
  const listing =
    commit && (await git(tree.top, ["ls-tree", "-r", "-z", commit, ...pathspecFor(tree, paths)]));
  return { branch, commit, entries: entriesIn(listing, /(\d+) blob (\w+)\t([^\0]+)\0/g) };
}

export async function readIndex(tree: WorkTree, paths: readonly string[]): Promise<Entries> {
  const listing = await git(tree.top, ["ls-files", "--stage", "-z", ...pathspecFor(tree, paths)]);
  return entriesIn(listing, /(\d+) (\w+) 0\t([^\0]+)\0/g);
}

function entriesIn(listing: string, entry: RegExp): Entries {
  return new Map([...listing.matchAll(entry)].map(([, mode, id, path = ""]) => [path, `${mode} ${id}`]));
}

/** A path for the commands that read one from a line. */
export function quotedForGit(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

/** Says who made a commit. The owner commits as git knows them, if it does. */
export async function identityOf({ top }: WorkTree, caller: Caller = OWNER): Promise<NodeJS.ProcessEnv> {
  const { name, email: given } = caller.kind === "user" ? caller : {};
  if (name === undefined && (await git(top, ["var", "GIT_COMMITTER_IDENT"]).catch(() => ""))) return {};
  const email = given ?? (name?.includes("@") ? name : "");
  return {
    GIT_AUTHOR_NAME: name ?? "pagetools",
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name ?? "pagetools",
    GIT_COMMITTER_EMAIL: email,
  };
}
