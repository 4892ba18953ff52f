import { groupBy } from "es-toolkit";
import { toValue, type Value } from "./value.js";

interface Amount {
  readonly currency?: string | undefined;
}

export function currenciesOf(amounts: readonly Amount[]): string[] {
  const currencies = new Set<string>();
  for (const { currency } of amounts) if (currency) currencies.add(currency);
  return [...currencies].sort();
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
