import type { Brain, Snapshot } from "../brain/brain.js";
import { isPartlyRead } from "../brain/unread.js";
import { RequestError } from "../platform/errors.js";
import { folderOf, isWithin } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import { exists } from "./apply.js";
import { type ChangeSet, changeOfPage, type FileChange, messageOr } from "./change-set.js";
import { fileOf, newFileAt, windowsWarning } from "./destination.js";
import { requireToolsKept } from "./draft.js";
import { findMove } from "./move/find-move.js";
import { editedText, linkEditsFor, linkersOfEditedHeadings, type PageEdits } from "./move/link-edits.js";
import { type Mention, mentionsOf } from "./move/mentions.js";
import { afterMove, type Move, Relinker } from "./move/relink.js";

export interface MoveRequest {
  readonly path: string;
  readonly to: string;
  readonly message?: string | undefined;
}

export interface MovePlan extends ChangeSet {
  readonly move: Move;
  readonly rewritten: readonly PageEdits[];
  /** Pages whose links need rewriting, and which cannot be written. */
  readonly readOnly: readonly string[];
  /** Pages whose links are not all known. */
  readonly unread: readonly string[];
  /** Pages that link to a heading whose words change, since it holds a link that is rewritten. */
  readonly toRewordedHeadings: readonly string[];
  readonly mentions: readonly Mention[];
  readonly warning: string | undefined;
}

export async function planMove(brain: Brain, snapshot: Snapshot, request: MoveRequest): Promise<MovePlan> {
  const { reader } = snapshot;
  const move = await findMove(reader, request.path, request.to);
  const destinations = destinationsOf(brain, snapshot, move);
  const moved = afterMove(snapshot, move);
  requireToolsKept(snapshot, moved, move.paths);

  const needed = await linkEditsFor(snapshot, move);
  const rewritten = needed.filter(({ page }) => page.area.role === "content" && !page.linkTarget);
  const texts = new Map(rewritten.map((one) => [one.page.path, editedText(one)]));
  const changed = new Set([...move.paths.keys(), ...texts.keys()]);
  const files = [...changed].flatMap((path): FileChange | [] => {
    const page = reader.page(path);
    if (!page) return [];
    const file = fileOf(brain, page);
    const destination = destinations.get(path);
    return changeOfPage(
      page,
      file,
      destination ? spelledLike(file, destination, brain.root) : file,
      texts.get(path),
    );
  });
  return {
    message: messageOr(request.message, `Move ${move.from} to ${move.to}`),
    files,
    oldFolders: foldersWithin(move.from, files),
    hiddenLinkers: await hiddenLinkersOf(snapshot, moved, move),
    move,
    rewritten,
    readOnly: needed
      .filter(({ page }) => !texts.has(page.linkTarget ?? page.path))
      .map(({ page }) => page.path),
    unread: (await reader.pages()).filter(isPartlyRead).map(({ path }) => path),
    toRewordedHeadings: (await linkersOfEditedHeadings(reader, rewritten)).map(
      (path) => move.paths.get(path) ?? path,
    ),
    mentions: await mentionsOf(reader, move),
    warning: windowsWarning(move.to),
  };
}

/** Each page's new file, by its old path. */
function destinationsOf(brain: Brain, snapshot: Snapshot, move: Move): Map<string, string> {
  const { reader, access } = snapshot;
  const destinations = new Map<string, string>();
  for (const [from, to] of move.paths) {
    if (from === to) throw new RequestError(`${quote(from)} is there already.`);
    if (reader.page(to)) throw new RequestError(`${quote(to)} exists, and a move never overwrites.`);
    const isRespelled = from.toLowerCase() === to.toLowerCase();
    destinations.set(from, newFileAt(brain, snapshot, to, isRespelled ? move.from : undefined));
    if (!access.hasSameReaders(from, to))
      throw new RequestError(`Nothing was moved, because that would change who may read ${quote(from)}.`);
  }
  for (const { path, linkTarget } of brain.tree.files.values()) {
    if (linkTarget && move.paths.has(linkTarget) && reader.page(path))
      throw new RequestError(
        `Nothing was moved, because ${quote(path)} is a symbolic link to ${quote(linkTarget)}.`,
      );
  }
  return destinations;
}

/** The names that a file takes along stay as they are on disk, which may be in NFD. */
function spelledLike(file: string, destination: string, root: string): string {
  const kept = new Map(file.split("/").map((name) => [name.normalize("NFC"), name]));
  return destination.replace(/[^/]+/g, (name: string, at: number) => {
    const old = kept.get(name) ?? name;
    return old === name || exists(root, destination.slice(0, at) + name) ? name : old;
  });
}

/** The folder that moves and those in it, as they are spelled on disk. */
function foldersWithin(moving: string, files: readonly FileChange[]): string[] {
  const folders = new Set(files.map(({ before }) => folderOf(before?.path ?? "")));
  for (const folder of folders) folders.add(folderOf(folder));
  return [...folders].filter((folder) => isWithin(moving, folder.normalize("NFC")));
}

async function hiddenLinkersOf(
  { access, reader, wholeBrain }: Snapshot,
  moved: Snapshot,
  move: Move,
): Promise<string[]> {
  if (access.key === "") return [];
  const relinker = await Relinker.between(wholeBrain, moved.wholeBrain, move);
  return (await relinker.affectedPages())
    .filter((page) => !reader.page(page.path) && page.links.some((link) => relinker.wouldBreak(link, page)))
    .map(({ path }) => path);
}
