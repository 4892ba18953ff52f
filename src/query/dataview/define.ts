import { type Builtin, builtin, describeType } from "../builtin.js";
import type { Context } from "../context.js";
import { apply } from "../evaluate.js";
import { RowError } from "../notes.js";
import { type FunctionValue, MISSING, type Value } from "../value.js";

/** A `builtin` that gives null if one that must have a type is null. */
export const define: typeof builtin = (parameters, body): Builtin => {
  const { call } = builtin(parameters, body);
  const needsValue = parameters.map((parameter) => !/any|[.?]/.test(parameter));
  return {
    parameters,
    call(args, scope, name) {
      return args.some(({ type }, index) => type === "missing" && needsValue[index])
        ? MISSING
        : call(args, scope, name);
    },
  };
};

/** With lists at these positions, it is called for each of their items and gives a list as long as the shortest. */
export function overLists(positions: readonly number[], single: Builtin): Builtin {
  return {
    ...single,
    call(args, scope, name) {
      const lists = args.map((arg, position) =>
        arg.type === "list" && positions.includes(position) ? arg.items : undefined,
      );
      if (!lists.some(Boolean)) return single.call(args, scope, name);
      const length = Math.min(...lists.map((list) => list?.length ?? Number.POSITIVE_INFINITY));
      const argsAt = (index: number): Value[] => args.map((arg, position) => lists[position]?.[index] ?? arg);
      // `this` has the cost that the table gave it.
      return {
        type: "list",
        items: Array.from({ length }, (_, index) => apply(name, this, argsAt(index), scope)),
      };
    },
  };
}

/** The usual case: a list may stand for the first argument, and for any that must have a type. */
export const defineForEach: typeof builtin = (parameters, body) =>
  overLists(
    parameters.flatMap((parameter, position) => (position === 0 || parameter !== "any" ? position : [])),
    define(parameters, body),
  );

export function mismatch(name: string, ...args: Value[]): RowError {
  return new RowError(
    `\`${name}\` does not work on ${args.map(({ type }) => describeType(type)).join(" and ")}`,
  );
}

export function invoke(lambda: FunctionValue, args: readonly Value[], { budget }: Context): Value {
  return budget.inLambda(() => lambda.call(...args));
}
