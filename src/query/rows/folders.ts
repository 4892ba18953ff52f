import { preferIndex } from "../../brain/links/match.js";
import type { Page } from "../../brain/page.js";
import { baseName, childPath, folderOf, isFolderNote, isWithin } from "../../platform/paths.js";
import { foldersOf, pagesUnder } from "./pages.js";
import { pageRow, type RowKind } from "./row.js";

export const folders: RowKind = {
  about: "A row for each direct subfolder, shown by its folder note",
  noun: "folder",
  columns: ["title"],
  fields: [],
  rows(extent, context) {
    const { under = `/${folderOf(context.home)}` } = extent;
    const parents = foldersOf(context.reader, under);
    const notesByFolder = new Map<string, Page[]>();
    for (const page of pagesUnder({ under }, context)) {
      const parent = parents.findLast((folder) => isWithin(folder, page.path)) ?? "";
      const [name = "", ...below] = page.path.slice(parent === "" ? 0 : parent.length + 1).split("/");
      if (below.length === 0) continue;
      const folder = childPath(parent, name);
      const found = notesByFolder.get(folder) ?? [];
      if (below.length === 1 && isFolderNote(page.path)) found.push(page);
      notesByFolder.set(folder, found);
    }
    return [...notesByFolder].map(([path, found]) => {
      const [page] = preferIndex(found);
      return page ? pageRow(page) : { title: baseName(path), path, page };
    });
  },
};
