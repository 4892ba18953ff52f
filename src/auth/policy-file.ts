import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type PolicyFile, policySchema } from "../brain/policy.js";
import { SetupError, unlessSystemError } from "../platform/errors.js";
import { readJsonFile } from "../platform/json-file.js";
import { brainPathOf } from "../platform/paths.js";

/** Whoever can edit the brain must not be able to replace the file, nor a link on the way to it. */
export function requireOutsideBrain(what: string, path: string, brainFolder: string): void {
  const root = realPath(resolve(brainFolder));
  for (let step = resolve(path); step !== dirname(step); step = dirname(step)) {
    if (brainPathOf(root, realPath(step)) !== undefined)
      throw new SetupError(`${what} must lie outside the brain, where its editors cannot reach it.`);
  }
}

function realPath(path: string): string {
  const real = unlessSystemError(() => realpathSync.native(path));
  return real ?? (path === dirname(path) ? path : join(realPath(dirname(path)), basename(path)));
}

export function readPolicy(file: string): PolicyFile {
  const policy = readJsonFile(file, policySchema, { uniqueKeys: true });
  if (!policy) throw new SetupError(`The policy file ${file} does not exist.`);
  return policy;
}
