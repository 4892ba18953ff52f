import { compareCodePoints } from "../../platform/text.js";
import { type MapValue, MISSING, pathOfLink, type Value, type ValueType } from "../value.js";
import { compareDurations, millisecondsOf } from "./dates.js";
import { isRecord } from "./records.js";

const TYPE_NAMES: Partial<Record<ValueType, string>> = {
  missing: "null",
  text: "string",
  list: "array",
  map: "object",
};

export function typeName({ type }: Value): string {
  return TYPE_NAMES[type] ?? type;
}

export function isTruthy(value: Value): boolean {
  switch (value.type) {
    case "missing":
      return false;
    case "boolean":
    case "text":
      return Boolean(value.value);
    case "number":
      return value.value !== 0;
    case "duration":
      return millisecondsOf(value) !== 0;
    case "list":
      return value.items.length > 0;
    case "map":
      return isRecord(value) || [...value.entries.keys()].length > 0;
    default:
      return true;
  }
}

const collator = new Intl.Collator("en");
/** The collator is quadratic in a run of accents, so past this many characters code points decide. */
const COLLATED = 200;

/** What a value is ordered by among those of its type. */
type Key = number | string | readonly Value[];

function keyOf(value: Value): Key {
  switch (value.type) {
    case "boolean":
      return Number(value.value);
    case "number":
    case "text":
      return value.value;
    case "date":
      return value.clock;
    case "duration":
      return millisecondsOf(value);
    case "link":
      // A link to a heading is not one to its page.
      return `${pathOfLink(value)} #${value.anchor}`;
    case "list":
      return value.items;
    case "map":
      return isRecord(value) ? value.identity : keysAndValues(value);
    default:
      return 0;
  }
}

function keysAndValues({ entries }: MapValue): Value[] {
  const keys = [...entries.keys()].sort();
  return [
    { type: "list", items: keys.map((value) => ({ type: "text", value })) },
    ...keys.map((key) => entries.get(key) ?? MISSING),
  ];
}

/** One order for all values: null first, and different types by the names of the types. */
export function compare(a: Value, b: Value): number {
  if (a.type !== b.type) {
    if (a.type === "missing" || b.type === "missing") return a.type === "missing" ? -1 : 1;
    return typeName(a) < typeName(b) ? -1 : 1;
  }
  if (a.type === "duration" && b.type === "duration") return compareDurations(a, b);
  const [left, right] = [keyOf(a), keyOf(b)];
  if (left === right) return 0;
  if (typeof left === "string" && typeof right === "string")
    return (
      collator.compare(left.slice(0, COLLATED), right.slice(0, COLLATED)) || compareCodePoints(left, right)
    );
  if (typeof left !== "object" || typeof right !== "object")
    return typeof left === "object" || left > right ? 1 : -1;
  for (const [index, item] of left.entries()) {
    const other = right[index];
    const order = other ? compare(item, other) : 1;
    if (order !== 0) return order;
  }
  return left.length - right.length;
}

/** The same for values that are equal. */
export function identityOf(value: Value): string {
  const key = keyOf(value);
  return `${value.type} ${typeof key === "object" ? `[${key.map(identityOf)}]` : JSON.stringify(String(key))}`;
}
