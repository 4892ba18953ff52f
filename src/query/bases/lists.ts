import { mean, median, sum, uniqBy } from "es-toolkit";
import type { Builtin, Table } from "../builtin.js";
import type { Context } from "../context.js";
import { costing, joinWithinLimit, searching, sorting } from "../cost.js";
import { forEachCurrency } from "../currencies.js";
import type { Scope } from "../language.js";
import { inOrder } from "../sort.js";
import { isWithinTag } from "../tags.js";
import { flatItems, MISSING, type Plain, pairsOf, toValue, type Value } from "../value.js";
import { difference, equals, identityOf, ordering } from "./compare.js";
import { define } from "./define.js";
import { requireOneCurrency, withCurrency } from "./numbers.js";
import { isEmpty, isTruthy, roleOf, stringOf, typeName } from "./values.js";

function holds(items: readonly Value[], wanted: Value, context: Context): boolean {
  return items.some(
    (item) =>
      equals(item, wanted, context) ||
      (item.type === "text" &&
        wanted.type === "text" &&
        roleOf(item) === "tag" &&
        isWithinTag(item.value, wanted.value)),
  );
}

/** Obsidian passes over the other items in silence, and we say so. */
function itemsOfType<Type extends Value["type"]>(
  type: Type,
  items: readonly Value[],
  { context, row }: Scope,
): Extract<Value, { type: Type }>[] {
  const other = items.find((item) => item.type !== type && !isEmpty(item));
  if (other) context.notes.add(`A figure over ${type}s leaves out a ${typeName(other)}`, row);
  return items.filter((item): item is Extract<Value, { type: Type }> => item.type === type);
}

function statistic(about: string, compute: (numbers: number[]) => number): Builtin {
  return define(["list"], about, (items, scope) =>
    forEachCurrency(itemsOfType("number", items, scope), (numbers, currency) => {
      const result = compute(numbers.map(({ value }) => value));
      return Number.isNaN(result) ? MISSING : withCurrency(result, currency);
    }),
  );
}

/** The greatest or least of the numbers, or where there are none, of the dates or durations. */
export function extreme(items: readonly Value[], sign: 1 | -1, scope: Scope): Plain {
  const type = (["number", "date", "duration"] as const).find((type) =>
    items.some((item) => item.type === type),
  );
  requireOneCurrency(items);
  return itemsOfType(type ?? "number", items, scope).reduce<Value | undefined>(
    (best, item) => (best && sign * difference(item, best, scope.context) <= 0 ? best : item),
    undefined,
  );
}

export const listMethods: Table = {
  contains: costing(
    searching,
    define(["list", "any"], "whether it has this item", (items, wanted, { context }) =>
      holds(items, wanted, context),
    ),
  ),
  containsAll: costing(
    searching,
    define(["list", "...any"], "whether it has all of these items", (items, wanted, { context }) =>
      wanted.every((one) => holds(items, one, context)),
    ),
  ),
  containsAny: costing(
    searching,
    define(["list", "...any"], "whether it has one of these items", (items, wanted, { context }) =>
      wanted.some((one) => holds(items, one, context)),
    ),
  ),
  filter: define(
    ["list", "function"],
    "the items for which an expression of value and index is true",
    (items, test) => items.filter((item, index) => isTruthy(test.call(item, toValue(index)))),
  ),
  map: define(["list", "function"], "an expression of value and index, for each item", (items, change) =>
    items.map((item, index) => change.call(item, toValue(index))),
  ),
  reduce: define(
    ["list", "function", "any"],
    "an expression of acc, value and index for each item in turn, from a first acc",
    (items, step, first) => items.reduce((acc, item, index) => step.call(item, toValue(index), acc), first),
  ),
  flat: define(["list"], "with the items of inner lists in their place", (items) => flatItems(items)),
  join: define(["list", "text"], "one text, with this between the items", (items, separator) =>
    joinWithinLimit(items, separator, stringOf),
  ),
  reverse: define(["list"], "backwards", (items) => items.toReversed()),
  slice: define(["list", "number", "number?"], "from an index up to another", (items, start, end) =>
    items.slice(start, end),
  ),
  sort: costing(
    sorting,
    define(["list"], "from the least to the greatest", (items) => {
      requireOneCurrency(items);
      return inOrder(items, ordering(items, false));
    }),
  ),
  unique: define(["list"], "with each item once", (items) => uniqBy(items, identityOf)),
  sum: statistic("the sum of its numbers", sum),
  mean: statistic("their average", mean),
  median: statistic("their median", median),
  stddev: statistic("their standard deviation, as a population", (numbers) => {
    const average = mean(numbers);
    return Math.sqrt(mean(numbers.map((number) => (number - average) ** 2)));
  }),
  min: define(["list"], "its least number", (items, scope) => extreme(items, -1, scope)),
  max: define(["list"], "its greatest number", (items, scope) => extreme(items, 1, scope)),
  earliest: define(["list"], "its first date", (items, scope) =>
    extreme(itemsOfType("date", items, scope), -1, scope),
  ),
  latest: define(["list"], "its last date", (items, scope) =>
    extreme(itemsOfType("date", items, scope), 1, scope),
  ),
};

export const objectMethods: Table = {
  keys: define(["map"], "a list of its keys", ({ entries }) => [...entries.keys()]),
  values: define(["map"], "a list of its values", (map) => pairsOf(map).map(([, value]) => value)),
};
