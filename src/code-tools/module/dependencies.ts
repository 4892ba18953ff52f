import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { attempt, isEqual, omit } from "es-toolkit";
import * as z from "zod";
import { writeFileAtomically } from "../../platform/atomic-file.js";
import { RequestError } from "../../platform/errors.js";
import { lockFolder } from "../../platform/folder-lock.js";
import { readJsonFile } from "../../platform/json-file.js";
import { messageOf } from "../../platform/text.js";
import { withDeadline } from "../deadline.js";
import { describeFailure } from "../executable.js";
import { CODE_LIMITS } from "../limits.js";
import type { RunnerParts } from "../runner.js";

const dependenciesSchema = z.record(z.string(), z.string());
const receiptSchema = z.object({ version: z.literal(1), dependencies: dependenciesSchema });
const packageSchema = z.looseObject({
  dependencies: dependenciesSchema.optional(),
  /** The dependencies that came from the manifest. Any other is the author's own, and stays. */
  pagetoolsManaged: z.array(z.string()).optional(),
});

type Dependencies = z.output<typeof dependenciesSchema>;

const NPM_ARGUMENTS = [
  "install",
  "--omit=dev",
  "--no-audit",
  "--no-fund",
  "--no-update-notifier",
  "--loglevel=error",
];

/** Records what was installed. It is kept in node_modules, so deleting that causes a new install. */
function receiptFile(folder: string): string {
  return join(folder, "node_modules", ".pagetools.json");
}

export function areInstalled(folder: string, dependencies: Dependencies): boolean {
  if (Object.keys(dependencies).length === 0) return true;
  const [, receipt] = attempt(() => readJsonFile(receiptFile(folder), receiptSchema));
  return isEqual(receipt?.dependencies, dependencies);
}

/** Locks the folder, since several servers may share it. */
export async function install(folder: string, dependencies: Dependencies, parts: RunnerParts): Promise<void> {
  let release: (() => Promise<void>) | undefined;
  try {
    release = await lockFolder(folder, CODE_LIMITS.installSeconds);
    if (areInstalled(folder, dependencies)) return;
    await writePackageFile(folder, dependencies);
    const finished = await withDeadline({ seconds: CODE_LIMITS.installSeconds, what: "npm" }, (signal) =>
      // The prefix keeps npm from joining a workspace that the folder happens to lie in.
      parts.processes.run("npm", [...NPM_ARGUMENTS, "--prefix", folder], { signal, cwd: folder }),
    );
    if (finished.failure) throw new RequestError(`npm ${describeFailure(finished)}`);
    await mkdir(join(folder, "node_modules"), { recursive: true });
    await writeFileAtomically(receiptFile(folder), JSON.stringify({ version: 1, dependencies }));
    parts.log.add("info", `Installed ${Object.keys(dependencies).join(", ")}.`);
  } catch (error) {
    throw new RequestError(`Its dependencies could not be installed: ${messageOf(error)}`);
  } finally {
    await release?.();
  }
}

async function writePackageFile(folder: string, dependencies: Dependencies): Promise<void> {
  const file = join(folder, "package.json");
  const before = readJsonFile(file, packageSchema) ?? {};
  const content = {
    private: true,
    type: "module",
    ...before,
    dependencies: { ...omit(before.dependencies ?? {}, before.pagetoolsManaged ?? []), ...dependencies },
    pagetoolsManaged: Object.keys(dependencies),
  };
  await writeFileAtomically(file, `${JSON.stringify(content, undefined, 2)}\n`);
}
