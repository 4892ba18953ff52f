import type { Expression, LiteralType, Name } from "../parser/expression.js";
import type { Builtin, Table } from "./builtin.js";
import type { Context, Term } from "./context.js";
import type { Advice } from "./notes.js";
import type { Row } from "./rows/row.js";
import type { Value, ValueType } from "./value.js";

/** Where an expression is being evaluated. */
export interface Scope {
  readonly context: Context;
  readonly language: Language;
  readonly row: Row;
  /** The parameters of the lambdas around it. */
  readonly variables?: ReadonlyMap<string, Value>;
}

/** Gives an expression's value in a scope. */
export type Evaluator = (scope: Scope) => Value;

/**
 * All in which views, Bases and Dataview differ. What one row cannot have throws a `RowError`, and what is past a
 * limit a `RequestError`.
 */
export interface Language {
  /** Loads the libraries that its functions need. */
  prepare?(): Promise<void>;
  /** Asked once in a query for each literal. */
  literal(type: LiteralType, text: string, context: Context): Value;
  name(name: string, scope: Scope): Value;
  /** `object.key` and `object[key]`. */
  member(object: Value, key: Value, scope: Scope): Value;
  readonly operators: Table;
  readonly functions: Table;
  /** The receiver is a method's first argument. */
  readonly methods: Readonly<Partial<Record<ValueType | "any", Table>>>;
  /** For a method that the receiver's own type and `any` both lack. */
  otherMethod?(receiver: Value, name: string): Builtin | undefined;
  /** What to write for a function or method that another language has. */
  hintFor?(name: string): string | undefined;
  isTruthy(value: Value): boolean;
  /** Compares two indexes into `values`. It has them all, so that it can read each just once. */
  ordering(values: readonly Value[], isDescending: boolean): (a: number, b: number) => number;
  /** Notes the values of a column that do not sort as its author would expect. */
  checkOrder?(term: Term, values: readonly Value[], rows: readonly Row[], context: Context): void;
  /** Notes the values that do not group as their author would expect. `label` names their field. */
  checkGrouping?(label: string, values: readonly Value[], context: Context): void;
  /** What looks wrong with the values that a term compares these rows with. */
  checkValues?(term: Term, rows: readonly Row[], context: Context): Advice[];
  /** Gives these values names that are the same for those that are one value. */
  identities(values: readonly Value[]): string[];
  /** The fields of a row, as a view would name them, that an expression reads. One that no row has is noted. */
  fieldsIn(expression: Expression): Name[];
  /** Whether this `x.name`, which `fieldsIn` does not cover, is noted if it never has a value. */
  watches?(member: Expression): boolean;
}
