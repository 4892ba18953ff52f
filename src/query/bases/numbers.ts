import { quoteAll } from "../../platform/text.js";
import type { Builtin, Table } from "../builtin.js";
import { currenciesOf } from "../currencies.js";
import type { Caveat } from "../notes.js";
import type { NumberValue, Value } from "../value.js";
import { define } from "./define.js";
import { failure } from "./values.js";

export function withCurrency(value: number, currency: string | undefined): NumberValue {
  return { type: "number", value, currency };
}

export function mixedCurrencies(values: readonly Value[]): Caveat | undefined {
  const amounts = values.filter((value): value is NumberValue => value.type === "number" && !!value.currency);
  const currencies = amounts.length > 1 ? currenciesOf(amounts) : [];
  if (currencies.length < 2) return undefined;
  return {
    clause: `A formula mixes the currencies ${quoteAll(currencies.slice(0, 10))} without converting them`,
  };
}

/** Gives a method the bare number, and its result the number's currency. */
function keepingCurrency(method: Builtin): Builtin {
  return {
    ...method,
    call(args, scope, name) {
      const [number] = args;
      const result = method.call(args, scope, name);
      return result.type === "number" && number?.type === "number"
        ? withCurrency(result.value, number.currency)
        : result;
    },
  };
}

function rounded(number: number, digits = 0): number {
  const scale = 10 ** Math.max(Math.trunc(digits), 0);
  return Number.isFinite(number * scale) ? Math.round(number * scale) / scale : number;
}

export const numberMethods: Table = {
  abs: keepingCurrency(define(["number"], "without its sign", (number) => Math.abs(number))),
  ceil: keepingCurrency(define(["number"], "rounded up", (number) => Math.ceil(number))),
  floor: keepingCurrency(define(["number"], "rounded down", (number) => Math.floor(number))),
  round: keepingCurrency(define(["number", "number?"], "rounded, to so many decimals", rounded)),
  toFixed: define(["number", "number"], "text with so many decimals", (number, digits) => {
    if (digits >= 0 && digits <= 100) return number.toFixed(digits);
    throw failure("The number of decimals must be from 0 to 100");
  }),
};
