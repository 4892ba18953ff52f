import type { Page } from "../brain/page.js";
import { blankLines } from "../parser/page.js";
import { textsOf } from "../parser/yaml-fields.js";
import { withoutExtension } from "../platform/paths.js";
import type { SearchDocument } from "./page-index.js";

export function idOf({ path, area, hash }: Page): string {
  // A template would make a tree of its parts, which takes more memory than the text.
  return [path, area.path.length, area.dialect, hash].join("\0");
}

/** The text of a page that can be found: stored copies of views are not the page's own words. */
export function findableText({ text, storedViews }: Page): string {
  return blankLines(text, storedViews);
}

/** The path without what all pages share. */
export function findablePath({ path, area }: Page): string {
  return withoutExtension(area.role === "content" ? path.slice(area.path.length) : path);
}

export function documentOf(page: Page): SearchDocument {
  const { title, aliases, tags, fields, bodyOffset } = page;
  return {
    id: idOf(page),
    title: [title, ...aliases].join("\n"),
    about: [findablePath(page), ...tags, ...textsOf(fields)].join("\n"),
    body: findableText(page).slice(bodyOffset),
  };
}
