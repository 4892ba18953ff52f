import { folderOf, isWithin, typedPath } from "../../platform/paths.js";
import type { Table } from "../builtin.js";
import type { Context } from "../context.js";
import { costing, sizeOfAll } from "../cost.js";
import { isWithinTag } from "../tags.js";
import { toValue } from "../value.js";
import { define } from "./define.js";
import { hasLink, withDisplay } from "./links.js";
import { propertyKey } from "./properties.js";
import { fileValue, stringOf } from "./values.js";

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
