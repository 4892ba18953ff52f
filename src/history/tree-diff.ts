import { isBaseName, isPageName } from "../platform/paths.js";

/** A file's text under one name. */
export interface Version {
  readonly path: string;
  readonly blob: string;
}

/** An addition has no `before`, and a deletion no `after`. */
export interface FileChange {
  readonly before: Version | undefined;
  readonly after: Version | undefined;
  /** Set if nothing changed but the file's name, or the links to files that moved. */
  readonly isMoveOnly?: boolean;
}

/** A repository's folder on disk, and its path in the brain, which is "" but for a submodule. */
export interface Location {
  readonly folder: string;
  readonly path: string;
}

/** Stands for the blob id of a link, whose blob is not the text that we read through it. */
export const SYMBOLIC_LINK = "link";

/** Whether we keep this file's history, beyond the fact that a commit touched it. */
export function isTraced(version: Version | undefined): version is Version {
  return version !== undefined && (isPageName(version.path) || isBaseName(version.path));
}

/** The changes with only those of their ends that pass a test. */
export function endsWhere(
  changes: readonly FileChange[],
  isWanted: (version: Version | undefined) => boolean,
): FileChange[] {
  return changes
    .map(({ before, after }) => ({
      before: isWanted(before) ? before : undefined,
      after: isWanted(after) ? after : undefined,
    }))
    .filter(({ before, after }) => before || after);
}

export function blobsOf(changes: readonly FileChange[]): string[] {
  return changes.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat());
}

/** The additions and deletions, if there are both, so that some may be the two ends of a rename. */
export function unpairedIn(changes: readonly FileChange[]): FileChange[] {
  const [added, deleted] = [changes.filter(({ before }) => !before), changes.filter(({ after }) => !after)];
  return added.length > 0 && deleted.length > 0 ? [...deleted, ...added] : [];
}

export function isRename(change: FileChange): change is FileChange & { before: Version; after: Version } {
  return !!change.before && !!change.after && change.before.path !== change.after.path;
}
