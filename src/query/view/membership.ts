import { type Builtin, builtin } from "../builtin.js";
import { oncePerQuery } from "../context.js";
import { formatValue } from "../format.js";
import { leavesOf, MISSING, type Value } from "../value.js";
import { isSame, keysOf } from "./equality.js";

const INDEX_STEPS = 10;

/** A link to a page equals another only by that page, which spares comparing all the pages that share a name. */
function pageOf(value: Value): string | undefined {
  return value.type === "link" ? value.page?.path : undefined;
}

interface Index {
  readonly pages: Set<string>;
  /** The links to pages, and all other values, by each of their keys. */
  readonly links: Map<string, Value[]>;
  readonly others: Map<string, Value[]>;
}

const indexOf = oncePerQuery((name: string, { inputs, budget }): Index => {
  const index: Index = { pages: new Set(), links: new Map(), others: new Map() };
  for (const item of leavesOf(inputs.get(name) ?? MISSING)) {
    budget.spend(INDEX_STEPS);
    const page = pageOf(item);
    if (page !== undefined) index.pages.add(page);
    const byKey = page === undefined ? index.others : index.links;
    for (const key of new Set(keysOf(item))) {
      const items = byKey.get(key);
      if (items) items.push(item);
      else byKey.set(key, [item]);
    }
  }
  return index;
});

/** `in`, for a list that may be as long as the rows are many. It is indexed, so the work stays linear. */
export const isAmong: Builtin = builtin(["any", "any"], (field, name, { context }) => {
  const { pages, links, others } = indexOf(formatValue(name), context);
  return leavesOf(field).some((actual) => {
    const page = pageOf(actual);
    if (page !== undefined && pages.has(page)) return true;
    const isWanted = (wanted: Value): boolean => {
      context.budget.spend(1);
      return isSame(actual, wanted);
    };
    return keysOf(actual).some(
      (key) => others.get(key)?.some(isWanted) || (page === undefined && links.get(key)?.some(isWanted)),
    );
  });
});
