import { execFile, spawnSync } from "node:child_process";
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
  // Into a pipe, git would make a system call for each commit.
  GIT_FLUSH: "0",
  LC_ALL: "C",
};

/** Set when we are run from a git hook, and then they are about some other repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

const MISSING_OBJECT = /promisor|transport|unable to read|bad (tree )?object|corrupt/;

export class GitError extends Error {
  override readonly name: string = "GitError";
  /** What git printed before it failed. */
  readonly output: string;

  constructor(message: string, output = "") {
    super(message);
    this.output = output;
  }
}

/** What git printed before it met an object that the repository lacks. */
export function outputUntilMissing(error: unknown): string {
  if (error instanceof GitError && MISSING_OBJECT.test(error.message)) return error.output;
  throw error;
}

/** Runs git in `folder` and returns what it prints. */
export async function git(
  folder: string,
  args: readonly string[],
  environment: NodeJS.ProcessEnv = {},
  input: string | Uint8Array = "",
): Promise<string> {
  return (await run(folder, args, environment, input)).toString();
}

/** Runs a command that reads its requests from standard input, a line each. */
export async function gitBatch(
  folder: string,
  args: readonly string[],
  lines: readonly string[],
): Promise<Buffer<ArrayBuffer>> {
  return lines.length > 0 ? run(folder, args, {}, `${lines.join("\n")}\n`) : Buffer.alloc(0);
}

/** For the few questions of code that cannot wait, such as a listing. Gives nothing if git fails. */
export function gitSync(folder: string, args: readonly string[]): string | undefined {
  return gitBatchSync(folder, args, [])?.toString();
}

export function gitBatchSync(
  folder: string,
  args: readonly string[],
  lines: readonly string[],
): Buffer<ArrayBuffer> | undefined {
  const { status, stdout } = spawnSync("git", [...safeOptions(folder), ...args], {
    ...processOptions({}),
    input: Buffer.from(lines.map((line) => `${line}\n`).join("")),
    timeout: 5_000,
  });
  return status === 0 ? stdout : undefined;
}

function safeOptions(folder: string): string[] {
  // `-C` and not a working directory, in which Windows would look for git itself.
  return ["-C", folder, "--no-pager", ...SAFE_CONFIGURATION.flatMap((setting) => ["-c", setting])];
}

function processOptions(environment: NodeJS.ProcessEnv) {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), ...SAFE_ENVIRONMENT, ...environment };
  return { env, encoding: "buffer", maxBuffer: 500_000_000, windowsHide: true } as const;
}

function run(
  folder: string,
  args: readonly string[],
  environment: NodeJS.ProcessEnv,
  input: string | Uint8Array,
): Promise<Buffer<ArrayBuffer>> {
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(
      "git",
      [...safeOptions(folder), ...args],
      processOptions(environment),
      (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === "ENOENT") reject(new GitError("git is not installed"));
        else reject(new GitError(reasonIn(stderr.toString()) ?? error.message, stdout.toString()));
      },
    );
    // If git ends before it has read everything, its exit status says why.
    stdin?.on("error", () => undefined).end(input);
  });
}

function reasonIn(stderr: string): string | undefined {
  return stderr.split("\n").find((line) => line.trim() !== "" && !line.startsWith("warning:"));
}
