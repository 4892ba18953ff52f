import { groupBy, memoize, uniqBy } from "es-toolkit";
import { toValue, type Value } from "./value.js";

interface Amount {
  readonly value?: unknown;
  readonly currency?: string | undefined;
}

/** Only signs that one currency has to itself. `$` and `¥` are shared. */
const CODES: Readonly<Record<string, string>> = { "€": "EUR", "£": "GBP", "₹": "INR", US$: "USD" };

/** The same for `€` and `EUR`. Empty for a plain number. */
export function currencyCode({ currency = "" }: Amount): string {
  return CODES[currency] ?? currency;
}

/** Such as `$` for `USD` and for `CAD`. */
const signOf = memoize((currency: string): string | undefined =>
  /^[A-Z]{3}$/.test(currency)
    ? new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "narrowSymbol" })
        .formatToParts()
        .find(({ type }) => type === "currency")?.value
    : undefined,
);

/** A plain number goes with any currency, and a shared sign with each currency that has it. */
export function haveOneCurrency(a: Amount, b: Amount): boolean {
  const [first, second] = [currencyCode(a), currencyCode(b)];
  return !first || !second || first === second || signOf(first) === second || signOf(second) === first;
}

/** Each once, as one of the amounts has it typed. */
export function currenciesOf(amounts: readonly Amount[]): string[] {
  const currencies = new Set<string>();
  for (const { currency } of amounts) if (currency) currencies.add(currency);
  return uniqBy([...currencies], (currency) => currencyCode({ currency })).sort();
}

/**
 * One figure, or a list with one for each currency. Plain numbers count as the only currency there is, and
 * beside several they have a figure of their own.
 */
export function forEachCurrency<Item extends Amount>(
  amounts: readonly Item[],
  figureOf: (amounts: readonly Item[], currency: string | undefined) => Value,
): Value {
  const currencies = currenciesOf(amounts);
  // Beside `10%`, `0.2` may be 20% or 0.2%.
  const isUnclear =
    currencies[0] === "%" &&
    amounts.some(({ currency, value }) => !currency && typeof value === "number" && value !== 0);
  if (currencies.length < 2 && !isUnclear) return figureOf(amounts, currencies[0]);
  const groups = groupBy(amounts, currencyCode);
  return toValue(
    [...currencies, undefined].flatMap((currency) => {
      const group = groups[currencyCode({ currency })];
      return group ? figureOf(group, currency) : [];
    }),
  );
}
