import { readFileSync } from "node:fs";
import type { PresentFiles } from "../../history/other-files.js";
import { unlessSystemError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { baseName, folderOf, isSkippedFolder, isWithin } from "../../platform/paths.js";
import { statOf } from "../../platform/reloading.js";
import type { FileTree } from "../folder/file-tree.js";
import { isOtherName } from "../folder/folder.js";
import type { OtherListing } from "../folder/other-listing.js";
import type { BrainFile } from "./brain-file.js";

/** The files as history compares them with git's. */
export function presentFiles(
  tree: FileTree,
  { unreadableFolders }: OtherListing,
  listed: () => ReadonlyMap<string, BrainFile>,
): PresentFiles {
  return {
    paths: () => [...listed().keys()],
    has: (path) => listed().has(path),
    at(path) {
      const diskPath = listed().get(path)?.diskPath;
      const stats = diskPath === undefined ? undefined : statOf(diskPath);
      if (!diskPath || !stats?.isFile()) return undefined;
      const isSmall = stats.size <= LIMITS.dataFileBytes;
      const bytes = () => (isSmall ? unlessSystemError(() => readFileSync(diskPath)) : undefined);
      return { size: stats.size, modifiedAt: stats.mtimeMs, bytes };
    },
    isFilePath: (path) =>
      isOtherName(baseName(path)) &&
      tree.layout.areaOf(path)?.role === "content" &&
      !folderOf(path).split("/").some(isSkippedFolder) &&
      !unreadableFolders.some((folder) => isWithin(folder, path)) &&
      !tree.isIgnored(path),
  };
}
