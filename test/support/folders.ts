import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const EXAMPLE_BRAIN = join(PROJECT, "brain-fixtures/example");

export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

export type Files = Record<string, string | Uint8Array>;

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A real folder that is removed when the test ends. */
export function makeFolder(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pagetools-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(folder, files);
  return folder;
}

/** Away from the project's own repository, whose history takes ever longer to read. */
export function copyOfExample() {
  const folder = makeFolder();
  cpSync(EXAMPLE_BRAIN, folder, { recursive: true });
  return folder;
}

const GIT_OPTIONS = "-c user.name=Tester -c user.email=tester@example.com -c maintenance.auto=false";

function run(folder: string, file: string, args: string[], env = {}, input = "") {
  const options = { cwd: folder, env: { ...process.env, ...env }, input };
  return execFileSync(file, args, { ...options, encoding: "utf8", stdio: "pipe" });
}

export function git(folder: string, args: string[], env: Record<string, string> = {}) {
  return run(folder, "git", [...GIT_OPTIONS.split(" "), ...args], env);
}

/** Makes the repository if need be. A shell runs the commands, since it starts them far faster than a worker does. */
export function inRepository(folder: string, commands: string[], { env = {}, input = "" } = {}) {
  const init = existsSync(join(folder, ".git")) ? [] : ["init --quiet --initial-branch=main --template="];
  const script = [...init, ...commands].map((command) => `git ${GIT_OPTIONS} ${command}`).join(" && ");
  run(folder, "sh", ["-c", script], env, input);
}

/** Writes the files and commits all there is. */
export function commit(folder: string, author: string, day: string, files: Files = {}) {
  writeFiles(folder, files);
  const date = `${day}T12:00:00Z`;
  const env = { GIT_AUTHOR_NAME: author, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  inRepository(folder, ["add --all", "commit --quiet --message=Edit"], { env });
}

export function toolPage(block: string, { prose = "Do it.", front = "" } = {}) {
  return `---\ndescription: A tool.\n${front && `${front}\n`}---\n${prose}\n\n\`\`\`tool\n${block}\n\`\`\`\n`;
}

export function daysAgo(days: number) {
  return new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
}

export function skillPage(name: string, description = "A skill.") {
  return `---\nname: ${name}\ndescription: ${description}\n---\nDo it.\n`;
}
