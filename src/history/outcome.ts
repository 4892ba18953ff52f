import type { Edit } from "./past.js";

export type ChangeKind = "added" | "edited" | "renamed" | "deleted";

export interface Outcome {
  readonly change: ChangeKind;
  /** The page's path when the edits were done, or the one it was deleted from. */
  readonly path: string;
  /** Set for a rename. */
  readonly from: string | undefined;
}

/** What some edits to one page, the newest first, come to. */
export function outcomeOf(edits: readonly Edit[]): Outcome {
  const { before = [], after } = edits[0] ?? {};
  const formerPaths = edits.at(-1)?.before.flatMap((version) => version?.path ?? []) ?? [];
  if (!after) return { change: "deleted", path: before.find(Boolean)?.path ?? "", from: undefined };
  const { path } = after;
  if (formerPaths.length === 0) return { change: "added", path, from: undefined };
  return formerPaths.includes(path)
    ? { change: "edited", path, from: undefined }
    : { change: "renamed", path, from: formerPaths[0] };
}

/** Where the page was on either side of an edit, and where it ended up. */
export function pathsOf({ subject, before, after }: Edit): string[] {
  return [subject, after, ...before].flatMap((own) => own?.path ?? []);
}
