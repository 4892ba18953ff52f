import type { PageWriter } from "../authoring/page-writer.js";
import type { Brain } from "../brain/brain.js";
import type { Warn } from "../platform/errors.js";
import { stateFolderOf } from "./state-folder.js";

export interface WriterFlags {
  readonly commit?: boolean;
  readonly stateDir?: string;
}

/** The writer that the flags ask for, after it has recovered any write that a crash interrupted. */
export async function openWriter(brain: Brain, flags: WriterFlags, warn: Warn): Promise<PageWriter> {
  const { PageWriter } = await import("../authoring/page-writer.js");
  const stateFolder = stateFolderOf(brain.root, flags.stateDir);
  const writer = new PageWriter(brain, { commit: flags.commit, stateFolder, warn });
  await Promise.all([writer.recover(), expireJournal(brain, flags)]);
  return writer;
}

/** Drops old entries from the undo journal, which a server without --allow-write would otherwise keep for ever. */
export async function expireJournal(brain: Brain, { stateDir }: WriterFlags): Promise<void> {
  // Found first, since the brain's folder may be gone by the time the import has ended.
  const stateFolder = stateFolderOf(brain.root, stateDir);
  const { expireChanges } = await import("../authoring/journal.js");
  await expireChanges(stateFolder);
}
