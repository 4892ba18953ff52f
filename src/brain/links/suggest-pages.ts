import { stemOf } from "../../platform/paths.js";
import { nearest } from "../../platform/suggest.js";
import { foldAccents, nameKey } from "../../platform/text.js";
import type { Page } from "../page.js";
import { nameOf } from "../page-names.js";

const namesByPage = new WeakMap<Page, string[]>();
const namesByList = new WeakMap<readonly Page[], Map<string, Page>>();

/** Kept with the page, since each keystroke in an editor makes a new list of the same pages. */
function foldedNamesOf(page: Page): string[] {
  const names =
    namesByPage.get(page) ?? [page.title, nameOf(page.path)].map((name) => foldAccents(nameKey(name)));
  namesByPage.set(page, names);
  return names;
}

function pagesByName(pages: readonly Page[]): Map<string, Page> {
  let names = namesByList.get(pages);
  if (!names) {
    names = new Map();
    for (const page of pages.toReversed()) for (const name of foldedNamesOf(page)) names.set(name, page);
    namesByList.set(pages, names);
  }
  return names;
}

/** The pages whose names are a few letters from `typed`, the likeliest first. */
export function pagesSpelledLike(typed: string, pages: readonly Page[]): Page[] {
  const names = pagesByName(pages);
  const near = nearest(foldAccents(nameKey(stemOf(typed))), names.keys());
  return [...new Set(near.flatMap((name) => names.get(name) ?? []))];
}

/** The same, followed by those whose names hold `typed`. */
export function suggestPages(typed: string, pages: readonly Page[]): Page[] {
  const wanted = foldAccents(nameKey(stemOf(typed)));
  const holding = [...pagesByName(pages)].filter(([name]) => wanted.length > 2 && name.includes(wanted));
  return [...new Set([...pagesSpelledLike(typed, pages), ...holding.map(([, page]) => page)])].slice(0, 5);
}
