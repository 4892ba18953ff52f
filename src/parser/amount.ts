import { memoize } from "es-toolkit";

interface Amount {
  readonly value: number;
  /** As typed: `$`, `EUR`. */
  readonly currency?: string;
}

const CURRENCY = String.raw`[A-Z]{0,3}\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč|Ft|Rs\.?|Fr\.|円|元`;
const AMOUNT = new RegExp(
  String.raw`^([+−-])?(?:(${CURRENCY})\s?)?([+−-])?(\d(?:[\d.,'’\s]{0,40}\d)?)(?:\s?(${CURRENCY}))?$`,
  "u",
);

/** The ways to group digits, each with its decimal mark. The second is India's. */
const NOTATIONS = [
  /^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$/,
  /^([1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  /^([1-9]\d{0,2}(?:['’\s]\d{3})+)(?:[.,](\d+))?$/,
  /^([1-9]\d{0,2}(?:\.\d{3})+),(\d+)$/,
  /^([1-9]\d{0,2}(?:\.\d{3}){2,})$/,
];

/** Beside a currency, `12,50` is no list. `€1.250` is still 1,250 to some and 1.25 to others. */
const PRICE = /^(?![1-9]\d{0,2}\.\d{3}$)(\d+)(?:[.,](\d+))?$/;

/** `7,5` and `0,125`. With three digits after the comma it groups thousands, and `2718,2930` is a list. */
const DECIMAL_COMMA = /^(?=\d+,\d\d?$|\d\d?,\d{4,}$|0,)(\d+),(\d+)$/;

const currencyCodes = memoize(() => new Set(Intl.supportedValuesOf("currency")));

/** A number in a program's notation: `-1.5`, `2e3`. */
export function numberOf(text: string): number | undefined {
  const value = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** A number as people type it: `250,000`, `$120,000`, `1.234,50 €`. One that has two readings is none. */
export function amountOf(text: string): Amount | undefined {
  const plain = numberOf(text);
  if (plain !== undefined) return { value: plain };
  const [, outerSign, before, innerSign, digits = "", after] = AMOUNT.exec(text) ?? [];
  if (digits === "" || (before && after) || (outerSign && innerSign)) return undefined;
  const currency = before ?? after;
  if (currency && /^[A-Z]{3}$/.test(currency) && !currencyCodes().has(currency)) return undefined;

  const notations = currency ? [...NOTATIONS, PRICE] : [...NOTATIONS, DECIMAL_COMMA, /^(\d+)(?:\.(\d+))?$/];
  const [, whole, fraction = "0"] = notations.find((notation) => notation.test(digits))?.exec(digits) ?? [];
  if (whole === undefined) return undefined;
  const sign = /[−-]/.test(outerSign ?? innerSign ?? "") ? "-" : "";
  const value = Number(`${sign}${whole.replace(/\D/g, "")}.${fraction}`);
  return currency ? { value, currency } : { value };
}

/** The items of `155, 712` or `1,2,3`. Nothing unless each is a number, and the whole is none. */
export function numbersIn(text: string): string[] | undefined {
  if (!text.includes(",") || amountOf(text)) return undefined;
  const items = text
    .replace(/,$/, "")
    .split(/,\s/.test(text) ? /,\s/ : ",")
    .map((item) => item.trim());
  return items.every((item) => amountOf(item)) ? items : undefined;
}
