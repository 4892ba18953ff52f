import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { errorCode, type Warn } from "../platform/errors.js";
import { isSkippedFolder } from "../platform/paths.js";
import { compareCodePoints } from "../platform/text.js";
import { userFolder } from "../platform/user-folders.js";

export type ToolScope = "user" | "project";

/**
 * Where a tool is stored. Its settings, secrets and log are keyed by this, so another tool of its name
 * cannot get them.
 */
export interface ToolLocation {
  readonly scope: ToolScope;
  /** The tool's file or folder. */
  readonly path: string;
}

export function toolFolder(scope: ToolScope, brainFolder: string): string {
  return join(scope === "user" ? userFolder("config") : join(brainFolder, ".pagetools"), "custom-tools");
}

/** Holds a folder for each tool, named by `idOf`. */
export function toolStateFolder(): string {
  return join(userFolder("state"), "code-tools");
}

export function idOf({ scope, path }: ToolLocation): string {
  return createHash("sha256").update(`${scope}:${path}`).digest("hex").slice(0, 16);
}

/** The entries of a scope's folder, without hidden files and editors' backups. */
export function locationsIn(scope: ToolScope, folder: string, warn: Warn): ToolLocation[] {
  try {
    return readdirSync(folder)
      .filter((name) => !isSkippedFolder(name) && !/[~#]$/.test(name))
      .sort(compareCodePoints)
      .map((name) => ({ scope, path: join(folder, name) }));
  } catch (error) {
    if (errorCode(error) !== "ENOENT")
      warn(`The code tools in ${folder} cannot be read (${errorCode(error)}).`);
    return [];
  }
}
