import { numberOf } from "../../parser/amount.js";
import { stemOf, withoutExtension } from "../../platform/paths.js";
import { quote } from "../../platform/text.js";
import { compareDates } from "../clock.js";
import { currencyCode, haveOneCurrency } from "../currencies.js";
import { millisecondsOf } from "../duration.js";
import { formatValue, withoutNoise } from "../format.js";
import type { Advice } from "../notes.js";
import { nameOfLink } from "../read-value.js";
import { type DateValue, type LinkValue, leavesOf, type NumberValue, type Value } from "../value.js";
import { ordered } from "./order.js";

/** A single value's text as it was typed, in lower case. */
export function foldedText(value: Value): string {
  return (value.type === "text" ? value.value : (value.typed ?? formatValue(value))).trim().toLowerCase();
}

/** Whether a single value of a field is the one that a condition asks for. */
export function isSame(actual: Value, wanted: Value): boolean {
  if (actual.type === "link" && wanted.type === "link") return isSameLink(actual, wanted);
  if (actual.type === "number" && wanted.type === "number") return isSameNumber(actual, wanted);
  if (isTimestamp(actual) && isTimestamp(wanted)) return compareDates(actual, wanted) === 0;
  if (actual.type === "duration" && wanted.type === "duration")
    return millisecondsOf(actual) === millisecondsOf(wanted);
  if (wanted.type === "date" && !wanted.hasTime) {
    const [a, b] = [ordered(actual), ordered(wanted)];
    if (a.kind === "date" && b.kind === "date") return a.day === b.day;
  }
  if (actual.type === "link") return namesOf(actual).includes(foldedText(wanted));
  if (wanted.type === "link") return namesOf(wanted).includes(foldedText(actual));
  return foldedText(actual) === foldedText(wanted);
}

/** The item of a field that a condition asks for. A list of numbers that was typed as one text also equals that text. */
export function matchIn(field: Value, wanted: Value): Value | undefined {
  if (field.type === "list" && field.typed !== undefined && foldedText(field) === foldedText(wanted))
    return field;
  return leavesOf(field).find((item) => isSame(item, wanted));
}

/** Two values that are the same have one of these keys in common, so a long list can be indexed by them. */
export function keysOf(value: Value): string[] {
  if (value.type === "link") return namesOf(value);
  const order = ordered(value);
  const keys = [foldedText(value)];
  if (value.type === "number") keys.push(String(magnitudeOf(value)));
  if (value.type === "duration") keys.push(`${millisecondsOf(value)} ms`);
  if (isTimestamp(value)) keys.push(`at ${value.clock}`);
  return order.kind === "date" ? [...keys, order.day] : keys;
}

function isTimestamp(value: Value): value is DateValue {
  return value.type === "date" && value.hasTime;
}

/** A link is its page. Two that lead nowhere go by their names. */
function isSameLink(a: LinkValue, b: LinkValue): boolean {
  if (a.page || b.page) return a.page?.path === b.page?.path;
  if (a.target.includes("/") && b.target.includes("/"))
    return a.target.toLowerCase() === b.target.toLowerCase();
  const names = namesOf(a);
  return namesOf(b).some((name) => names.includes(name));
}

/** A double holds 15 digits, so a longer number, which is mostly an id, goes by its text. */
function magnitudeOf({ value, typed = "" }: NumberValue): number | string {
  if (typed === "") return withoutNoise(value);
  return /^\d{16,}$/.test(typed) ? typed : value;
}

function isSameNumber(a: NumberValue, b: NumberValue): boolean {
  return haveOneCurrency(a, b) && magnitudeOf(a) === magnitudeOf(b);
}

/** Bare digits may be a version or a code, for which `1.10` is not `1.1`. */
export function equalByValueOnly(a: Value, b: Value): Advice | undefined {
  if (a.type !== "number" || b.type !== "number" || a.typed === b.typed || !isSameNumber(a, b))
    return undefined;
  const [left, right] = [a.typed?.trim() ?? "", b.typed?.trim() ?? ""];
  if (numberOf(left) === undefined || numberOf(right) === undefined) return undefined;
  return { message: `${quote(left)} is taken for ${quote(right)}, which it equals as a number.` };
}

/** All that a text may call a link: what was typed in it, and its page's names. */
function namesOf({ page, target, label }: LinkValue): string[] {
  const names = [stemOf(target), target, label].filter(Boolean);
  if (page) {
    const { path, area, title, aliases } = page;
    const paths = [path, area.path === "" ? path : path.slice(area.path.length + 1)];
    names.push(stemOf(path), title, ...aliases, ...paths, ...paths.map(withoutExtension));
  }
  return names.map((name) => name.toLowerCase());
}

/** A text is one value with the links that it names, if those all lead to one page. */
export function identities(values: readonly Value[]): string[] {
  const pathsByName = new Map<string, string | undefined>();
  const seen = new Set<string>();
  for (const value of values) {
    if (value.type !== "link" || !value.page || seen.has(value.page.path + value.target)) continue;
    const { path } = value.page;
    seen.add(path + value.target);
    for (const name of namesOf({ ...value, label: "" }))
      pathsByName.set(name, pathsByName.has(name) && pathsByName.get(name) !== path ? undefined : path);
  }
  return values.map((value) => {
    if (value.type === "missing") return "";
    if (value.type === "link" && value.page) return `page ${value.page.path}`;
    if (isTimestamp(value)) return `time ${value.clock}`;
    if (value.type === "duration") return `duration ${millisecondsOf(value)}`;
    if (value.type === "number") return `text ${magnitudeOf(value)}${currencyCode(value)}`;
    const name = value.type === "link" ? nameOfLink(value).toLowerCase() : foldedText(value);
    const path = pathsByName.get(name);
    return path === undefined ? `text ${name}` : `page ${path}`;
  });
}
