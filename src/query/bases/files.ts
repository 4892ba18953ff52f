import { posix } from "node:path";
import type { Page } from "../../brain/page.js";
import { baseName, folderOf, isWithin, typedPath } from "../../platform/paths.js";
import type { Table } from "../builtin.js";
import { type Context, oncePerQuery } from "../context.js";
import { costing, sizeOfAll } from "../cost.js";
import { createdAt, modifiedAt } from "../times.js";
import { type Plain, toValue } from "../value.js";
import { isWithinTag } from "./compare.js";
import { define } from "./define.js";
import { backlinksOf, hasLink, linkValue, withDisplay } from "./links.js";
import { frontMatterOf, propertyKey, propertyOf } from "./properties.js";
import { fileValue, shortName, stringOf, textAs } from "./values.js";

/** What a path alone tells. A row of a view may have a path and no page. */
export const PATH_FIELDS: Readonly<Record<string, (path: string) => string>> = {
  name: shortName,
  basename: (path) => posix.parse(path).name,
  fullname: baseName,
  path: (path) => path,
  folder: (path) => folderOf(path) || "/",
  ext: (path) => posix.extname(path).slice(1),
};

type PageField = (page: Page, context: Context) => Plain;

export const PAGE_FIELDS: Readonly<Record<string, PageField>> = {
  size: ({ size }) => size,
  ctime: createdAt,
  mtime: modifiedAt,
  tags: ({ tags }) => tags.map((tag) => textAs("tag", `#${tag}`)),
  links: oncePerQuery((page, context) => page.links.map((link) => linkValue(link, page, context))),
  embeds: oncePerQuery((page, context) =>
    page.links.filter((link) => link.isEmbed).map((link) => linkValue(link, page, context)),
  ),
  backlinks: oncePerQuery(backlinksOf),
  properties: (page, context) => frontMatterOf(page, propertyOf, context),
  file: (page) => fileValue(page),
};

/** Whether a path is in a folder, which may start at a content root. */
export function folderTest(typed: string, { reader }: Context): (path: string) => boolean {
  const folder = typedPath(typed).replace(/^\/|\/$/g, "");
  const folders = ["", ...reader.layout.contentRoots].map((root) => [root, folder].filter(Boolean).join("/"));
  return (path) => folders.some((whole) => isWithin(whole, folderOf(path)));
}

export const linkMethods: Table = {
  asLink: define(["link", "any?"], "a link to a file, with this label", withDisplay),
  hasLink: define(["link", "any"], "whether a file links to this file, link or name", hasLink),
  hasTag: costing(
    ([file, ...tags]) => (file?.type === "link" ? (file.page?.tags.length ?? 0) * sizeOfAll(tags) : 0),
    define(
      ["link", "...any"],
      "whether a file has one of these tags, or one nested in it",
      ({ page }, tags) =>
        tags
          .flatMap((tag) => (tag.type === "list" ? tag.items : tag))
          .filter(({ type }) => type !== "missing")
          .map(stringOf)
          .some((outer) => page?.tags.some((tag) => isWithinTag(tag, outer))),
    ),
  ),
  hasProperty: define(
    ["link", "text"],
    "whether a file's front matter has this key",
    ({ page }, name, { context }) => page !== undefined && propertyKey(page, name, context) !== undefined,
  ),
  inFolder: define(
    ["link", "text"],
    "whether a file is in this folder or below it",
    ({ page, target }, typed, { context }) => folderTest(typed, context)(page?.path ?? target),
  ),
  asFile: define(["link"], "the file that a link leads to", ({ page }) => toValue(page && fileValue(page))),
  linksTo: define(["link", "any"], "whether the file that a link leads to links to this file", hasLink),
};
