import { maxBy, memoize, sumBy, uniqBy } from "es-toolkit";
import type { Page } from "../brain/page.js";
import type { Link } from "../parser/links.js";
import { checkDepth } from "../platform/budget.js";
import { folderOf } from "../platform/paths.js";
import { quote } from "../platform/text.js";
import { type Context, oncePerQuery } from "./context.js";
import { checkLength } from "./cost.js";
import { formulaValue } from "./evaluate.js";
import { fileField } from "./file-fields.js";
import { pageInlineFields } from "./inline-fields.js";
import { pageRow, type Row } from "./rows/row.js";
import { entryIn, storedField } from "./stored-field.js";
import { pageLink, toValue, type Value } from "./value.js";

// The fields of a row as a view names them. Those that a row does not have are `undefined`, and empty ones missing.

/** A name, or a dotted path that goes on through maps, lists and links. */
export function fieldOf(row: Row, path: string, context: Context): Value | undefined {
  const start = row.computed && computedStart(row.computed, path);
  if (!start) return atPath(row, path, ofRow, row, context);
  const value = row.computed?.get(start) as Value;
  return start.length === path.length ? value : follow(value, path.slice(start.length + 1), row, context);
}

/** The longest name among a step's fields that a path starts with, so `teams.leads.name` reads a flattened `teams.leads`. */
function computedStart(computed: ReadonlyMap<string, Value>, path: string): string | undefined {
  if (computed.has(path)) return path;
  const lower = `${path.toLowerCase()}.`;
  const starts = [...computed.keys()].filter((name) => lower.startsWith(`${name.toLowerCase()}.`));
  return maxBy(starts, (name) => name.length);
}

/** Of a page that is not the row's, and so has none of the view's formulas: `team = owner.team` is no circle. */
export function pageField(page: Page, path: string, context: Context): Value | undefined {
  return path.includes(".") ? followerOf(path, context)(page) : ofPage(page, path, context);
}

const PATH_STEPS = 20;

/** The ways to reach a page multiply with each link in a path, so the rest is followed from it only once. */
const followerOf = oncePerQuery((path: string, context) =>
  memoize((page: Page): Value | undefined => {
    context.budget.spend(PATH_STEPS, "following links");
    return context.budget.descend(1, () => atPath(page, path, ofPage, pageRow(page), context));
  }),
);

/** A key may hold dots itself, so each way to cut the path is tried. */
function atPath<Holder>(
  holder: Holder,
  path: string,
  read: (holder: Holder, name: string, context: Context) => Value | undefined,
  row: Row,
  context: Context,
): Value | undefined {
  const whole = read(holder, path, context);
  if (whole !== undefined) return whole;
  for (let dot = path.indexOf("."), cuts = 1; dot >= 0; dot = path.indexOf(".", dot + 1), cuts++) {
    checkDepth(cuts);
    const value = read(holder, path.slice(0, dot), context);
    if (value !== undefined) return follow(value, path.slice(dot + 1), row, context);
    context.budget.spend(dot);
  }
  return undefined;
}

/** The field at `path` in a map, in a link's page, or in each item of a list. `row` holds the value. */
export function follow(value: Value, path: string, row: Row, context: Context): Value | undefined {
  context.budget.spend(1);
  switch (value.type) {
    case "link":
      return value.page && pageField(value.page, path, context);
    case "map":
      return atPath(value.entries, path, entryIn, row, context);
    case "list":
      return followEach(value.items, path, row, context);
    case "text":
      context.notes.add(`A path to ${quote(path)} stops at text that is no \`[[link]]\``, row, value.value);
      return undefined;
    default:
      return undefined;
  }
}

function followEach(items: readonly Value[], path: string, row: Row, context: Context): Value | undefined {
  const found = items.flatMap((item) => follow(item, path, row, context) ?? []);
  const lists = found.map((item) => (item.type === "list" ? item.items : [item]));
  const length = sumBy(lists, (list) => list.length);
  checkLength("list", length);
  context.budget.spend(length, "following links");
  return found.length > 0 ? { type: "list", items: lists.flat() } : undefined;
}

function ofRow(row: Row, name: string, context: Context): Value | undefined {
  const own = formulaField(row, name, context) ?? (row.fields && entryIn(row.fields(context), name));
  if (own) return own;
  const lower = name.toLowerCase();
  if (lower === "title") return toValue(row.title);
  if (row.page) return ofPage(row.page, name, context, row);
  return lower === "file.folder" ? toValue(row.path) : ofFile(lower, row.path, undefined, context);
}

function ofPage(page: Page, name: string, context: Context, row?: Row): Value | undefined {
  const lower = name.toLowerCase();
  if (lower === "title" || lower === "tags") return toValue(page[lower]);
  return (
    ofFile(lower, page.path, page, context) ??
    storedField(page, name, context, row?.item !== undefined) ??
    (lower === "links" ? linksOf(row?.links?.() ?? page.links, page, context) : undefined)
  );
}

/** As in a formula, but the brain's own folder is missing, and the backlinks are counted. */
function ofFile(name: string, path: string, page: Page | undefined, context: Context): Value | undefined {
  if (!name.startsWith("file.")) return undefined;
  if (name === "file.folder") return toValue(folderOf(path) || null);
  if (name === "file.backlinks") return toValue(page && context.links.backlinksOf(page).length);
  return fileField(name.slice("file.".length), path, page, context);
}

/** Its name may be in any letter case, and may have `formula.` before it. */
export function formulaField(row: Row, name: string, context: Context): Value | undefined {
  const { formulas } = context;
  if (formulas.size === 0) return undefined;
  const bare = name.startsWith("formula.") ? name.slice("formula.".length) : name;
  const formula = formulas.get(bare) ?? formulas.get(bare.toLowerCase());
  return formula && formulaValue(formula, row, context);
}

function linksOf(all: readonly Link[], page: Page, context: Context): Value {
  const links = all.filter(({ target }) => target !== "");
  context.budget.spend(links.length);
  const values = links.map((link): Value => {
    const [target] = context.links.targetsOf(link, page);
    return target
      ? pageLink(target)
      : { type: "link", page: undefined, target: link.target, anchor: "", label: link.target };
  });
  return toValue(uniqBy(values, (link) => link.type === "link" && link.target));
}

/** The names of the fields that a row and its page state. */
export function fieldNamesOf(row: Row, context: Context): string[] {
  const { page, item } = row;
  const stored = page
    ? [...Object.keys(page.fields), ...Object.keys(pageInlineFields(page, item !== undefined))]
    : [];
  return [...(row.fields?.(context).keys() ?? []), ...stored];
}
