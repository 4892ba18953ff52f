import { LIMITS } from "../../platform/limits.js";
import { ParseError } from "../diagnostic.js";
import { childrenOf, type Expression, type LiteralType, type Name } from "../expression.js";
import { DATE, DURATION, LINK, NAMED_DAY, NUMBER, TEXT, unquoted } from "./literals.js";
import { keyword, NAME, type Scanner } from "./scanner.js";

export const AND_OR = new RegExp(`${keyword("and|or").source}|[&|]`, "iuy");

/** From the loosest to the tightest. Dataview gives `and` no precedence over `or`. */
const OPERATORS = [AND_OR, /[!<>]=|[=<>]/y, /[+-]/y, /[*/%]/y];

/** No field has these names. `sort` is not among them, since it is a function too. */
export const RESERVED = keyword("from|where|limit|group|flatten");

const LAMBDA_HEAD = new RegExp(
  String.raw`\(\s*(?:${NAME.source}(?:\s*,\s*${NAME.source})*\s*)?\)\s*=>`,
  "uy",
);

const inCall = (name: string, argument: string): RegExp =>
  new RegExp(String.raw`${name}\(\s*(?:${argument})\s*\)`, "uy");
const argumentOf = (call: string): string => call.slice(call.indexOf("(") + 1, -1).trim();

const LITERALS: readonly (readonly [LiteralType, RegExp, textOf?: (typed: string) => string])[] = [
  ["number", NUMBER],
  ["text", TEXT, unquoted],
  ["link", LINK],
  ["boolean", keyword("true|false")],
  ["missing", keyword("null")],
  ["date", inCall("date", `${DATE.source}|${NAMED_DAY.source}`), argumentOf],
  ["duration", inCall("dur", DURATION.source), argumentOf],
];

export function operatorOf(typed: string): string {
  if (typed === "&") return "and";
  return typed === "|" ? "or" : typed.toLowerCase();
}

export function readExpression(scanner: Scanner): Expression {
  const expression = binary(scanner);
  // A chain nests without brackets.
  for (let [level, depth] = [[expression], 1]; level.length > 0; level = level.flatMap(childrenOf)) {
    if (depth++ > LIMITS.queryDepth)
      throw new ParseError(
        "bad-query",
        expression,
        `This chains more than ${LIMITS.queryDepth} operations, which is the limit.`,
      );
  }
  return expression;
}

/** The names in an expression that no lambda gives a meaning. */
export function freeNames(expression: Expression): Extract<Expression, { kind: "name" }>[] {
  if (expression.kind === "name") return [expression];
  const names = childrenOf(expression).flatMap(freeNames);
  return expression.kind === "lambda"
    ? names.filter(({ name }) => !expression.parameters.includes(name))
    : names;
}

function binary(scanner: Scanner, level = 0): Expression {
  const operators = OPERATORS[level];
  if (!operators) return scanner.nested(() => unary(scanner));
  const { start } = scanner;
  let left = binary(scanner, level + 1);
  for (let typed = scanner.take(operators); typed; typed = scanner.take(operators)) {
    const operands = [left, binary(scanner, level + 1)];
    left = { kind: "operator", operator: operatorOf(typed), operands, ...scanner.rangeFrom(start) };
  }
  return left;
}

function unary(scanner: Scanner): Expression {
  const { start } = scanner;
  const sign = scanner.take(/!(?!\[\[[^[\]]*\]\])|-(?!\d)/y);
  if (!sign) return postfix(scanner);
  const operands = [scanner.nested(() => unary(scanner))];
  return {
    kind: "operator",
    operator: sign === "-" ? "negate" : sign,
    operands,
    ...scanner.rangeFrom(start),
  };
}

function postfix(scanner: Scanner): Expression {
  const { start } = scanner;
  const isBracketed = scanner.peek("(");
  let object = primary(scanner);
  while (scanner.isAdjacent) {
    if (scanner.take(".")) {
      object = { kind: "member", object, name: name(scanner), ...scanner.rangeFrom(start) };
    } else if (scanner.take("[")) {
      const index = binary(scanner);
      scanner.expect("]");
      object = { kind: "index", object, index, ...scanner.rangeFrom(start) };
    } else if (isBracketed && scanner.take("(")) {
      const operands = [object, ...upTo(")", scanner, binary)];
      object = { kind: "operator", operator: "call", operands, ...scanner.rangeFrom(start) };
    } else break;
  }
  return object;
}

function primary(scanner: Scanner): Expression {
  const { start } = scanner;
  for (const [type, pattern, textOf] of LITERALS) {
    const typed = scanner.take(pattern);
    if (typed) return { kind: "literal", type, text: textOf?.(typed) ?? typed, ...scanner.rangeFrom(start) };
  }
  const head = scanner.take(LAMBDA_HEAD);
  if (head) {
    const parameters = head.match(/[^\s(),=>]+/g) ?? [];
    return { kind: "lambda", parameters, body: binary(scanner), ...scanner.rangeFrom(start) };
  }
  if (scanner.take("["))
    return { kind: "list", items: upTo("]", scanner, binary), ...scanner.rangeFrom(start) };
  if (scanner.take("{"))
    return { kind: "map", entries: upTo("}", scanner, entry), ...scanner.rangeFrom(start) };
  if (!scanner.take("(")) return fieldOrCall(scanner);
  const inner = binary(scanner);
  scanner.expect(")");
  return inner;
}

function fieldOrCall(scanner: Scanner): Expression {
  const { start } = scanner;
  const reserved = scanner.peek(RESERVED);
  if (reserved || !scanner.peek(NAME))
    throw scanner.unexpected("a value", reserved && `write \`row["${reserved}"]\` for a field of this name`);
  const word = name(scanner);
  if (!scanner.take("(")) return { kind: "name", name: word.text, ...scanner.rangeFrom(start) };
  return { kind: "call", name: word, args: upTo(")", scanner, binary), ...scanner.rangeFrom(start) };
}

function name(scanner: Scanner): Name {
  const { start } = scanner;
  return { text: scanner.expect(NAME, "a name"), ...scanner.rangeFrom(start) };
}

/** A name, or any text in quotes. */
export function readLabel(scanner: Scanner): string {
  return scanner.take(NAME) || unquoted(scanner.expect(TEXT, "a name"));
}

function entry(scanner: Scanner): [string, Expression] {
  const key = readLabel(scanner);
  scanner.expect(":");
  return [key, binary(scanner)];
}

function upTo<Item>(closing: string, scanner: Scanner, read: (scanner: Scanner) => Item): Item[] {
  const items = scanner.peek(closing) ? [] : scanner.separated(() => read(scanner));
  scanner.expect(closing, `\`,\` or \`${closing}\``);
  return items;
}
