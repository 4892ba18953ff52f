import { partition } from "es-toolkit";
import { type FileRename, TextEdit, type WorkspaceEdit } from "vscode-languageserver/node";
import { type LinkEdits, linkEditsFor } from "../authoring/move/link-edits.js";
import { mentionsOf } from "../authoring/move/mentions.js";
import { afterMove, moveOf } from "../authoring/move/move.js";
import { Relinker } from "../authoring/move/relink.js";
import { oldNamesOf, unservedLinkers } from "../authoring/move/unserved-linkers.js";
import { readCanvases } from "../brain/links/canvases.js";
import type { LinkSource } from "../brain/links/link-graph.js";
import { RequestError, type Warn } from "../platform/errors.js";
import { listUpTo, quote } from "../platform/text.js";
import { toLspRange } from "./ranges.js";
import type { Workspace } from "./workspace.js";

const MAX_LISTED = 10;
const NO_LINKS =
  "No link was rewritten: the new path has a `#`, `|` or lone bracket, which a wiki link cannot hold.";

/** The edits that keep every link when the editor renames these files or folders. The editor applies them before it renames. */
export async function editsForRenames(
  workspace: Workspace,
  files: readonly FileRename[],
  warn: Warn,
): Promise<WorkspaceEdit | null> {
  const renames = files.flatMap(({ oldUri, newUri }) => {
    const [from, to] = [workspace.pathOf(oldUri), workspace.pathOf(newUri)];
    return from && to ? { from, to } : [];
  });
  if (renames.length === 0) return null;
  const snapshot = await workspace.snapshot();
  const { reader } = snapshot;
  // The editor moves every file of a folder, including pages that are not saved yet.
  const move = moveOf(renames, [...reader.paths(), ...reader.otherFiles().paths()]);
  const relinker = await Relinker.between(reader, afterMove(snapshot, move).reader, move);
  const needed = editsOrWarning([...relinker.pages, ...readCanvases(reader).canvases], relinker, warn);
  // A symbolic link's text is its target's, which has edits of its own.
  const [rewritten, readOnly] = partition(
    needed.filter(({ source }) => !reader.page(source.path)?.linkTarget),
    ({ source }) => reader.layout.areaOf(source.path)?.role === "content",
  );
  const mentions = (await Promise.all(renames.map((rename) => mentionsOf(reader, rename, move)))).flat();
  const left = [
    ...readOnly.map(({ source }) => source.path),
    ...unservedLinkers(reader, move, relinker, oldNamesOf(move)),
    ...new Set(mentions.map(({ path, line }) => `${path}:${line}`)),
  ];
  if (left.length > 0)
    warn(
      `These may depend on the old path, and are left as they are: ${listUpTo(MAX_LISTED, left.map(quote))}.`,
    );
  const changes = rewritten.map(({ source, edits }) => [
    workspace.uriOf(source.path),
    edits.map((edit) => TextEdit.replace(toLspRange(edit), edit.text)),
  ]);
  return changes.length > 0 ? { changes: Object.fromEntries(changes) } : null;
}

function editsOrWarning(sources: readonly LinkSource[], relinker: Relinker, warn: Warn): LinkEdits[] {
  try {
    return linkEditsFor(sources, relinker);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    // The editor renames the file even if we refuse, so all that we can do is warn.
    warn(NO_LINKS);
    return [];
  }
}
