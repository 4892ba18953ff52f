import type { Context } from "./context.js";
import type { Scope } from "./language.js";
import { type Caveat, RowError } from "./notes.js";
import {
  type DateValue,
  type DurationValue,
  type FunctionValue,
  type LinkValue,
  type MapValue,
  type PatternValue,
  type Plain,
  toValue,
  type Value,
} from "./value.js";

/** What a function's body gets for each type of parameter. */
interface Arguments {
  any: Value;
  boolean: boolean;
  number: number;
  text: string;
  date: DateValue;
  duration: DurationValue;
  link: LinkValue;
  list: readonly Value[];
  map: MapValue;
  pattern: PatternValue;
  function: FunctionValue;
  /** An argument that is evaluated only if the body asks for it. */
  lazy: () => Value;
}

type ParameterType = keyof Arguments;

/** `text?` may be left out, and `...text` takes all that are left. */
export type Parameter = ParameterType | `${ParameterType}?` | `...${ParameterType}`;

type ArgumentFor<P extends Parameter> = P extends `${infer Type extends ParameterType}?`
  ? Arguments[Type] | undefined
  : P extends `...${infer Type extends ParameterType}`
    ? Arguments[Type][]
    : Arguments[P & ParameterType];

/** An operator, a function or a method. One table of these drives evaluation, `validate`, the guide and completion. */
export interface Builtin {
  readonly parameters: readonly Parameter[];
  /** What it gives, in a few words. The functions and methods of formulas have it, for the guide and the editor. */
  readonly about?: string;
  /** `name` is for messages. A lazy argument comes as a function of no arguments. */
  call(args: readonly Value[], scope: Scope, name: string): Value;
  /** The steps that it takes, beyond reading its arguments and writing its result. */
  cost?(args: readonly Value[]): number;
  /** Why this result may mislead, if it may. */
  caveat?(args: readonly Value[], result: Value, context: Context): Caveat | undefined;
}

export type Table = Readonly<Record<string, Builtin>>;

/** A body gets its arguments checked and unwrapped, and then the scope. */
export type Body<P extends readonly Parameter[]> = (
  ...args: [...{ -readonly [Index in keyof P]: ArgumentFor<P[Index]> }, Scope]
) => Plain;

export function builtin<const P extends readonly Parameter[]>(parameters: P, body: Body<P>): Builtin {
  const readers: ArgumentReader[] = [...parameters.map(argumentReader), (_args, _name, scope) => scope];
  const run = body as (...args: unknown[]) => Plain;
  return {
    parameters,
    call: (args, scope, name) => toValue(run(...readers.map((read) => read(args, name, scope)))),
  };
}

type ArgumentReader = (args: readonly Value[], name: string, scope: Scope) => unknown;

function argumentReader(parameter: Parameter, index: number): ArgumentReader {
  const type = typeOfParameter(parameter);
  if (parameter.startsWith("..."))
    return (args, name) => args.slice(index).map((arg) => unwrap(arg, type, name));
  const isOptional = parameter.endsWith("?");
  return (args, name) => {
    const arg = args[index];
    return arg === undefined || (isOptional && arg.type === "missing" && type !== "any")
      ? undefined
      : unwrap(arg, type, name);
  };
}

function unwrap(value: Value, type: ParameterType, name: string): unknown {
  if (type === "any") return value;
  if (type === "lazy" && value.type === "function") return value.call;
  if (value.type !== type)
    throw new RowError(`\`${name}\` needs ${describeType(type)} and gets ${describeType(value.type)}`);
  if (value.type === "list") return value.items;
  return "value" in value ? value.value : value;
}

export function describeType(type: string): string {
  if (type === "missing") return "no value";
  return type === "text" ? type : `a ${type}`;
}

export function typeOfParameter(parameter: Parameter): ParameterType {
  return parameter.replace(/[.?]/g, "") as ParameterType;
}

export function isLazy({ parameters }: Builtin, index: number): boolean {
  const parameter = parameters[index];
  return parameter === undefined ? parameters.at(-1) === "...lazy" : parameter.includes("lazy");
}

export function arityOf({ parameters }: Builtin): { readonly least: number; readonly most: number } {
  return {
    least: parameters.filter((parameter) => !/[.?]/.test(parameter)).length,
    most: parameters.at(-1)?.startsWith("...") ? Number.POSITIVE_INFINITY : parameters.length,
  };
}

/** Only a table's own entries count, so that no name leads to JavaScript's prototypes. */
export function lookUp(table: Table | undefined, name: string): Builtin | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}
