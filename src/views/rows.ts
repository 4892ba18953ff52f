import { findPage, rootedForms } from "../brain/find-page.js";
import { preferIndex } from "../brain/links/match.js";
import type { Page } from "../brain/page.js";
import { baseName, childPath, folderOf, isFolderNote, isWithin } from "../brain/paths.js";
import type { Reader } from "../brain/reader.js";
import type { View } from "./bind-view.js";
import type { Row } from "./fields.js";

/** The folders that a bound `under` can mean. */
export function foldersOf(reader: Reader, under: string): string[] {
  if (under.startsWith("/")) return [under.slice(1)];
  // A brain is often served from its `wiki/` folder, while its views still name that folder.
  const hasWiki = (): boolean => reader.paths().some((path) => path.startsWith("wiki/"));
  return rootedForms(reader, isWithin("wiki", under) && !hasWiki() ? under.slice("wiki/".length) : under);
}

/** A view's rows in order of path, before its conditions. */
export async function rowsOf(reader: Reader, view: View): Promise<Row[]> {
  const { kind, home, of } = view;
  const folders = foldersOf(reader, view.under ?? (kind === "folders" ? `/${folderOf(home)}` : "/"));
  const isListed = ({ path }: Page): boolean =>
    path !== home && folders.some((folder) => isWithin(folder, path));
  switch (kind) {
    case "pages":
      return (await reader.pages()).filter(isListed).map((page) => ({ page }));
    case "tasks": {
      const pages = of ? [await findPage(reader, of)] : (await reader.pages()).filter(isListed);
      return pages.flatMap((page) => page.tasks.map((task) => ({ page, task })));
    }
    case "backlinks":
    case "count": {
      const target = of ? await findPage(reader, of) : reader.page(home);
      const inbound = target ? (await reader.links()).inbound(target) : [];
      return inbound.filter(({ page }) => isListed(page));
    }
    case "folders":
      return subfolders((await reader.pages()).filter(isListed), folders);
  }
}

function subfolders(pages: readonly Page[], parents: readonly string[]): Row[] {
  const notes = new Map<string, Page[]>();
  for (const page of pages) {
    const parent = parents.findLast((folder) => isWithin(folder, page.path)) ?? "";
    const [name = "", ...below] = page.path.slice(parent === "" ? 0 : parent.length + 1).split("/");
    if (below.length === 0) continue;
    const folder = childPath(parent, name);
    const found = notes.get(folder) ?? [];
    if (below.length === 1 && isFolderNote(page.path)) found.push(page);
    notes.set(folder, found);
  }
  return [...notes].map(([folder, found]) => {
    const [page] = preferIndex(found);
    return page ? { page } : { folder, title: baseName(folder) };
  });
}
