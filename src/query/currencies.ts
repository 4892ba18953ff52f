import { compact, groupBy, uniq } from "es-toolkit";
import { toValue, type Value } from "./value.js";

interface Amount {
  readonly currency?: string | undefined;
}

export function currenciesOf(amounts: readonly Amount[]): string[] {
  return uniq(compact(amounts.map(({ currency }) => currency))).sort();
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
  if (currencies.length < 2) return figureOf(amounts, currencies[0]);
  const groups = groupBy(amounts, ({ currency = "" }) => currency);
  return toValue(
    [...currencies, undefined].flatMap((currency) => {
      const group = groups[currency ?? ""];
      return group ? figureOf(group, currency) : [];
    }),
  );
}
