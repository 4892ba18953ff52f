import { uniqBy } from "es-toolkit";
import { numbersIn } from "../../parser/amount.js";
import { type Builtin, describeType, type Table } from "../builtin.js";
import type { Context } from "../context.js";
import { costing, perCharacter, searching, sorting } from "../cost.js";
import { formatValue } from "../format.js";
import type { Caveat } from "../notes.js";
import { flatItems, MISSING, mapOf, toValue, type Value } from "../value.js";
import { compare, identityOf, isTruthy } from "./compare.js";
import { define, defineForEach, invoke, mismatch, overLists } from "./define.js";
import { memberValue } from "./names.js";

/** For a function that takes either one list or many values. */
export function itemsOf(args: readonly Value[]): readonly Value[] {
  const [first] = args;
  return first?.type === "list" && args.length === 1 ? first.items : args;
}

function has(container: Value, wanted: Value, fold: (text: string) => string): boolean {
  if (container.type === "list") return container.items.some((item) => has(item, wanted, fold));
  if (container.type === "text" && wanted.type === "text")
    return fold(container.value).includes(fold(wanted.value));
  if (container.type === "text" && wanted.type === "number")
    return numbersIn(container.value)?.some((item) => Number(item) === wanted.value) ?? false;
  if (container.type === "map" && wanted.type === "text")
    return container.entries.get(wanted.value) !== undefined;
  return compare(container, wanted) === 0;
}

const asItIs = (text: string): string => text;

function containment(test: (container: Value, wanted: Value) => boolean): Builtin {
  return { ...overLists([1], define(["any", "any"], test)), cost: searching, caveat: missedAsText };
}

function missedAsText([container, wanted]: readonly Value[], result: Value): Caveat | undefined {
  if (!container || wanted?.type !== "text" || isTruthy(result)) return undefined;
  const lookalike = itemsOf([container]).find((item) => isShownWith(wanted.value, item));
  return (
    lookalike && {
      message: `As in Dataview, ${describeType(lookalike.type)} contains no text.`,
      hint: "look for a value of that type, or in `string(field)`",
    }
  );
}

/** Whether a value that is no text has this part where it is shown, as `[[Ada]]` has "Ada". */
function isShownWith(part: string, item: Value): boolean {
  return ["link", "date", "number"].includes(item.type) && formatValue(item).includes(part);
}

/** `any(list)`, `any(list, lambda)` or `any(a, b, c)`. */
function quantifier(decide: (items: readonly Value[], holds: (item: Value) => boolean) => boolean): Builtin {
  return define(["...any"], (args, { context }) => {
    const [list, lambda] = args;
    if (list?.type !== "list" || lambda?.type !== "function") return decide(itemsOf(args), isTruthy);
    return decide(list.items, (item) => isTruthy(invoke(lambda, [item], context)));
  });
}

function sortedBy(items: readonly Value[], keyOf: (item: Value) => Value, { budget }: Context): Value[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  // The keys may be far larger than the items, so the arguments do not tell the cost.
  budget.spend(sorting([{ type: "list", items: keyed.map(({ key }) => key) }]), "sorting");
  budget.checkRow();
  return keyed.sort((a, b) => compare(a.key, b.key)).map(({ item }) => item);
}

export const listFunctions: Table = {
  contains: containment((container, wanted) => has(container, wanted, asItIs)),
  icontains: containment((container, wanted) => has(container, wanted, (text) => text.toLowerCase())),
  econtains: containment((container, wanted) =>
    container.type === "list"
      ? container.items.some((item) => compare(item, wanted) === 0)
      : has(container, wanted, asItIs),
  ),
  extract: costing(
    searching,
    defineForEach(["any", "...text"], (object, keys, { context }) =>
      mapOf(keys.map((key) => [key, memberValue(object, toValue(key), context)])),
    ),
  ),
  sort: define(["any", "function?"], (list, key, { context }) =>
    list.type === "list"
      ? sortedBy(list.items, (item) => (key ? invoke(key, [item], context) : item), context)
      : list,
  ),
  reverse: costing(
    perCharacter(0.5),
    define(["any"], (value) => {
      if (value.type === "text") return [...value.value].reverse().join("");
      return value.type === "list" ? value.items.toReversed() : value;
    }),
  ),
  length: define(["any"], (value) => {
    if (value.type === "missing") return 0;
    if (value.type === "list") return value.items.length;
    if (value.type === "text") return value.value.length;
    if (value.type === "map") return [...value.entries.keys()].length;
    throw mismatch("length", value);
  }),
  nonnull: define(["...any"], (args) => itemsOf(args).filter(({ type }) => type !== "missing")),
  firstvalue: define(["list"], (items) => items.find(({ type }) => type !== "missing") ?? MISSING),
  all: quantifier((items, holds) => items.every(holds)),
  any: quantifier((items, holds) => items.some(holds)),
  none: quantifier((items, holds) => !items.some(holds)),
  filter: define(["list", "function"], (items, test, { context }) =>
    items.filter((item) => isTruthy(invoke(test, [item], context))),
  ),
  map: define(["list", "function"], (items, lambda, { context }) =>
    items.map((item) => invoke(lambda, [item], context)),
  ),
  unique: define(["list"], (items, { context }) =>
    sortedBy(uniqBy(items, identityOf), (item) => item, context),
  ),
  flat: define(["list", "number?"], (items, depth) => flatItems(items, depth ?? 1)),
  slice: define(["list", "number?", "number?"], (items, start, end) => items.slice(start, end)),
};
