import { existsSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { removeFile, whenNotBusy } from "../platform/atomic-file.js";
import { brainId } from "../platform/cache.js";
import { statOf } from "../platform/reloading.js";
import { StateFile } from "../platform/state-file.js";
import type { Change } from "./change-set.js";

export const UNDO_DAYS = 7;
const HOUR = 3_600_000;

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
        z.object({ kind: z.literal("user"), name: z.string(), groups: z.array(z.string()).default([]) }),
      ]),
      files: z.array(z.object({ before: fileState, after: fileState })),
      newFolders: z.array(z.string()),
      oldFolders: z.array(z.string()).optional(),
    })
    .optional(),
});

/** A file for each change, with what it takes to reverse it. It is written before any page is touched. */
export class Journal {
  readonly #folder: string;
  readonly #brainId: string;
  #prunedAt = 0;

  constructor(stateFolder: string, root: string) {
    this.#folder = join(stateFolder, "changes");
    this.#brainId = brainId(root);
  }

  /** The change that is being made, or that a crash cut short. */
  pending(): Change | undefined {
    return this.#read("pending");
  }

  find(id: string): Change | undefined {
    return /^[\da-f]{8}$/.test(id) ? this.#read(id) : undefined;
  }

  async begin(change: Change): Promise<void> {
    const files = change.files.map(({ before, after }) => ({
      before,
      after: after && { ...after, text: undefined },
    }));
    await this.#file("pending").overwrite({ change: { ...change, files } });
    await this.#prune();
  }

  keep({ id }: Change): Promise<void> {
    return whenNotBusy(() => renameSync(this.#file("pending").path, this.#file(id).path));
  }

  discard(): Promise<void> {
    return removeFile(this.#file("pending").path);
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

  async #prune(): Promise<void> {
    const now = Date.now();
    if (now - this.#prunedAt < HOUR) return;
    this.#prunedAt = now;
    for (const name of readdirSync(this.#folder)) {
      const file = join(this.#folder, name);
      const age = now - (statOf(file)?.mtimeMs ?? now);
      if (age > UNDO_DAYS * 24 * HOUR && !name.includes("pending")) await removeFile(file);
    }
  }
}
