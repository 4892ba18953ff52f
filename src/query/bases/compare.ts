import { memoize } from "es-toolkit";
import { amountOf } from "../../parser/amount.js";
import { compareDates, startOfDay } from "../clock.js";
import type { Context } from "../context.js";
import { currencyCode, haveOneCurrency } from "../currencies.js";
import { millisecondsOf } from "../duration.js";
import { formatDate, formatStart, formatValue } from "../format.js";
import { readLink } from "../read-value.js";
import { tagKey } from "../tags.js";
import { MISSING, type NumberValue, pathOfLink, type Value } from "../value.js";
import { readDuration } from "./durations.js";
import { requireOneCurrency } from "./numbers.js";
import { asText, isAmount, isEmpty, roleOf } from "./values.js";

/** Obsidian's `==`, which is as loose as JavaScript's. */
export function equals(a: Value, b: Value, context: Context): boolean {
  if (a.type === "missing" || b.type === "missing") return a.type === b.type;
  return equalsOneWay(a, b, context) || (a.type !== b.type && equalsOneWay(b, a, context));
}

function equalsOneWay(a: Value, b: Value, context: Context): boolean {
  switch (a.type) {
    case "text":
      if (b.type !== "text") return a.value === asText(b);
      return roleOf(a) === "tag" || roleOf(b) === "tag"
        ? tagKey(a.value) === tagKey(b.value)
        : a.value === b.value;
    case "boolean":
    case "number": {
      const other = isAmount(a) && b.type === "text" ? numberIn(b.value) : b;
      if (a.type === "number" && other?.type === "number" && !haveOneCurrency(a, other)) return false;
      return other !== undefined && "value" in other && Number(a.value) === Number(other.value);
    }
    case "date": {
      const other = b.type === "text" ? context.clock.read(b.value) : b;
      if (other?.type !== "date") return false;
      return a.hasTime && other.hasTime
        ? compareDates(a, other) === 0
        : startOfDay(a).clock === startOfDay(other).clock;
    }
    case "duration": {
      const other = b.type === "text" ? readDuration(b.value) : b;
      return other?.type === "duration" && millisecondsOf(a) === millisecondsOf(other);
    }
    case "link": {
      const other = b.type === "text" ? readLink(b.value, context.home, context) : b;
      return other?.type === "link" && pathOfLink(a) === pathOfLink(other);
    }
    case "list": {
      const others = b.type === "list" ? b.items : [b];
      return (
        a.items.length === others.length &&
        a.items.every((item, index) => equals(item, others[index] ?? MISSING, context))
      );
    }
    case "map": {
      if (b.type !== "map") return false;
      const keys = [...a.entries.keys()];
      const isSame = (key: string): boolean => {
        const other = b.entries.get(key);
        return other !== undefined && equals(a.entries.get(key) ?? MISSING, other, context);
      };
      return keys.length === [...b.entries.keys()].length && keys.every(isSame);
    }
    default:
      return a.type === b.type && formatValue(a) === formatValue(b);
  }
}

/** How far `a` lies above `b` for `<` and `>`. Not a number, where they cannot be compared. */
export function difference(a: Value, b: Value, context: Context): number {
  const [left, right] =
    a.type === "text" && b.type === "text"
      ? [a.value, b.value]
      : [magnitude(a, b, context), magnitude(b, a, context)];
  if (left === right) return 0;
  return left < right ? -1 : left > right ? 1 : Number.NaN;
}

/** A text is read as whatever it is compared with. */
function magnitude(value: Value, other: Value, context: Context): number {
  switch (value.type) {
    case "boolean":
    case "number":
      requireOneCurrency([value, other]);
      return Number(value.value);
    case "date":
      return other.type === "number" ? context.clock.momentOf(value) : value.clock;
    case "duration":
      return millisecondsOf(value);
    case "list":
      return value.items.length === 1 ? magnitude(value.items[0] ?? MISSING, other, context) : Number.NaN;
    case "text": {
      if (other.type === "date") return context.clock.read(value.value)?.clock ?? Number.NaN;
      const read = other.type === "duration" ? readDuration(value.value) : numberIn(value.value);
      return read ? magnitude(read, other, context) : Number.NaN;
    }
    default:
      return Number.NaN;
  }
}

function numberIn(text: string): NumberValue | undefined {
  const amount = amountOf(text.trim());
  return amount && { type: "number", ...amount };
}

const collator = memoize(() => new Intl.Collator("en", { numeric: true, sensitivity: "base" }));

/** Numbers and durations come before text, and empty values last in either direction. */
export function ordering(values: readonly Value[], isDescending: boolean): (a: number, b: number) => number {
  // Among texts or links a date sorts as text, so that `2026-04` finds its place among the days.
  const hasText = values.some(
    (value) => value.type === "link" || (value.type === "text" && value.value !== ""),
  );
  const keys = values.map((value) => (hasText && value.type === "date" ? formatDate(value) : sortKey(value)));
  const { compare } = collator();
  return (first, second) => {
    const [a, b] = [keys[first], keys[second]];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    const order =
      typeof a === "string" && typeof b === "string"
        ? compare(a, b)
        : Number(typeof a === "string") - Number(typeof b === "string") || Number(a > b) - Number(a < b);
    return isDescending ? -order : order;
  };
}

function sortKey(value: Value): number | string | undefined {
  if (isEmpty(value)) return undefined;
  switch (value.type) {
    case "boolean":
    case "number":
      return Number.isNaN(value.value) ? undefined : Number(value.value);
    case "date":
      return value.clock;
    case "duration":
      return millisecondsOf(value);
    default:
      return formatStart(value);
  }
}

/** The same for values that `unique()` and a group take for one. */
export function identityOf(value: Value): string {
  switch (value.type) {
    case "boolean":
      return String(value.value);
    case "number":
      return `${value.value}${currencyCode(value)}`;
    case "text":
      return JSON.stringify(roleOf(value) === "tag" ? tagKey(value.value) : value.value);
    case "date":
      return `date ${value.clock}`;
    case "duration":
      return `duration ${millisecondsOf(value)}`;
    case "link":
      return `link ${JSON.stringify(pathOfLink(value))}`;
    case "list":
      return `[${value.items.map(identityOf).join()}]`;
    case "map":
      return `{${[...value.entries.keys()].sort().map((key) => JSON.stringify(key) + identityOf(value.entries.get(key) ?? MISSING))}}`;
    default:
      return formatValue(value);
  }
}
