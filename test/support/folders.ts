import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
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

export function git(folder: string, args: string[], env: Record<string, string> = {}) {
  const identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"];
  return execFileSync("git", [...identity, "-c", "maintenance.auto=false", ...args], {
    cwd: folder,
    env: { ...process.env, ...env },
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** Writes the files and commits all there is, making the repository if need be. */
export function commit(folder: string, author: string, day: string, files: Files = {}) {
  writeFiles(folder, files);
  const date = `${day}T12:00:00Z`;
  if (!existsSync(join(folder, ".git")))
    git(folder, ["init", "--quiet", "--initial-branch=main", "--template="]);
  git(folder, ["add", "--all"]);
  git(folder, ["commit", "--quiet", "--message=Edit"], {
    GIT_AUTHOR_NAME: author,
    GIT_AUTHOR_DATE: date,
    GIT_COMMITTER_DATE: date,
  });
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
