import { stemOf, withoutExtension } from "../../platform/paths.js";
import { formatValue, withoutNoise } from "../format.js";
import { nameOfLink } from "../read-value.js";
import type { DateValue, LinkValue, NumberValue, Value } from "../value.js";
import { ordered } from "./order.js";

/** A single value's text as it was typed, in lower case. */
export function foldedText(value: Value): string {
  return (value.type === "text" ? value.value : (value.typed ?? formatValue(value))).trim().toLowerCase();
}

/** Whether a single value of a field is the one that a condition asks for. */
export function isSame(actual: Value, wanted: Value): boolean {
  if (actual.type === "link" && wanted.type === "link") return isSameLink(actual, wanted);
  if (actual.type === "number" && wanted.type === "number") return isSameNumber(actual, wanted);
  if (isTimestamp(actual) && isTimestamp(wanted)) return actual.clock === wanted.clock;
  if (wanted.type === "date" && !wanted.hasTime) {
    const [a, b] = [ordered(actual), ordered(wanted)];
    if (a.kind === "date" && b.kind === "date") return a.day === b.day;
  }
  if (actual.type === "link") return namesOf(actual).includes(foldedText(wanted));
  if (wanted.type === "link") return namesOf(wanted).includes(foldedText(actual));
  return foldedText(actual) === foldedText(wanted);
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

/** Bare digits may be a version or a code, so `1.10` is not `1.1`. An amount or a computed number is its value. */
function isBare({ typed }: NumberValue): boolean {
  return typed !== undefined && /^[+-]?\d*\.?\d*(e[+-]?\d+)?$/i.test(typed.trim());
}

function isSameNumber(a: NumberValue, b: NumberValue): boolean {
  if (isBare(a) && isBare(b)) return foldedText(a) === foldedText(b);
  const isSameCurrency = !a.currency || !b.currency || a.currency === b.currency;
  return isSameCurrency && withoutNoise(a.value) === withoutNoise(b.value);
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
    if (value.type === "number" && !isBare(value))
      return `text ${withoutNoise(value.value)}${value.currency ?? ""}`;
    const name = value.type === "link" ? nameOfLink(value).toLowerCase() : foldedText(value);
    const path = pathsByName.get(name);
    return path === undefined ? `text ${name}` : `page ${path}`;
  });
}
