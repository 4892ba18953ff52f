import { execFile } from "node:child_process";
import { devNull } from "node:os";

/** A brain may come from a stranger. These outrank whatever programs its configuration names. */
const SAFE_CONFIGURATION = [
  "core.fsmonitor=false",
  `core.hooksPath=${devNull}`,
  "log.showSignature=false",
  "log.follow=false",
  "commit.gpgSign=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

const SAFE_ENVIRONMENT = {
  GIT_ALLOW_PROTOCOL: "none",
  GIT_NO_LAZY_FETCH: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  GIT_LITERAL_PATHSPECS: "1",
  LC_ALL: "C",
};

/** Set when we are run from a git hook, and then they are about some other repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

export class GitError extends Error {
  override readonly name: string = "GitError";
}

/** Runs git in `folder` and returns what it prints. */
export function git(
  folder: string,
  args: readonly string[],
  environment: NodeJS.ProcessEnv = {},
): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), ...SAFE_ENVIRONMENT, ...environment };
  // `-C` and not a working directory, in which Windows would look for git itself.
  const options = ["-C", folder, "--no-pager", ...SAFE_CONFIGURATION.flatMap((setting) => ["-c", setting])];
  return new Promise((resolve, reject) => {
    execFile(
      "git",
      [...options, ...args],
      { env, maxBuffer: 500_000_000, windowsHide: true },
      (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else
          reject(
            new GitError(
              error.code === "ENOENT"
                ? "git is not installed"
                : stderr.trim().split("\n")[0] || error.message,
            ),
          );
      },
    );
  });
}
