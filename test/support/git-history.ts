import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { inRepository, makeFolder } from "./folders.js";

export interface Step {
  author?: string;
  /** A day, or a time with its zone. */
  date: string;
  /** When it was written, if it was rebased since. */
  written?: string;
  message?: string;
  /** `null` deletes. They apply to the first parent's files. */
  files: Record<string, string | null>;
  /** Indexes of earlier steps. By default the one before. */
  parents?: number[];
}

/** A repository with a commit for each step and the last one checked out. */
export function makeHistory(steps: Step[], folder = makeFolder()) {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = steps.map(
    ({ author = "Ada", date, written = date, message = "Edit", files, parents }, index) => {
      const stamp = (day: string) =>
        `${author} <${author.replaceAll(" ", ".")}@example.com> ${Date.parse(day.includes("T") ? day : `${day}T12:00Z`) / 1000} +0000`;
      return [
        `reset refs/heads/main\ncommit refs/heads/main\nmark :${index + 1}\n`,
        `author ${stamp(written)}\ncommitter ${stamp(date)}\n${data(message)}`,
        ...(parents ?? (index > 0 ? [index - 1] : [])).map(
          (parent, rank) => `${rank === 0 ? "from" : "merge"} :${parent + 1}\n`,
        ),
        ...Object.entries(files).map(([path, text]) =>
          text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
        ),
      ].join("");
    },
  );
  inRepository(folder, ["fast-import --quiet", "reset --quiet --hard"], { input: commits.join("") });
  return folder;
}

/** Puts a script ahead of git on the PATH, which notes each command and then runs `shell` before git itself. */
export function wrapGit(shell = "") {
  const folder = makeFolder({ calls: "" });
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const calls = join(folder, "calls");
  const script = `#!/bin/sh\necho "$*" >> '${calls}'\n${shell}\nexec '${real}' "$@"\n`;
  writeFileSync(join(folder, "git"), script, { mode: 0o755 });
  vi.stubEnv("PATH", `${folder}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return () => readFileSync(calls, "utf8").split("\n").slice(0, -1);
}
