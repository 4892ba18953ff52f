import { lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Brain, Snapshot } from "../brain/brain.js";
import { pagesAtPath } from "../brain/find-page.js";
import { suggestPages } from "../brain/links/suggest-pages.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { RequestError, unlessSystemError } from "../platform/errors.js";
import { childPath, isPageName, isSkippedFolder, isWithin, typedPath } from "../platform/paths.js";
import { endWith } from "../platform/suggest.js";
import { quote, quoteAll } from "../platform/text.js";
import { exists } from "./apply.js";
import { spelledAsOnDisk } from "./change-set.js";

// Where a write may go: to a page in a content root that the caller may read, and nowhere else.

const WINDOWS_FORBIDS = /[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const NOT_CONTENT = "that place is ignored, read-only or outside the content roots";
const THROUGH_LINK = "writes never pass through a symbolic link";

function cannotWrite(path: string, reason: string): RequestError {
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
  const near = suggestPages(path, await reader.pages()).map((page) => page.path);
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
export function newFileAt(
  { root, tree }: Brain,
  { reader, access }: Snapshot,
  path: string,
  leaving?: string,
): string {
  checkNewPath(reader, path);
  if (!access.canRead(path)) throw cannotWrite(path, "you may not write there");
  const file = tree.fileFor(path);
  if (!file) throw cannotWrite(path, NOT_CONTENT);
  if (passesThroughLink(root, file.diskPath)) throw cannotWrite(path, THROUGH_LINK);
  const twin = twinInOtherCase(root, path);
  if (twin && !(leaving && isWithin(leaving, twin)))
    throw cannotWrite(
      path,
      `${quote(twin)} exists, which on macOS and Windows is the same name, so spell it that way`,
    );
  const spelled = spelledAsOnDisk(root, file.diskPath);
  if (!twin && exists(root, spelled)) throw cannotWrite(path, "a file stands in the way");
  return spelled;
}

/** Where case is ignored, a write to `Tools/` would land in `tools/` and pass none of that folder's rules. */
function twinInOtherCase(root: string, path: string): string | undefined {
  let folder = "";
  for (const segment of path.split("/")) {
    const names = unlessSystemError(() => readdirSync(join(root, folder))) ?? [];
    const same = names.find((name) => name.normalize("NFC") === segment);
    if (same === undefined) {
      const twin = names.find((name) => name.normalize("NFC").toLowerCase() === segment.toLowerCase());
      return twin && childPath(folder, twin).normalize("NFC");
    }
    folder = childPath(folder, same);
  }
  return undefined;
}

export function passesThroughLink(root: string, diskPath: string): boolean {
  if (diskPath.length <= root.length) return false;
  const stats = unlessSystemError(() => lstatSync(diskPath, { throwIfNoEntry: false }));
  return stats?.isSymbolicLink() || passesThroughLink(root, dirname(diskPath));
}
