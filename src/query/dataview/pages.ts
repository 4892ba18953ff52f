import { partition } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import { type Item, isTask } from "../../parser/items.js";
import { declaredTags } from "../../parser/page.js";
import { folderOf, stemOf } from "../../platform/paths.js";
import { startOfDay } from "../clock.js";
import { type Context, oncePerQuery } from "../context.js";
import { fileField } from "../file-fields.js";
import { withParents } from "../tags.js";
import { type DateValue, MISSING, type Value } from "../value.js";
import { readDate } from "./dates.js";
import { itemNodesOf, itemRecord } from "./items.js";
import { type DataviewLink, linksIn, linkToPage, pagesLinkingTo } from "./links.js";
import { type FieldTable, LazyEntries, layerOf, type RecordValue, recordOf } from "./records.js";
import { type FieldHolder, rawFrontMatter, STATED, statedField } from "./stated-fields.js";

/** Those of the text, and then those of the front matter. Each has its `#`. */
export function tagsOf({ tags, fields }: Page): string[] {
  if (tags.length === 0) return [];
  const declared = declaredTags(fields);
  const own = [...tags.slice(new Set(declared).size), ...declared.flatMap((list) => list.split(/\s+/))];
  return [...new Set(own)].map((tag) => `#${tag}`);
}

function dayIn(text: string, context: Context): DateValue | undefined {
  const match = /(\d{4})-(\d\d)-(\d\d)/.exec(text) ?? /(\d{4})(\d\d)(\d\d)/.exec(text);
  return match ? readDate(match.slice(1).join("-"), context) : undefined;
}

function dayOfField(value: Value | undefined, context: Context): DateValue | undefined {
  if (value?.type === "link")
    return dayIn([value.target, value.anchor, (value as DataviewLink).display].join(" "), context);
  const first = value?.type === "list" ? value.items[0] : value;
  return first?.type === "date" ? first : undefined;
}

/** A field that means the same as in formulas. */
function sharedField(name: string): (holder: FieldHolder) => Value {
  return ({ page, context }) => fileField(name, page.path, page, context) ?? MISSING;
}

/** Dataview has other names than formulas have, and other meanings for `name`, `folder` and `tags`. */
export const FILE_FIELDS: FieldTable<FieldHolder> = {
  name: ({ page }) => stemOf(page.path),
  folder: ({ page }) => folderOf(page.path),
  path: sharedField("path"),
  ext: sharedField("ext"),
  link: ({ page }) => linkToPage(page),
  size: sharedField("size"),
  ctime: sharedField("ctime"),
  cday: sharedField("created"),
  mtime: sharedField("mtime"),
  mday: (holder) => {
    const time = sharedField("mtime")(holder);
    return time.type === "date" ? startOfDay(time) : time;
  },
  tags: ({ page }) => [...new Set(tagsOf(page).flatMap(withParents))],
  etags: ({ page }) => tagsOf(page),
  inlinks: ({ page, context }) => pagesLinkingTo(page, context).map((from) => linkToPage(from)),
  outlinks: ({ page, context }) => linksIn(page.links, page, context),
  aliases: ({ page }) => page.aliases,
  lists: ({ page, context }) => itemNodesOf(page, context).map(itemRecord),
  tasks: ({ page, context }) =>
    itemNodesOf(page, context)
      .filter(({ item }) => isTask(item))
      .map(itemRecord),
  frontmatter: ({ page }) => rawFrontMatter(page),
  day: (holder) =>
    dayOfField(statedField(holder, "date"), holder.context) ??
    dayOfField(statedField(holder, "day"), holder.context) ??
    dayIn(stemOf(holder.page.path), holder.context),
};

const FILE_LAYERS = [layerOf(FILE_FIELDS)];

function fileRecord(holder: FieldHolder): RecordValue {
  return recordOf(`file ${holder.page.path}`, linkToPage(holder.page), new LazyEntries(holder, FILE_LAYERS));
}

const PAGE_LAYERS = [layerOf({ file: fileRecord }), STATED];

/** A page's fields, with `file`. Those of its plain items are among them, and those of its tasks are not. */
export const pageRecord = oncePerQuery((page: Page, context): RecordValue => {
  context.budget.spend(10);
  const [inText, inItems] = partition(page.inlineFields, ({ item }) => item === undefined);
  const inline = [...inText, ...inItems.filter(({ item = 0 }) => !isTask(page.items[item] as Item))];
  const holder = { page, context, frontMatterKeys: Object.keys(page.fields), inline };
  return recordOf(`page ${page.path}`, linkToPage(page), new LazyEntries(holder, PAGE_LAYERS));
});
