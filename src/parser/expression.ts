import type { Range } from "./diagnostic.js";

/** How a literal's text is to be read. A language decides what its dates, durations and patterns look like. */
export type LiteralType =
  "missing" | "boolean" | "number" | "text" | "date" | "duration" | "link" | "pattern";

export interface Name extends Range {
  readonly text: string;
}

/** What conditions, formulas and Dataview queries all parse to. What it means is up to its language. */
export type Expression = Range &
  (
    | { readonly kind: "literal"; readonly type: LiteralType; readonly text: string }
    /** A placeholder: the value of one of a tool's inputs. */
    | { readonly kind: "input"; readonly name: string }
    | { readonly kind: "name"; readonly name: string }
    | { readonly kind: "member"; readonly object: Expression; readonly name: Name }
    | { readonly kind: "index"; readonly object: Expression; readonly index: Expression }
    | { readonly kind: "operator"; readonly operator: string; readonly operands: readonly Expression[] }
    | { readonly kind: "call"; readonly name: Name; readonly args: readonly Expression[] }
    | {
        readonly kind: "method";
        readonly object: Expression;
        readonly name: Name;
        readonly args: readonly Expression[];
      }
    | { readonly kind: "list"; readonly items: readonly Expression[] }
    | { readonly kind: "map"; readonly entries: readonly (readonly [key: string, value: Expression])[] }
    | { readonly kind: "lambda"; readonly parameters: readonly string[]; readonly body: Expression }
  );

export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "literal":
    case "input":
    case "name":
      return [];
    case "member":
      return [expression.object];
    case "index":
      return [expression.object, expression.index];
    case "operator":
      return expression.operands;
    case "call":
      return expression.args;
    case "method":
      return [expression.object, ...expression.args];
    case "list":
      return expression.items;
    case "map":
      return expression.entries.map(([, value]) => value);
    case "lambda":
      return [expression.body];
  }
}

/** The expression and all that is in it, the outermost first. */
export function nodesOf(expression: Expression): Expression[] {
  const nodes = [expression];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

/** How many nodes lie on the longest way down. `known` has the depths that were worked out before. */
export function depthOf(expression: Expression, known = new Map<Expression, number>()): number {
  let depth = known.get(expression);
  if (depth === undefined) {
    depth = 1 + childrenOf(expression).reduce((most, child) => Math.max(most, depthOf(child, known)), 0);
    known.set(expression, depth);
  }
  return depth;
}
