import { groupBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import { baseName, folderOf, isWithin } from "../platform/paths.js";
import { decodeText } from "../platform/text.js";
import { readBlobsSync } from "./blobs.js";
import type { PageChange } from "./git-log.js";
import { blobIdsOf, type History } from "./history.js";
import type { Lineage } from "./lineage.js";
import { keyOfText } from "./relinked-pages.js";
import type { Checkout } from "./repository.js";
import { folderMovesOf, type Move } from "./tree-diff.js";

/** How a page differs from `HEAD`. */
export interface UncommittedEdit extends PageChange {
  readonly commit: undefined;
  readonly checkout: Checkout;
  readonly lineage: Lineage;
  /** A file keeps no time of its renaming or deletion, so those count as made now. */
  readonly time: number;
}

export interface Uncommitted {
  readonly byLineage: ReadonlyMap<Lineage, UncommittedEdit>;
  /** By the page's path on disk. */
  readonly byPath: ReadonlyMap<string, UncommittedEdit>;
  readonly folderMoves: readonly Move[];
}

/** `pages` are all that there are, so that one moved into a hidden folder is not taken for deleted. */
export function findUncommitted(
  history: History,
  pages: readonly Page[],
  isGone: (path: string) => boolean,
): Uncommitted {
  const { checkouts } = history.committed;
  const gone = checkouts.flatMap(({ blobIds }) => [...blobIds.keys()].filter(isGone));
  const changed = pages.filter((page) => !page.linkTarget && history.lastChange(page).isUncommitted);
  const formerPaths = findRenames(
    history,
    gone,
    changed.filter(({ path }) => !history.checkoutOf(path)),
  );
  const now = Date.now();

  const editOf = (path: string, page: Page | undefined): UncommittedEdit[] => {
    const checkout =
      history.checkoutOf(path) ?? checkouts.findLast((own) => isWithin(own.path, path)) ?? checkouts[0];
    if (!checkout) return [];
    const blob = checkout.blobIds.get(path);
    return [
      {
        commit: undefined,
        checkout,
        lineage: checkout.byPath.get(path) ?? { path, edits: [] },
        time: page?.path === path ? page.modifiedAt : now,
        before: [blob === undefined ? undefined : { path, blob }],
        after: page && { path: page.path, blob: page.hash },
      },
    ];
  };
  const renamed = new Set(formerPaths.values());
  const edits = [
    ...changed.flatMap((page) => editOf(formerPaths.get(page.path) ?? page.path, page)),
    ...gone.filter((path) => !renamed.has(path)).flatMap((path) => editOf(path, undefined)),
  ];
  const renames = [...formerPaths].map(([to, from]) => ({ from, to }));
  const folders = new Set(renames.length > 0 ? pages.map(({ path }) => folderOf(path)) : []);
  for (const folder of folders) folders.add(folderOf(folder));
  return {
    byLineage: new Map(edits.map((edit) => [edit.lineage, edit])),
    byPath: new Map(edits.flatMap((edit) => (edit.after ? [[edit.after.path, edit]] : []))),
    folderMoves: folderMovesOf(renames, (folder) => !folders.has(folder)),
  };
}

/** For each new page, the path that is gone and had its text, or its file name, or its text with other link paths. */
function findRenames(history: History, gone: readonly string[], added: readonly Page[]): Map<string, string> {
  const formerPaths = new Map<string, string>();
  const blobAt = (path: string): string => history.checkoutOf(path)?.blobIds.get(path) ?? "";
  const left = new Set(gone);
  const pair = (keyOfPath: (path: string) => string, keysOfPage: (page: Page) => string[]): void => {
    if (left.size === 0) return;
    const candidates = new Map(Object.entries(groupBy([...left], keyOfPath)));
    for (const page of added.filter(({ path }) => !formerPaths.has(path))) {
      const path = keysOfPage(page)
        .map((key) => candidates.get(key))
        .find((paths) => paths?.length)
        ?.shift();
      if (path === undefined) continue;
      formerPaths.set(page.path, path);
      left.delete(path);
    }
  };
  pair(blobAt, (page) => blobIdsOf(page, blobAt(gone[0] ?? "")));
  pair(baseName, ({ path }) => [baseName(path)]);
  if (formerPaths.size === added.length) return formerPaths;
  const keys = new Map<string, string>();
  for (const { folder, blobIds } of history.committed.checkouts) {
    const blobs = readBlobsSync(
      folder,
      [...left].flatMap((path) => blobIds.get(path) ?? []),
    );
    for (const [blob, bytes] of blobs) keys.set(blob, keyOfText(decodeText(bytes)));
  }
  pair(
    (path) => keys.get(blobAt(path)) ?? "",
    ({ text }) => [keyOfText(text)],
  );
  return formerPaths;
}
