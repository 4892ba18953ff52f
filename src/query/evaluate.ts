import type { Expression } from "../parser/expression.js";
import { quote } from "../platform/text.js";
import { type Builtin, describeType, isLazy, lookUp, type Table } from "./builtin.js";
import type { Context, Formula, Term } from "./context.js";
import { sizeOf, sizeOfAll } from "./cost.js";
import type { Evaluator, Language, Scope } from "./language.js";
import { type MemberReads, recordRead } from "./member-reads.js";
import { RowError } from "./notes.js";
import type { Row } from "./rows/row.js";
import { MISSING, mapOf, toValue, type Value } from "./value.js";

/** A failure takes as long as this many steps. */
const FAILURE_STEPS = 20;
/** A refusal can name a function as its cause, if one call of it takes more steps than this. */
const NOTABLE_STEPS = 30;

/** Walks the tree once, and gives what is left to do for each row. */
function evaluatorOf(expression: Expression, language: Language, context: Context): Evaluator {
  const of = (child: Expression): Evaluator => evaluatorOf(child, language, context);
  switch (expression.kind) {
    case "literal": {
      let value: Value | undefined;
      return () => {
        value ??= language.literal(expression.type, expression.text, context);
        return value;
      };
    }
    case "input":
      return () => context.inputs.get(expression.name) ?? MISSING;
    case "name": {
      const { name } = expression;
      return (scope) => scope.variables?.get(name) ?? language.name(name, scope);
    }
    case "member": {
      const [object, key] = [charged(of(expression.object)), toValue(expression.name.text)];
      const reads: MemberReads = { node: expression, isFound: false, holders: [] };
      if (language.watches?.(expression)) context.memberReads.push(reads);
      return (scope) => {
        const holder = object(scope);
        const member = language.member(holder, key, scope);
        if (!reads.isFound) recordRead(reads, holder, member);
        return member;
      };
    }
    case "index": {
      const [object, index] = [charged(of(expression.object)), charged(of(expression.index))];
      return (scope) => language.member(object(scope), index(scope), scope);
    }
    case "operator":
      return callOf(expression.operator, language.operators, expression.operands.map(of));
    case "call":
      return callOf(expression.name.text, language.functions, expression.args.map(of));
    case "method": {
      const [name, object, args] = [expression.name.text, of(expression.object), expression.args.map(of)];
      return (scope) => {
        const receiver = object(scope);
        const method =
          lookUp(language.methods[receiver.type], name) ??
          lookUp(language.methods.any, name) ??
          language.otherMethod?.(receiver, name);
        if (!method) throw new RowError(`${quote(name)} does not work on ${describeType(receiver.type)}`);
        const rest = args.map((arg, index) => (isLazy(method, index + 1) ? deferred(arg) : arg)(scope));
        return apply(name, method, [receiver, ...rest], scope);
      };
    }
    case "list": {
      const items = expression.items.map(of).map(charged);
      return (scope) => ({ type: "list", items: items.map((item) => item(scope)) });
    }
    case "map": {
      const entries = expression.entries.map(([key, value]) => [key, charged(of(value))] as const);
      return (scope) => mapOf(entries.map(([key, value]) => [key, value(scope)]));
    }
    case "lambda": {
      const body = charged(of(expression.body));
      return (scope) => ({
        type: "function",
        call(...args: Value[]): Value {
          const variables = new Map(scope.variables);
          for (const [index, name] of expression.parameters.entries())
            variables.set(name, args[index] ?? MISSING);
          scope.context.budget.spend(variables.size);
          return body({ ...scope, variables });
        },
      });
    }
  }
}

/** Charges for the value, which may be far larger than its expression. `apply` does so for a function's arguments. */
function charged(evaluate: Evaluator): Evaluator {
  return (scope) => {
    const value = evaluate(scope);
    scope.context.budget.spend(sizeOf(value));
    return value;
  };
}

function deferred(evaluate: Evaluator): Evaluator {
  const later = charged(evaluate);
  return (scope) => ({ type: "function", call: () => later(scope) });
}

function callOf(name: string, table: Table, args: readonly Evaluator[]): Evaluator {
  const builtin = lookUp(table, name);
  const given = args.map((arg, index) => (builtin && isLazy(builtin, index) ? deferred(arg) : arg));
  return (scope) => {
    if (!builtin) throw new RowError(`there is no function ${quote(name)}`);
    return apply(
      name,
      builtin,
      given.map((arg) => arg(scope)),
      scope,
    );
  };
}

/** Calls a function or an operator, charges for it and notes its caveat. What would take too long is never started. */
export function apply(name: string, builtin: Builtin, args: readonly Value[], scope: Scope): Value {
  const { context, row } = scope;
  const { budget } = context;
  const steps = sizeOfAll(args) + (builtin.cost?.(args) ?? 0);
  budget.spend(steps, steps > NOTABLE_STEPS ? `in ${quote(name)}` : undefined);
  budget.checkRow();
  const result = builtin.call(args, scope, name);
  const size = sizeOf(result);
  budget.spend(size, size > NOTABLE_STEPS ? `in ${quote(name)}` : undefined);
  const caveat = builtin.caveat?.(args, result, context);
  if (caveat) context.notes.addCaveat(caveat, row);
  return result;
}

/** A term's value for a row, or why it has none. */
export function tryTerm({ expression, language }: Term, row: Row, context: Context): Value | RowError {
  let evaluate = context.evaluators.get(expression);
  if (!evaluate) {
    evaluate = charged(evaluatorOf(expression, language, context));
    context.evaluators.set(expression, evaluate);
  }
  context.budget.startRow();
  try {
    return evaluate({ context, language, row });
  } catch (error) {
    if (!(error instanceof RowError)) throw error;
    context.budget.spend(FAILURE_STEPS);
    return error;
  }
}

/** A term's value for a row. A failure is noted, and gives nothing. */
export function valueFor(term: Term, row: Row, context: Context): Value | undefined {
  const result = tryTerm(term, row, context);
  if (!(result instanceof RowError)) return result;
  noteFailure(term, "is left empty", result, row, context);
  return undefined;
}

/** The same for many rows, with pauses for other calls. */
export async function valuesOf(term: Term, rows: readonly Row[], context: Context): Promise<Value[]> {
  const values = new Array<Value>(rows.length);
  for (let index = 0; index < rows.length; index++) {
    values[index] = valueFor(term, rows[index] as Row, context) ?? MISSING;
    if (context.budget.isPauseDue) await context.budget.pause();
  }
  return values;
}

export function noteFailure(
  { label }: Term,
  outcome: string,
  { message, example }: RowError,
  row: Row,
  { notes }: Context,
): void {
  notes.add(`${quote(label)} ${outcome}, as ${message}`, row, example);
}

export function formulaValue({ term, depth, results }: Formula, row: Row, context: Context): Value {
  let result = results.get(row);
  if (!result) {
    results.set(row, IN_A_CIRCLE);
    result = context.budget.descend(depth, () => tryTerm(term, row, context));
    results.set(row, result);
  }
  if (result instanceof RowError) throw result;
  return result;
}

/** What a formula finds if it comes back to itself, which a name that is computed can make it do. */
const IN_A_CIRCLE = new RowError("formulas depend on each other in a circle");
