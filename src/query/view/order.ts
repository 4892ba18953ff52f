import { countBy, maxBy } from "es-toolkit";
import { amountOf } from "../../parser/amount.js";
import { type Day, dayOf, spelledDayOf } from "../../parser/dates.js";
import { compareCodePoints, quote, quoteAll } from "../../platform/text.js";
import { clockOf, compareDates, dateOfDay } from "../clock.js";
import type { Context, Term } from "../context.js";
import { currenciesOf, currencyCode } from "../currencies.js";
import { millisecondsOf, withBareMinutes } from "../duration.js";
import { formatDate, formatStart, formatValue } from "../format.js";
import { nameOfLink } from "../read-value.js";
import type { Row } from "../rows/row.js";
import { type DateValue, leavesOf, type Value } from "../value.js";

/** A single value as views order it. */
export type Ordered =
  | { readonly kind: "number"; readonly number: number; readonly currency?: string | undefined }
  | { readonly kind: "duration"; readonly number: number }
  /** A timestamp is on the `day` that it was typed with, whatever its offset. */
  | { readonly kind: "date"; readonly day: Day; readonly date: DateValue }
  /** `path` tells apart two pages of one name. */
  | { readonly kind: "text"; readonly text: string; readonly path?: string | undefined };

const RANKS = { number: 0, duration: 1, date: 2, text: 3 };

export function ordered(value: Value): Ordered {
  switch (value.type) {
    case "number":
      // What a division by zero gives would spoil a whole sort or sum.
      if (!Number.isFinite(value.value)) return { kind: "text", text: formatValue(value) };
      return { kind: "number", number: value.value, currency: value.currency };
    case "duration":
      return { kind: "duration", number: millisecondsOf(value) };
    case "date": {
      const { typed = "" } = value;
      const day = (/^\d{4}-\d\d-\d\d/.test(typed) ? typed : (dayOf(typed) ?? formatDate(value))).slice(0, 10);
      return { kind: "date", day, date: value };
    }
    case "link":
      return orderedText(nameOfLink(value), value.page?.path);
    default:
      return orderedText(value.type === "text" ? value.value.trim() : formatValue(value));
  }
}

/** A title or a link's name may be a number or a day too. So are `15%` and `March 3, 2027`, which are text in a formula. */
function orderedText(text: string, path?: string): Ordered {
  const isPercentage = text.endsWith("%");
  const amount = amountOf(isPercentage ? text.slice(0, -1).trimEnd() : text);
  if (amount) return { kind: "number", number: amount.value, currency: isPercentage ? "%" : amount.currency };
  const day = dayOf(text) ?? spelledDayOf(text);
  if (!day) return { kind: "text", text, path };
  return { kind: "date", day, date: clockOf(undefined).read(text) ?? dateOfDay(day) };
}

/** Texts that agree this far tie, so that no comparison is long. */
const COLLATED = 1_000;
let collator: Intl.Collator | undefined;

/** Numbers come before dates, and those before text. */
export function compareOrdered(a: Ordered, b: Ordered): number {
  if (a.kind !== b.kind) return RANKS[a.kind] - RANKS[b.kind];
  if ("number" in a && "number" in b) return a.number - b.number;
  if (a.kind === "date" && b.kind === "date") return compareDates(a.date, b.date);
  if (a.kind !== "text" || b.kind !== "text") return 0;
  collator ??= new Intl.Collator("en", { numeric: true, sensitivity: "accent" });
  const order =
    a.text === b.text ? 0 : collator.compare(a.text.slice(0, COLLATED), b.text.slice(0, COLLATED));
  return order || (a.path && b.path ? compareCodePoints(a.path, b.path) : 0);
}

function sortKeyOf(value: Value): Ordered | undefined {
  const [first] = leavesOf(value);
  return first && ordered(first);
}

/** A list goes by its first item, and missing values are last in both directions. */
export function ordering(values: readonly Value[], isDescending: boolean): (a: number, b: number) => number {
  const keysByPath = new Map<string, Ordered>();
  const keys = withBareMinutes(values).map((value) => {
    const key = sortKeyOf(value);
    if (key?.kind !== "text" || !key.path) return key;
    // Links to one page stay together, by whichever of its names they were typed.
    if (!keysByPath.has(key.path)) keysByPath.set(key.path, key);
    return keysByPath.get(key.path);
  });
  const blocks = currencyBlocks(keys);
  const direction = isDescending ? -1 : 1;
  return (first, second) => {
    const a = keys[first];
    const b = keys[second];
    if (!a || !b) return Number(!a) - Number(!b);
    return (blocks[first] ?? 0) - (blocks[second] ?? 0) || direction * compareOrdered(a, b);
  };
}

/** Where currencies are mixed, the rank of each key's: the commonest first. Plain numbers count as one more. */
function currencyBlocks(keys: readonly (Ordered | undefined)[]): number[] {
  const numbers = keys.filter((key) => key?.kind === "number");
  if (currenciesOf(numbers).length < 2) return [];
  const counts = Object.entries(countBy(numbers, currencyCode));
  const ranks = new Map(counts.sort(([, a], [, b]) => b - a).map(([code], rank) => [code, rank]));
  return keys.map((key) => (key?.kind === "number" ? ranks.get(currencyCode(key)) : undefined) ?? ranks.size);
}

/** Dates such as `03/04/2027` and `March 2027`, and amounts such as `€1.250` and `900k`. */
const UNREAD =
  /^\d\d?[/-]\d\d?[/-]\d{2,4}$|^\d\d?\.\d\d?\.\d{4}$|^(\d\d? )?(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w{0,6}\.? (\d\w{0,3},? )?\d{4}$|^\p{Sc} ?\d|^\d[\d.,]{0,20} ?(\p{Sc}|[km]|bn)$/iu;

/** Text that stands for a date or an amount is in the wrong order as text. */
export function noteUnread(label: string, value: Value, row: Row | undefined, { notes }: Context): void {
  if (value.type === "text" && UNREAD.test(value.value) && ordered(value).kind === "text")
    notes.add(
      `${quote(label)} goes by the text of what cannot be read as a date or a number`,
      row,
      value.value,
    );
}

/** Among numbers or dates, a text sorts apart, and so may take the first place or lose it. */
export function checkOrder(
  { label }: Term,
  values: readonly Value[],
  rows: readonly Row[],
  context: Context,
): void {
  const { notes } = context;
  const items = withBareMinutes(values);
  const counts: Partial<Record<Value["type"], number>> = countBy(
    items,
    (value) => (value.type === "list" ? value.items[0]?.type : value.type) ?? "missing",
  );
  const kind = maxBy(["number", "duration", "date"] as const, (type) => counts[type] ?? 0);
  if ((counts[kind] ?? 0) < (counts.text ?? 1)) {
    // Rows are sorted by title unless told otherwise, and a title is no figure.
    if (label !== "title")
      for (const [index, value] of items.entries()) noteUnread(label, value, rows[index], context);
    return;
  }
  for (const [index, value] of items.entries()) {
    const key = value.type === kind ? undefined : sortKeyOf(value);
    if (key && key.kind !== kind)
      notes.add(`${quote(label)} sorts apart where it is not a ${kind}`, rows[index], formatStart(value));
  }
  const currencies = currenciesOf(items.flatMap(leavesOf).filter((item) => item.type === "number"));
  if (currencies.length > 1)
    notes.add(
      `The sort by ${quote(label)} mixes currencies (${quoteAll(currencies.slice(0, 10))}), and puts each apart, the commonest first.`,
    );
}
