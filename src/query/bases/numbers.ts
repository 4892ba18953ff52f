import { quote } from "../../platform/text.js";
import type { Builtin, Table } from "../builtin.js";
import { currenciesOf } from "../currencies.js";
import type { NumberValue, Value } from "../value.js";
import { define } from "./define.js";
import { failure } from "./values.js";

export function withCurrency(value: number, currency: string | undefined): NumberValue {
  return { type: "number", value, currency };
}

export function requireOneCurrency(values: readonly Value[]): void {
  const amounts = values.filter((value): value is NumberValue => value.type === "number" && !!value.currency);
  const [first = "", second] = amounts.length > 1 ? currenciesOf(amounts) : [];
  if (second)
    throw failure(
      `${quote(first)} and ${quote(second)} have no rate of exchange; to convert, multiply \`number(amount)\` by one`,
    );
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
