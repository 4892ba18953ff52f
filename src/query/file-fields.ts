import { posix } from "node:path";
import type { Page } from "../brain/page.js";
import type { Change } from "../history/change.js";
import type { FileField } from "../parser/view/field.js";
import { textAt } from "../parser/yaml-fields.js";
import { baseName, folderOf } from "../platform/paths.js";
import { backlinksOf, linkValue } from "./bases/links.js";
import { frontMatterOf, propertyOf } from "./bases/properties.js";
import { fileValue, shortName, textAs } from "./bases/values.js";
import { dateOfDay } from "./clock.js";
import { type Context, oncePerQuery } from "./context.js";
import { formatDate } from "./format.js";
import { type DateValue, type Plain, toValue, type Value } from "./value.js";

/** A row may have a path and no page, as a deleted page and a folder do. */
type FieldReader = (path: string, page: Page | undefined, context: Context) => Plain;

function ofPage(read: (page: Page, context: Context) => Plain): FieldReader {
  return (_, page, context) => page && read(page, context);
}

/** For a list that every row may ask for again, as that of `this` is. */
function listOfPage(read: (page: Page, context: Context) => Plain): FieldReader {
  return ofPage(oncePerQuery((page: Page, context) => toValue(read(page, context))));
}

const READERS: Readonly<Record<FileField, FieldReader>> = {
  name: shortName,
  basename: (path) => posix.parse(path).name,
  fullname: baseName,
  path: (path) => path,
  folder: (path) => folderOf(path) || "/",
  ext: (path) => posix.extname(path).slice(1),
  size: ofPage(({ path, size }, { reader }) => reader.files.sizeOf(path) ?? size),
  ctime: ofPage(createdAt),
  mtime: ofPage(modifiedAt),
  created: ofPage((page, context) => {
    const time = createdAt(page, context);
    return time && dateOfDay(formatDate({ ...time, hasTime: false }));
  }),
  modified: ofPage((page, context) => {
    const { day, isCutOff } = lastChangeOf(page, context);
    return isCutOff ? undefined : dateOfDay(day);
  }),
  author: ofPage((page, context) => {
    const { authors } = lastChangeOf(page, context);
    return authors.length === 1 ? authors[0] : authors;
  }),
  tags: ofPage(({ tags }) => tags.map((tag) => textAs("tag", `#${tag}`))),
  headings: ofPage(({ headings }) => headings.map(({ text }) => text)),
  links: listOfPage((page, context) => page.links.map((link) => linkValue(link, page, context))),
  embeds: listOfPage((page, context) =>
    page.links.filter((link) => link.isEmbed).map((link) => linkValue(link, page, context)),
  ),
  backlinks: listOfPage(backlinksOf),
  properties: ofPage((page, context) => frontMatterOf(page, propertyOf, context)),
  file: ofPage((page) => fileValue(page)),
};

export const FILE_FIELD_NAMES: readonly string[] = Object.keys(READERS);

/** `file.NAME`, in every language. Nothing if a file has no such field. */
export function fileField(
  name: string,
  path: string,
  page: Page | undefined,
  context: Context,
): Value | undefined {
  return Object.hasOwn(READERS, name) ? toValue(READERS[name as FileField](path, page, context)) : undefined;
}

/** Notes why its date or its authors are not known, if so. */
export function lastChangeOf(page: Page, { history, notes }: Context): Change {
  const change = history.lastChange(page);
  if (change.caveat) notes.add(change.caveat);
  return change;
}

/** In a clone every file is as old as the clone, so a commit says more. */
function modifiedAt(page: Page, context: Context): DateValue | undefined {
  const { time, isCutOff } = lastChangeOf(page, context);
  if (isCutOff) return undefined;
  return context.clock.dateAt(Math.floor(context.history.obstacle === "no-git" ? page.modifiedAt : time));
}

/** The first commit, unless the file is older. With no commit, the `created` field, or else the file's own time. */
function createdAt(page: Page, { history, clock, notes }: Context): DateValue | undefined {
  const first = history.firstChange(page);
  const stated = (!first || first.isCutOff) && clock.read(textAt(page.fields, "created") ?? "");
  if (stated) return stated;
  const { caveat } = first ?? history.lastChange(page);
  if (caveat) notes.add(caveat);
  if (first?.isCutOff) return undefined;
  if (!first && page.modifiedAt < page.createdAt)
    notes.add("A file that was copied or cloned has lost its time of creation, so its last change is used.");
  return clock.dateAt(Math.floor(Math.min(page.createdAt, first?.time ?? page.modifiedAt)));
}
