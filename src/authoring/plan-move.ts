import { union, uniq } from "es-toolkit";
import type { Brain, Snapshot } from "../brain/brain.js";
import { LOGSEQ_CONFIG } from "../brain/folder/logseq-config.js";
import { readCanvases } from "../brain/links/canvases.js";
import { isPartlyRead } from "../brain/unread.js";
import { blobId } from "../history/blob-id.js";
import { foldersAbove, isWithin } from "../platform/paths.js";
import { type ChangeSet, changeOfPage, commitMessage, type FileChange, rewriteOf } from "./change-set.js";
import { windowsWarning } from "./destination.js";
import { mayName, withoutNaming } from "./file-names.js";
import { requireToolsKept } from "./keep-tools.js";
import { diskPathsFor } from "./move/disk-paths.js";
import { findRename } from "./move/find-move.js";
import { editedText, type LinkEdits, linkEditsFor, linkersOfEditedHeadings } from "./move/link-edits.js";
import { type Mention, mentionsOf } from "./move/mentions.js";
import { afterMove, type Move, moveOf, type Rename } from "./move/move.js";
import { Relinker } from "./move/relink.js";
import { oldNamesFor, oldNamesOf, unservedLinkers } from "./move/unserved-linkers.js";

export interface MoveRequest {
  readonly path: string;
  readonly to: string;
  readonly message?: string | undefined;
}

export interface MovePlan extends ChangeSet, Rename {
  readonly move: Move;
  /** Those that the caller may be told of. */
  readonly rewritten: readonly LinkEdits[];
  /** Files in the folder that do not move. */
  readonly leftBehind: readonly string[];
  /** Files whose links need rewriting, and which cannot be written. */
  readonly readOnly: readonly string[];
  /** Files whose links are not all known. */
  readonly unread: readonly string[];
  /** Pages that link to a heading whose words change, since it holds a link that is rewritten. */
  readonly toRewordedHeadings: readonly string[];
  readonly unservedLinkers: readonly string[];
  readonly mentions: readonly Mention[];
  readonly warning: string | undefined;
}

export async function planMove(brain: Brain, snapshot: Snapshot, request: MoveRequest): Promise<MovePlan> {
  const { reader, access } = snapshot;
  const rename = await findRename(reader, request.path, request.to);
  const move = moveOf(
    [rename],
    [...reader.paths(), ...reader.basePaths(), ...reader.otherPaths()],
    // What is ignored, and the rules that say so, stay: no file may come to be served by a move.
    (path) => brain.tree.isIgnored(path) || `/${path}`.endsWith(`/${LOGSEQ_CONFIG}`),
  );
  const diskPathsOf = diskPathsFor(brain, snapshot, rename, move);
  const moved = afterMove(snapshot, move);
  requireToolsKept(snapshot, moved, move.paths);

  const relinker = await Relinker.between(reader, moved.reader, move);
  const { canvases, unread } = readCanvases(reader);
  const inPages = linkEditsFor(relinker.pages, relinker);
  const inCanvases = canvases.flatMap((canvas) =>
    withoutNaming(access, canvas.path, () => linkEditsFor([canvas], relinker)),
  );
  const pages = inPages.filter(({ source }) => source.area.role === "content" && !source.linkTarget);
  const rewritten = [
    ...pages,
    ...inCanvases.filter(({ source }) => reader.layout.areaOf(source.path)?.role === "content"),
  ];
  const texts = new Map(rewritten.map((one) => [one.source.path, editedText(one)]));
  const canvasAt = new Map(canvases.map((canvas) => [canvas.path, canvas]));
  const changeAt = (path: string): FileChange => {
    const [page, canvas, text] = [reader.page(path), canvasAt.get(path), texts.get(path)];
    const { from, to } = diskPathsOf(path);
    if (page) return changeOfPage(page, from, to, text);
    return canvas && text
      ? rewriteOf({ ...canvas, hash: blobId(canvas.bytes) }, from, to, text)
      : { before: { path: from }, after: { path: to } };
  };
  const files = union([...move.paths.keys()], [...texts.keys()]).map((path) =>
    withoutNaming(access, path, () => changeAt(path)),
  );
  const isShown = (path: string): boolean => mayName(access, path);
  const readOnly = [
    ...inPages.filter(({ source }) => !texts.has(source.linkTarget ?? source.path)),
    ...inCanvases.filter(({ source }) => !texts.has(source.path)),
  ]
    .map(({ source }) => source.path)
    .filter(isShown);
  const unserved = unservedLinkers(reader, move, relinker, oldNamesFor(snapshot, move)).filter(isShown);
  return {
    ...rename,
    message: commitMessage(request.message, `Move ${rename.from} to ${rename.to}`),
    files,
    oldFolders: foldersWithin(rename.from, files),
    hiddenLinkers: await hiddenLinkersOf(snapshot, moved, move, [...texts.keys(), ...readOnly, ...unserved]),
    move,
    rewritten: rewritten.filter(({ source }) => isShown(source.path)),
    leftBehind: reader
      .otherFiles()
      .paths()
      .filter((path) => isWithin(rename.from, path) && !move.paths.has(path) && isShown(path)),
    readOnly,
    unread: [
      ...(await reader.pages()).filter(isPartlyRead).map(({ path }) => path),
      ...unread.filter(isShown),
    ],
    toRewordedHeadings: (await linkersOfEditedHeadings(reader, pages)).map((path) =>
      relinker.newPathOf(path),
    ),
    unservedLinkers: unserved,
    mentions: await mentionsOf(reader, rename, move),
    warning: windowsWarning(rename.to),
  };
}

/** The folder that moves and those in it, as they are spelled on disk. */
function foldersWithin(moving: string, files: readonly FileChange[]): string[] {
  const folders = uniq(files.flatMap(({ before }) => foldersAbove(before?.path ?? "")));
  return folders.filter((folder) => isWithin(moving, folder.normalize("NFC")));
}

/** For the operator: the files that the caller is not told of, and whose links break. */
async function hiddenLinkersOf(
  { access, reader, wholeBrain }: Snapshot,
  moved: Snapshot,
  move: Move,
  handled: readonly string[],
): Promise<string[]> {
  if (access.isOwner) return [];
  const relinker = await Relinker.between(wholeBrain, moved.wholeBrain, move);
  const known = new Set([...reader.paths(), ...handled]);
  const served = [...relinker.pages, ...readCanvases(wholeBrain).canvases]
    .filter(
      (source) => !known.has(source.path) && source.links.some((link) => !relinker.isKept(link, source)),
    )
    .map(({ path }) => path);
  return [
    ...served,
    ...unservedLinkers(wholeBrain, move, relinker, oldNamesOf(move)).filter((path) => !known.has(path)),
  ];
}
