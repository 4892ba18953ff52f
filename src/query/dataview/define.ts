import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { type Builtin, builtin, describeType } from "../builtin.js";
import type { Context } from "../context.js";
import { RowError } from "../notes.js";
import { type FunctionValue, MISSING, type Value } from "../value.js";

/** A `builtin` that pays for reading its arguments, and gives null if one that must have a type is null. */
export const define: typeof builtin = (parameters, about, body): Builtin => {
  const { call } = builtin(parameters, about, body);
  const needsValue = parameters.map((parameter) => !/any|[.?]/.test(parameter));
  return {
    parameters,
    about,
    call(args, scope, name) {
      for (const arg of args) scope.context.budget.spendOnValue(arg);
      return args.some(({ type }, index) => type === "missing" && needsValue[index])
        ? MISSING
        : call(args, scope, name);
    },
  };
};

/** With lists at these positions, it is called for each of their items and gives a list as long as the shortest. */
export function overLists(positions: readonly number[], single: Builtin): Builtin {
  const call: Builtin["call"] = (args, scope, name) => {
    const lists = args.map((arg, position) =>
      arg.type === "list" && positions.includes(position) ? arg.items : undefined,
    );
    if (!lists.some(Boolean)) return single.call(args, scope, name);
    const length = Math.min(...lists.map((list) => list?.length ?? Number.POSITIVE_INFINITY));
    const items = Array.from({ length }, (_, index) => {
      const result = call(
        args.map((arg, position) => lists[position]?.[index] ?? arg),
        scope,
        name,
      );
      scope.context.budget.spend(1);
      scope.context.budget.spendOnValue(result);
      return result;
    });
    return { type: "list", items };
  };
  return { ...single, call };
}

/** The usual case: a list may stand for the first argument, and for any that must have a type. */
export const defineForEach: typeof builtin = (parameters, about, body) =>
  overLists(
    parameters.flatMap((parameter, position) => (position === 0 || parameter !== "any" ? position : [])),
    define(parameters, about, body),
  );

export function mismatch(name: string, ...args: Value[]): RowError {
  return new RowError(
    `\`${name}\` does not work on ${args.map(({ type }) => describeType(type)).join(" and ")}`,
  );
}

/** A lambda can be given itself, and so never end. */
let lambdaDepth = 0;

export function invoke(lambda: FunctionValue, args: readonly Value[], { budget }: Context): Value {
  if (lambdaDepth >= LIMITS.lambdaDepth)
    throw new RequestError(
      `Lambdas call each other more than ${LIMITS.lambdaDepth} deep, which is the limit.`,
    );
  lambdaDepth++;
  try {
    const result = lambda.call(...args);
    budget.spend(2);
    budget.spendOnValue(result);
    return result;
  } finally {
    lambdaDepth--;
  }
}
