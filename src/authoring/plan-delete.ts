import { extname, join } from "node:path";
import { difference } from "es-toolkit";
import type { Brain, Snapshot } from "../brain/brain.js";
import { backlinksTo } from "../brain/links/backlinks.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { RequestError } from "../platform/errors.js";
import { baseName, stemOf, TRASH } from "../platform/paths.js";
import { type ChangeSet, changeOfPage, commitMessage } from "./change-set.js";
import { checkedPath, fileOf, noPageAt, pageAt, passesThroughLink } from "./destination.js";
import { exists } from "./disk-state.js";
import { usesBrokenBy } from "./keep-tools.js";

export interface DeleteRequest {
  readonly path: string;
  readonly message?: string | undefined;
}

export interface DeletePlan extends ChangeSet {
  readonly path: string;
  /** The pages and canvases that link to it. */
  readonly linkers: readonly string[];
  /** A sentence for the reply. */
  readonly note: string | undefined;
}

export async function planDelete(
  brain: Brain,
  snapshot: Snapshot,
  request: DeleteRequest,
): Promise<DeletePlan> {
  const { reader, wholeBrain } = snapshot;
  const given = checkedPath(request.path);
  const page = pageAt(reader, given);
  if (!page) throw await noPageAt(reader, given);
  const { path } = page;
  const linkers = await linkersOf(reader, page);
  return {
    message: commitMessage(request.message, `Delete ${path}`),
    files: [changeOfPage(page, fileOf(brain, page), freeNameInTrash(brain.root, path))],
    hiddenLinkers: difference(await linkersOf(wholeBrain, page), linkers),
    path,
    linkers,
    note: usesBrokenBy(snapshot, path, undefined),
  };
}

async function linkersOf(reader: Reader, page: Page): Promise<string[]> {
  return (await backlinksTo(reader, [page])).map((backlink) => backlink.page.path);
}

/** As in Obsidian, the trash has no folders, and a name that is taken gets a number. */
function freeNameInTrash(root: string, path: string): string {
  if (passesThroughLink(root, join(root, TRASH)))
    throw new RequestError(`Nothing was deleted, because \`${TRASH}\` is a symbolic link.`);
  let name = baseName(path);
  for (let number = 2; exists(root, `${TRASH}/${name}`); number++)
    name = `${stemOf(path)} ${number}${extname(path)}`;
  return `${TRASH}/${name}`;
}
