import { lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Brain, Snapshot } from "../brain/brain.js";
import { pagesAtPath } from "../brain/find-page.js";
import { suggestPages } from "../brain/links/near-pages.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { RequestError, unlessSystemError } from "../platform/errors.js";
import {
  childPath,
  isPageName,
  isSkippedFolder,
  isWithin,
  typedPath,
  withoutExtension,
} from "../platform/paths.js";
import { endWith } from "../platform/suggest.js";
import { foldAccents, quote, quoteAll } from "../platform/text.js";
import { type FileChange, spelledAsOnDisk } from "./change-set.js";
import { exists } from "./disk-state.js";

// Where a write may go: to a page in a content root that the caller may read, and nowhere else.

const WINDOWS_FORBIDS = /[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
/** As `HUMANR~1` is for `Human Resources`, also on a drive that Windows shares. */
const WINDOWS_SHORT_NAME = /^(?=[^.]{3,8}(\.|$))[^. ]+~\d+(\.[^.]{1,3})?$/;
const NOT_ALLOWED = "you may not write there";
export const NOT_CONTENT = "that place is ignored, read-only or outside the content roots";
const THROUGH_LINK = "writes never pass through a symbolic link";

export function cannotWrite(path: string, reason: string): RequestError {
  return new RequestError(`${quote(path)} cannot be written: ${reason}${reason.endsWith("?") ? "" : "."}`);
}

/** A typed path in our spelling, if it is one that a page or a folder of pages could have. */
export function checkedPath(typed: string): string {
  const path = typedPath(typed).replace(/^\.\//, "");
  const segments = path.split("/");
  if (/^(~|[a-z]:)?\//i.test(path))
    throw cannotWrite(typed, "give the path from the brain's folder, not an absolute one");
  if (segments.some((segment) => segment === ".." || segment === ""))
    throw cannotWrite(typed, "a path has no `..` or empty segment");
  if (segments.some(isSkippedFolder))
    throw cannotWrite(typed, "names that start with a dot, and node_modules, hold no pages");
  if (/\p{Cc}/u.test(path) || (process.platform === "win32" && windowsWarning(path)))
    throw cannotWrite(typed, "a file cannot have that name");
  return path;
}

export function windowsWarning(path: string): string | undefined {
  const name = path.split("/").find((segment) => WINDOWS_FORBIDS.test(segment));
  return (
    name && `Windows cannot hold the name ${quote(name)}, so a checkout or a sync to Windows will fail on it.`
  );
}

/** The page at a checked path, which may lack its content root and its extension. */
export function pageAt(reader: Reader, path: string): Page | undefined {
  const [page, other] = pagesAtPath(reader, path);
  if (other) throw cannotWrite(path, "it matches several pages, so give the whole path");
  return page;
}

/** A page is moved or deleted by its path alone, so that a near name never stands in for it. */
export async function noPageAt(reader: Reader, path: string): Promise<RequestError> {
  const near = (await suggestPages(path, reader)).map((page) => page.path);
  const advice =
    near.length > 0 ? `The nearest are ${quoteAll(near)}.` : "Find its path with search_pages or list_pages.";
  return new RequestError(`There is no page ${quote(path)}. ${advice}`);
}

/** Says why a new page cannot have this path, as far as the settings tell. That reveals no file. */
export function checkNewPath({ layout }: Reader, path: string): void {
  if (!isPageName(path)) throw cannotWrite(path, "a page's name ends in `.md`");
  if (layout.areaOf(path)?.role === "content") return;
  const inRoot = childPath(layout.contentRoots[0] ?? "", path);
  const lacksRoot = !layout.contentRoots.some((root) => isWithin(root, path)) && !layout.areaOf(path);
  throw cannotWrite(
    path,
    lacksRoot && layout.areaOf(inRoot)
      ? `it is outside the content roots${endWith({ suggestion: inRoot })}`
      : NOT_CONTENT,
  );
}

/** The file of a page that is to be changed, as a change set spells it. */
export function fileOf({ root, tree }: Brain, page: Page): string {
  const file = tree.files.get(page.path);
  if (!file || page.area.role !== "content") throw cannotWrite(page.path, NOT_CONTENT);
  if (page.linkTarget || passesThroughLink(root, file.diskPath)) throw cannotWrite(page.path, THROUGH_LINK);
  return spelledAsOnDisk(root, file.diskPath);
}

/** The file for a new page. `leaving` is what moves away to make it, and may differ only in letter case. */
export function newFileAt(brain: Brain, snapshot: Snapshot, path: string, leaving?: string): string {
  checkNewPath(snapshot.reader, path);
  if (!snapshot.access.canRead(path)) throw cannotWrite(path, NOT_ALLOWED);
  if (!brain.tree.fileFor(path)) throw cannotWrite(path, NOT_CONTENT);
  return newAttachmentAt(brain, snapshot, path, leaving);
}

/** The same for a file of any kind. */
export function newAttachmentAt(brain: Brain, snapshot: Snapshot, path: string, leaving?: string): string {
  const { root } = brain;
  if (snapshot.reader.layout.areaOf(path)?.role !== "content") throw cannotWrite(path, NOT_CONTENT);
  if (!snapshot.access.canRead(path)) throw cannotWrite(path, NOT_ALLOWED);
  const { folder, missing, names } = deepestFolderOn(root, path);
  const spelled = missing.reduce(childPath, folder);
  if (passesThroughLink(root, join(root, spelled))) throw cannotWrite(path, THROUGH_LINK);
  const [name] = missing;
  if (name === undefined) throw cannotWrite(path, "a file stands in the way");
  const shortName = missing.find((segment) => WINDOWS_SHORT_NAME.test(segment));
  if (shortName) throw cannotWrite(path, `on Windows, ${quote(shortName)} can stand for another name`);

  // Where case is ignored, a write to `Tools/` would land in `tools/` and pass none of that folder's rules.
  const twin = names
    .filter((other) => other.normalize("NFC").toLowerCase() === name.toLowerCase())
    .map((other) => childPath(folder, other).normalize("NFC"))
    .find((other) => knowsOf(brain, snapshot, other));
  if (twin && leaving && isWithin(leaving, twin)) return spelled;
  if (twin)
    throw cannotWrite(
      path,
      `${quote(twin)} exists, which on macOS and Windows is the same name, so spell it that way`,
    );
  // The disk takes this name for one that it lists otherwise.
  if (exists(root, childPath(folder, name))) throw cannotWrite(path, NOT_ALLOWED);
  return spelled;
}

/** How much of a path exists, as it is spelled on disk, with the names in that folder and the segments that are left. */
function deepestFolderOn(root: string, path: string): { folder: string; names: string[]; missing: string[] } {
  const segments = path.split("/");
  let folder = "";
  for (const [index, segment] of segments.entries()) {
    const names = unlessSystemError(() => readdirSync(join(root, folder))) ?? [];
    const same = names.includes(segment) ? segment : names.find((name) => name.normalize("NFC") === segment);
    if (same === undefined) return { folder, names, missing: segments.slice(index) };
    folder = childPath(folder, same);
  }
  return { folder, names: [], missing: [] };
}

/** To a restricted caller, a folder exists only if it holds something that they may read. */
function knowsOf({ tree }: Brain, { access, reader }: Snapshot, path: string): boolean {
  const isInside = (other: string): boolean => isWithin(path, other) && access.canRead(other);
  return access.seesAll || reader.paths().some(isInside) || tree.otherPaths.some(isInside);
}

/** Refuses a change that makes a `wiki/` folder, if the pages outside it would then no longer be served. */
export function requireNoPageHidden({ tree }: Brain, files: readonly FileChange[]): void {
  const path = files
    .flatMap(({ after }) => after?.path ?? [])
    .find((one) => tree.layout.wouldHideOthers(one));
  if (path === undefined) return;
  const arriving = files.filter(({ after }) => after && tree.layout.wouldHideOthers(after.path));
  const inside = new Set(arriving.map(({ before }) => before?.path.normalize("NFC")));
  if (tree.listing.pages.every((page) => inside.has(page.path))) return;
  throw cannotWrite(
    path,
    'a new `wiki/` would become the only content root, and hide every other page. Choose another folder, or first put `"content": ["."]` in pagetools.json',
  );
}

/** Pages that a person would take for a new one at `path`, as `garden-layout.md` for `Garden Layout.md`. */
export function twinsOf(reader: Reader, path: string): string[] {
  // Between digits a separator counts: `1-11` is not `11-1`.
  const spelling = (text: string): string =>
    foldAccents(withoutExtension(text))
      .replace(/[\s_.,'’-]+/g, " ")
      .replace(/(?<!\d) | (?!\d)/g, "");
  const own = spelling(path);
  return reader.paths().filter((other) => spelling(other) === own);
}

export function passesThroughLink(root: string, diskPath: string): boolean {
  if (diskPath.length <= root.length) return false;
  const stats = unlessSystemError(() => lstatSync(diskPath, { throwIfNoEntry: false }));
  return stats?.isSymbolicLink() || passesThroughLink(root, dirname(diskPath));
}
