import { readFileSync } from "node:fs";
import { join } from "node:path";
import { uniq } from "es-toolkit";
import type { Brain, Snapshot } from "../brain/brain.js";
import { backlinksTo } from "../brain/links/backlinks.js";
import type { Overlay } from "../brain/state.js";
import { RequestError } from "../platform/errors.js";
import { quote } from "../platform/text.js";
import {
  brainPathsOf,
  type Change,
  type ChangeSet,
  commitMessage,
  type FileChange,
  pathsOf,
} from "./change-set.js";
import { passesThroughLink } from "./destination.js";
import { canApply } from "./disk-state.js";
import { quoteFile } from "./file-names.js";
import { type Journal, UNDO_DAYS } from "./journal.js";
import { requireToolRoom } from "./keep-tools.js";

export interface UndoRequest {
  readonly id: string;
  readonly message?: string | undefined;
}

export interface UndoPlan extends ChangeSet {
  readonly undone: Change;
  /** Pages that have come to link to a path that the undo takes away, and not just to a name that stays. */
  readonly linkers: readonly string[];
}

export async function planUndo(
  { root }: Brain,
  snapshot: Snapshot,
  journal: Journal,
  request: UndoRequest,
): Promise<UndoPlan> {
  const undone = journal.find(request.id.toLowerCase());
  const isKnown = (change: Change): boolean =>
    change.files.flatMap(brainPathsOf).some(snapshot.access.canRead);
  if (!undone || !isKnown(undone))
    throw new RequestError(
      `There is no change ${quote(request.id)}. A change is kept for ${UNDO_DAYS} days.`,
    );
  const reversed = undone.files.map(({ before, after }) => ({ before: after, after: before }));
  if (!reversed.every((file) => mayWrite(root, snapshot, file)))
    throw new RequestError("Nothing was undone, because you may not write all of that change's pages.");
  const stale = reversed.find((file) => !canApply(root, file));
  if (stale)
    throw new RequestError(
      `Nothing was undone, because ${uniq(brainPathsOf(stale).map((path) => quoteFile(snapshot.access, path))).join(" or ")} has changed since. Undo the later changes first, if there are any.`,
    );

  // The undo is a change too, and its own undo needs the text that it replaces.
  const files = reversed.map(({ before, after }) => ({
    before:
      before && before.hash !== after?.hash
        ? { ...before, text: readFileSync(join(root, before.path), "utf8") }
        : before,
    after,
  }));
  const toolFiles = files.filter((file) =>
    brainPathsOf(file).some((path) => snapshot.reader.layout.isToolPath(path)),
  );
  requireToolRoom(snapshot, textsAfter(root, toolFiles));
  return {
    message: commitMessage(request.message, `Undo "${undone.message.split("\n")[0]}"`),
    files,
    oldFolders: undone.newFolders,
    undone,
    linkers: await linkersLeftBy(root, snapshot, files),
  };
}

/** By path, what these files would hold. */
function textsAfter(root: string, files: readonly FileChange[]): Overlay {
  const texts = new Map<string, string | undefined>();
  for (const { before, after } of files) {
    if ((before ?? after)?.hash === undefined) continue;
    for (const path of brainPathsOf({ before })) texts.set(path, undefined);
    for (const path of brainPathsOf({ after }))
      texts.set(path, after?.text ?? (before && readFileSync(join(root, before.path), "utf8")));
  }
  return texts;
}

async function linkersLeftBy(
  root: string,
  snapshot: Snapshot,
  files: readonly FileChange[],
): Promise<string[]> {
  const leaving = files.filter(({ before, after }) => before && before.path !== after?.path);
  const pages = leaving
    .flatMap(({ before }) => brainPathsOf({ before }))
    .flatMap((path) => snapshot.reader.page(path) ?? []);
  if (pages.length === 0) return [];
  const then = await snapshot.overlay(textsAfter(root, leaving)).reader.links();
  const backlinks = await backlinksTo(snapshot.reader, pages);
  const restored = new Set(files.flatMap(brainPathsOf));
  const linkers = backlinks.filter(
    ({ page, links }) =>
      !restored.has(page.path) && links.some((link) => then.targetsFrom(page.path, link).length === 0),
  );
  return linkers.map(({ page }) => page.path);
}

/** The policy and the settings may be others than when the change was made. */
function mayWrite(root: string, { access, reader }: Snapshot, file: FileChange): boolean {
  const [first = "", ...others] = brainPathsOf(file);
  return (
    [first, ...others].every(
      (path) => access.canRead(path) && reader.layout.areaOf(path)?.role === "content",
    ) &&
    others.every((path) => access.hasSameReaders(first, path)) &&
    !pathsOf(file).some((path) => passesThroughLink(root, join(root, path)))
  );
}
