import type { Page } from "../brain/page.js";

/** A value that was read from a page remembers how it was typed, so `1.10` is never shown as 1.1. */
interface Typed {
  readonly typed?: string | undefined;
}

interface BooleanValue extends Typed {
  readonly type: "boolean";
  readonly value: boolean;
}

export interface NumberValue extends Typed {
  readonly type: "number";
  readonly value: number;
  readonly currency?: string | undefined;
}

export interface TextValue extends Typed {
  readonly type: "text";
  readonly value: string;
  /** The pages that the wiki links in it lead to, by what stands between their brackets. Set if they are to be shown. */
  readonly linkedPages?: ReadonlyMap<string, Page>;
}

export interface DateValue extends Typed {
  readonly type: "date";
  /** What a clock in the brain's time zone shows, as milliseconds that are to be read in UTC. */
  readonly clock: number;
  readonly hasTime: boolean;
  /** Milliseconds since 1970, if it came from a moment or was typed with an offset. */
  readonly moment?: number;
}

export type DurationUnit =
  "years" | "months" | "weeks" | "days" | "hours" | "minutes" | "seconds" | "milliseconds";

export interface DurationValue extends Typed {
  readonly type: "duration";
  /** Kept apart, since a month has no fixed length. */
  readonly units: Readonly<Partial<Record<DurationUnit, number>>>;
}

export interface LinkValue extends Typed {
  readonly type: "link";
  /** Where it leads for this caller. A link to a hidden page leads nowhere. */
  readonly page: Page | undefined;
  readonly target: string;
  readonly anchor: string;
  readonly label: string;
  readonly isEmbed?: boolean;
}

interface ListValue extends Typed {
  readonly type: "list";
  readonly items: readonly Value[];
}

/** A `Map` is one, and so is anything that works out its entries on demand. */
export interface Entries {
  get(key: string): Value | undefined;
  keys(): Iterable<string>;
}

export interface MapValue extends Typed {
  readonly type: "map";
  readonly entries: Entries;
  /** What is shown in place of its entries, if it stands for something such as a page. */
  readonly summary?: Value;
}

export interface PatternValue extends Typed {
  readonly type: "pattern";
  readonly source: string;
  readonly flags: string;
}

export interface FunctionValue extends Typed {
  readonly type: "function";
  call(...args: Value[]): Value;
}

/** A page can hold any of these but the last two, which only an expression can make. */
export type Value =
  | ({ readonly type: "missing" } & Typed)
  | BooleanValue
  | NumberValue
  | TextValue
  | DateValue
  | DurationValue
  | LinkValue
  | ListValue
  | MapValue
  | PatternValue
  | FunctionValue;

export type ValueType = Value["type"];

/** A value, or what JavaScript has in its place. */
export type Plain = Value | null | undefined | boolean | number | string | readonly Plain[];

export const MISSING: Value = { type: "missing" };
const TRUE: Value = { type: "boolean", value: true };
const FALSE: Value = { type: "boolean", value: false };

export function toValue(plain: Plain): Value {
  if (plain === null || plain === undefined) return MISSING;
  if (typeof plain === "boolean") return plain ? TRUE : FALSE;
  if (typeof plain === "number") return { type: "number", value: plain };
  if (typeof plain === "string") return { type: "text", value: plain };
  return "type" in plain ? plain : { type: "list", items: plain.map(toValue) };
}

export function mapOf(entries: Iterable<readonly [string, Value]>): MapValue {
  return { type: "map", entries: new Map(entries) };
}

export function pairsOf({ entries }: MapValue): [key: string, value: Value][] {
  return [...entries.keys()].map((key) => [key, entries.get(key) ?? MISSING]);
}

/** Entries that are worked out on demand, each by its function in the table. */
export function entriesFrom<Args extends unknown[]>(
  table: ReadonlyMap<string, (...args: Args) => Plain>,
  ...args: NoInfer<Args>
): Entries {
  return {
    keys: () => table.keys(),
    get: (name) => (table.has(name) ? toValue(table.get(name)?.(...args)) : undefined),
  };
}

export function pageLink(page: Page, label: string = page.title, anchor = ""): LinkValue {
  return { type: "link", page, target: page.path, anchor, label };
}

/** The path of a link's page, or else its target as typed. */
export function pathOfLink({ page, target }: LinkValue): string {
  return page?.path ?? target;
}

/** With the items of inner lists in their place, down to `depth`. */
export function flatItems(items: readonly Value[], depth = Number.POSITIVE_INFINITY): readonly Value[] {
  if (!(depth >= 1)) return items;
  return items.flatMap((item) => (item.type === "list" ? flatItems(item.items, depth - 1) : item));
}

/** The single values in a list or a map, at any depth, without the missing ones. */
export function leavesOf(value: Value): readonly Value[] {
  switch (value.type) {
    case "missing":
      return [];
    case "list":
      return value.items.flatMap(leavesOf);
    case "map":
      if (value.summary) return leavesOf(value.summary);
      return pairsOf(value).flatMap(([, item]) => leavesOf(item));
    default:
      return [value];
  }
}
