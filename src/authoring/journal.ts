import { existsSync, renameSync, rmSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { removeFile, whenNotBusy } from "../platform/atomic-file.js";
import { brainId } from "../platform/cache.js";
import { unlessSystemError } from "../platform/errors.js";
import { statOf } from "../platform/reloading.js";
import { StateFile } from "../platform/state-file.js";
import type { Change } from "./change-set.js";

export const UNDO_DAYS = 7;
const HOUR = 3_600_000;
const FOLDER = "changes";

const fileState = z
  .object({ path: z.string(), hash: z.string().optional(), text: z.string().optional() })
  .optional();

const entrySchema = z.object({
  change: z
    .object({
      id: z.string(),
      message: z.string(),
      caller: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("owner") }),
        z.object({
          kind: z.literal("user"),
          name: z.string(),
          email: z.string().optional(),
          groups: z.array(z.string()).default([]),
        }),
      ]),
      files: z.array(z.object({ before: fileState, after: fileState })),
      newFolders: z.array(z.string()),
      oldFolders: z.array(z.string()).optional(),
    })
    .optional(),
});

/** How far a change has come. Once it has ended, its file is named for its id. */
const STAGES = ["pending", "applied"] as const;
type Stage = (typeof STAGES)[number];

/** A file for each change, with what it takes to reverse it. It is written before any page is touched. */
export class Journal {
  readonly #folder: string;
  readonly #brainId: string;

  constructor(stateFolder: string, root: string) {
    this.#folder = join(stateFolder, FOLDER);
    this.#brainId = brainId(root);
  }

  /** The change that is being made, or that a crash cut short. */
  unfinished(): { readonly change: Change; readonly stage: Stage } | undefined {
    for (const stage of STAGES) {
      const change = this.#read(stage);
      if (change) return { change, stage };
    }
    return undefined;
  }

  find(id: string): Change | undefined {
    return /^[\da-f]{8}$/.test(id) && !isExpired(this.#file(id).path) ? this.#read(id) : undefined;
  }

  begin(change: Change): Promise<void> {
    return this.#file("pending").overwrite({ change });
  }

  /** From here on a crash no longer takes the change back, whatever is then saved in its files. */
  markApplied(): Promise<void> {
    return this.#rename("pending", "applied");
  }

  /** For a change that is about to be taken back. */
  async markPending(): Promise<void> {
    if (existsSync(this.#file("applied").path)) await this.#rename("applied", "pending");
  }

  keep({ id }: Change): Promise<void> {
    return this.#rename("applied", id);
  }

  async discard(): Promise<void> {
    for (const stage of STAGES) await removeFile(this.#file(stage).path);
  }

  /** A mark is a new name, which needs no room on the disk. */
  #rename(from: string, to: string): Promise<void> {
    return whenNotBusy(() => renameSync(this.#file(from).path, this.#file(to).path));
  }

  #read(name: string): Change | undefined {
    const file = this.#file(name);
    return existsSync(file.path) ? file.read().change : undefined;
  }

  /** Several brains can be given one state folder. */
  #file(name: string): StateFile<{ change?: Change | undefined }> {
    return new StateFile<{ change?: Change | undefined }>(
      join(this.#folder, `${this.#brainId}-${name}.json`),
      entrySchema,
    );
  }
}

/** Removes the changes that are too old to undo, with the text that they hold: now, and then every hour. */
export async function expireChanges(stateFolder: string): Promise<void> {
  setTimeout(() => expireChanges(stateFolder), HOUR).unref();
  const folder = join(stateFolder, FOLDER);
  for (const name of await readdir(folder).catch(() => [])) {
    const isUnfinished = STAGES.some((stage) => name.endsWith(`-${stage}.json`));
    const file = join(folder, name);
    if (!isUnfinished && isExpired(file)) unlessSystemError(() => rmSync(file));
  }
}

function isExpired(file: string): boolean {
  return Date.now() - (statOf(file)?.mtimeMs ?? 0) > UNDO_DAYS * 24 * HOUR;
}
