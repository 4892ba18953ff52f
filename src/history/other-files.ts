import { memoize, once } from "es-toolkit";
import { decodeText } from "../platform/text.js";
import { blobId } from "./blob-id.js";
import { traceBranch } from "./branch.js";
import type { Commit } from "./git-log.js";
import { endsWhere, isTraced, type Version } from "./tree-diff.js";
import { type Checkout, type PageOnDisk, type Present, WorkTree } from "./work-tree.js";

// The files that are no pages have a history of the same form as the pages'. It is traced only when asked for.

interface OtherFile {
  readonly size: number;
  readonly modifiedAt: number;
  /** Nothing if it is too large or cannot be read. */
  bytes(): Uint8Array<ArrayBuffer> | undefined;
}

/** The files that are no pages as they are now, hidden ones too. */
export interface PresentFiles {
  paths(): readonly string[];
  has(path: string): boolean;
  at(path: string): OtherFile | undefined;
  /** Whether a file at this path would be listed, by today's settings and ignore rules. */
  isFilePath(path: string): boolean;
}

const traced = new WeakMap<Checkout, Checkout>();

/** A file that was moved and not yet committed counts as deleted and added. */
export function filesAsPages(
  checkouts: readonly Checkout[],
  files: PresentFiles,
): { tree: WorkTree; present: Present } {
  const page = memoize((path: string): PageOnDisk | undefined => {
    const file = files.at(path);
    return file && asPage(path, file, tree.checkoutOf(path));
  });
  const present: Present = {
    state: files,
    listing: files,
    paths: files.paths,
    has: files.has,
    page,
    load: async (paths = files.paths()) => paths.flatMap((path) => page(path) ?? []),
    isPagePath: files.isFilePath,
  };
  const tree = WorkTree.withoutRenames(checkouts.map(tracedForFiles), present);
  return { tree, present };
}

function tracedForFiles(checkout: Checkout): Checkout {
  const known = traced.get(checkout);
  if (known) return known;
  const isFile = (version: Version | undefined): boolean => version !== undefined && !isTraced(version);
  const swapped = ({ pages, otherFiles, ...commit }: Commit): Commit => ({
    ...commit,
    pages: endsWhere(otherFiles, isFile).map((change) => ({
      ...change,
      isMoveOnly: change.before?.blob === change.after?.blob,
    })),
    otherFiles: pages,
  });
  const log = new Map([...checkout.log].map(([id, commit]) => [id, swapped(commit)]));
  const own = { ...checkout, ...traceBranch(log, checkout.files, isFile), log };
  traced.set(checkout, own);
  return own;
}

/**
 * Such a file may be large, so it is read only if git's index cannot tell whether it has changed. One of another size
 * surely has, and its size and time then stand in for its bytes.
 */
function asPage(path: string, { size, modifiedAt, bytes }: OtherFile, { index }: Checkout): PageOnDisk {
  const content = once(
    () => (index.entries().get(path)?.size === size && bytes()) || Buffer.from(`${size} ${modifiedAt}`),
  );
  const hash = once(() => index.blobOf(path, size, modifiedAt) ?? blobId(content()));
  return {
    path,
    size,
    modifiedAt,
    fields: {},
    unreadable: undefined,
    get hash() {
      return hash();
    },
    get stored() {
      return decodeText(content());
    },
  };
}
