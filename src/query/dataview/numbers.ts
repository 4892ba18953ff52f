import { operatorOf } from "../../parser/dataview/expression.js";
import { type Builtin, lookUp, type Table } from "../builtin.js";
import { costing } from "../cost.js";
import { apply } from "../evaluate.js";
import type { Scope } from "../language.js";
import { RowError } from "../notes.js";
import { MISSING, toValue, type Value } from "../value.js";
import { compare } from "./compare.js";
import { define, defineForEach, invoke, mismatch } from "./define.js";
import { itemsOf } from "./lists.js";
import { operators } from "./operators.js";

/** The first of the least or the greatest, leaving null aside. */
function indexOfExtreme(values: readonly Value[], sign: number): number {
  let best = 0;
  for (const [index, value] of values.entries()) {
    const held = values[best] ?? MISSING;
    if (value.type !== "missing" && (held.type === "missing" || compare(value, held) * sign > 0))
      best = index;
  }
  return best;
}

function extreme(sign: number): Builtin {
  return define(["...any"], (args) => itemsOf(args)[indexOfExtreme(itemsOf(args), sign)]);
}

function extremeBy(sign: number): Builtin {
  return define(["list", "function"], (items, key, { context }) => {
    const keys = items.map((item) => invoke(key, [item], context));
    return items[indexOfExtreme(keys, sign)];
  });
}

function operate(symbol: string, a: Value, b: Value, scope: Scope): Value {
  const name = operatorOf(symbol);
  const operator = /^[-+*/&|]$/.test(symbol) && lookUp(operators, name);
  if (!operator) throw new RowError("`reduce` takes a lambda, or one of `+ - * / & |`", symbol);
  return apply(symbol, operator, [a, name === "and" ? { type: "function", call: () => b } : b], scope);
}

function reduced(items: readonly Value[], symbol: string, scope: Scope): Value {
  return items.length > 0 ? items.reduce((result, item) => operate(symbol, result, item, scope)) : MISSING;
}

export const numberFunctions: Table = {
  round: defineForEach(["number", "number?"], (number, digits) =>
    digits !== undefined && digits > 0 ? Number(number.toFixed(Math.min(digits, 100))) : Math.round(number),
  ),
  trunc: defineForEach(["number"], (number) => Math.trunc(number)),
  floor: defineForEach(["number"], (number) => Math.floor(number)),
  ceil: defineForEach(["number"], (number) => Math.ceil(number)),
  min: extreme(-1),
  max: extreme(1),
  minby: extremeBy(-1),
  maxby: extremeBy(1),
  sum: define(["any"], (list, scope) => reduced(itemsOf([list]), "+", scope)),
  product: define(["any"], (list, scope) => reduced(itemsOf([list]), "*", scope)),
  average: define(["any"], (list, scope) => {
    if (list.type !== "list") return list;
    const sum = reduced(list.items, "+", scope);
    return sum.type === "missing" ? sum : operate("/", sum, toValue(list.items.length), scope);
  }),
  reduce: define(["list", "any"], (items, how, scope) => {
    if (how.type === "missing" || items.length === 0) return MISSING;
    if (how.type === "text") return reduced(items, how.value, scope);
    if (how.type !== "function") throw mismatch("reduce", how);
    return items.reduce((result, item) =>
      item.type === "missing" ? result : invoke(how, [result, item], scope.context),
    );
  }),
  currencyformat: costing(
    () => 200,
    defineForEach(["number", "text?"], (number, currency = "USD") => {
      if (!/^[a-z]{3}$/i.test(currency))
        throw new RowError("a currency is a code of three letters", currency);
      return number.toLocaleString("en-US", { style: "currency", currency });
    }),
  ),
};
