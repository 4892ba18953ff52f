import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { git } from "../../history/git.js";
import { unlessSystemError } from "../../platform/errors.js";
import { TRASH } from "../../platform/paths.js";

/** Keeps the trash out of a person's `git add --all` too, by a rule that is itself never committed. */
export async function hideTrashFromGit(root: string): Promise<void> {
  const found = await git(root, ["rev-parse", "--git-path", "info/exclude"]).catch(() => undefined);
  if (found === undefined) return;
  const file = resolve(root, found.trim());
  const rule = `${TRASH}/`;
  const rules = unlessSystemError(() => readFileSync(file, "utf8")) ?? "";
  if (rules.split(/\r?\n/).includes(rule)) return;
  unlessSystemError(() => {
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `\n${rule}\n`);
  });
}
