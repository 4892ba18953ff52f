import { type Builtin, builtin, describeType, type Table } from "../builtin.js";
import type { Context } from "../context.js";
import { checkLength } from "../cost.js";
import { MISSING, mapOf, type Plain, pairsOf, toValue, type Value } from "../value.js";
import { compare, isTruthy } from "./compare.js";
import { added, moved, scaled, timeBetween } from "./dates.js";
import { define, invoke, mismatch } from "./define.js";
import { toText } from "./to-text.js";

/** Gives `undefined` for types that it does not work on. */
type Arithmetic = (a: Value, b: Value, context: Context) => Plain;

const add: Arithmetic = (a, b, context) => {
  if (a.type === "number" && b.type === "number") return a.value + b.value;
  if (a.type === "text" || b.type === "text") return toText(a, context) + toText(b, context);
  if (a.type === "date" && b.type === "duration") return moved(a, b, 1, context);
  if (a.type === "duration" && b.type === "date") return add(b, a, context);
  if (a.type === "duration" && b.type === "duration") return added(a, b);
  if (a.type === "list" && b.type === "list") return { type: "list", items: [...a.items, ...b.items] };
  if (a.type === "map" && b.type === "map") return mapOf([...pairsOf(a), ...pairsOf(b)]);
  return isUnknownDate(a, b) ? null : undefined;
};

const subtract: Arithmetic = (a, b, context) => {
  if (a.type === "number" && b.type === "number") return a.value - b.value;
  if (a.type === "date" && b.type === "date") return timeBetween(b, a, context);
  if (a.type === "date" && b.type === "duration") return moved(a, b, -1, context);
  if (a.type === "duration" && b.type === "duration")
    return added(
      a,
      scaled(b, (count) => -count),
    );
  return isUnknownDate(a, b) ? null : undefined;
};

function isUnknownDate(a: Value, b: Value): boolean {
  return (a.type === "date" && b.type === "missing") || (a.type === "missing" && b.type === "date");
}

const multiply: Arithmetic = (a, b, context) => {
  if (b.type !== "number") return a.type === "number" ? multiply(b, a, context) : undefined;
  if (a.type === "number") return a.value * b.value;
  if (a.type === "duration") return scaled(a, (count) => count * b.value);
  if (a.type !== "text") return undefined;
  const times = b.value > 0 && a.value !== "" ? Math.floor(b.value) : 0;
  checkLength("text", a.value.length * times);
  return a.value.repeat(times);
};

const divide: Arithmetic = (a, b) => {
  if (b.type !== "number") return undefined;
  if (a.type === "duration") return scaled(a, (count) => count / b.value);
  return a.type === "number" ? a.value / b.value : undefined;
};

/** Null and null make null, but null and a number are an error. */
function arithmetic(symbol: string, work: Arithmetic): Builtin {
  return define(["any", "any"], (a, b, { context }) => {
    const result = a.type === "missing" && b.type === "missing" ? null : work(a, b, context);
    if (result === undefined) throw mismatch(symbol, a, b);
    return result;
  });
}

/** `x != ""` and `x = true` are how people ask whether a field is set, and are no typo. */
function isComparable(a: Value, b: Value): boolean {
  const isFlag = (value: Value): boolean =>
    value.type === "missing" || value.type === "boolean" || (value.type === "text" && value.value === "");
  return a.type === b.type || isFlag(a) || isFlag(b);
}

function comparison(symbol: string, holds: (order: number) => boolean): Builtin {
  return {
    ...define(["any", "any"], (a, b) => holds(compare(a, b))),
    caveat([a = MISSING, b = MISSING]) {
      if (isComparable(a, b)) return undefined;
      const types = `${describeType(a.type)} and ${describeType(b.type)}`;
      return { clause: `As in Dataview, \`${symbol}\` goes by type alone for ${types}` };
    },
  };
}

export const operators: Table = {
  "+": arithmetic("+", add),
  "-": arithmetic("-", subtract),
  "*": arithmetic("*", multiply),
  "/": arithmetic("/", divide),
  "%": arithmetic("%", (a, b) =>
    a.type === "number" && b.type === "number" ? a.value % b.value : undefined,
  ),
  negate: define(["any"], (value, { context }) => {
    const result = value.type === "text" ? undefined : multiply(value, toValue(-1), context);
    if (result === undefined) throw mismatch("-", value);
    return result;
  }),
  "=": comparison("=", (order) => order === 0),
  "!=": comparison("!=", (order) => order !== 0),
  "<": comparison("<", (order) => order < 0),
  "<=": comparison("<=", (order) => order <= 0),
  ">": comparison(">", (order) => order > 0),
  ">=": comparison(">=", (order) => order >= 0),
  "!": builtin(["any"], (value) => !isTruthy(value)),
  // Dataview works out both sides, and leaves out a row if either fails. After a false `and` it is left out anyway.
  and: builtin(["any", "lazy"], (a, b) => isTruthy(a) && isTruthy(b())),
  or: builtin(["any", "any"], (a, b) => isTruthy(a) || isTruthy(b)),
  call: define(["function", "...any"], (lambda, args, { context }) => invoke(lambda, args, context)),
};
