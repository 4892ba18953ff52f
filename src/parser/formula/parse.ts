import { LIMITS } from "../../platform/limits.js";
import { formatNumber } from "../../platform/text.js";
import { type Code, type Diagnostic, diagnose, type Range } from "../diagnostic.js";
import { depthOf, type Expression, type LiteralType, type Name } from "../expression.js";
import type { Offsets } from "../ranges.js";
import type { Span } from "../span.js";
import { PLACEHOLDER } from "../template.js";
import { FormulaError, type Token, tokensOf, withoutEscapes } from "./lexer.js";
import { unexpected } from "./unexpected.js";

/** A formula, wherever it is stored. */
export interface FormulaSource {
  readonly text: string;
  /** Whether `{{name}}` is a placeholder. In a base it is not. */
  readonly hasInputs: boolean;
  rangeOf(offsets: Offsets): Range;
}

/** Reads the formula on a line of a view. What is wrong with it is added to `diagnostics`. */
export function parseFormula(source: Span, code: Code, diagnostics: Diagnostic[]): Expression | undefined {
  const { text, line, column } = source;
  const rangeOf = ({ start, end }: Offsets): Range => ({
    line,
    column: column + start,
    endLine: line,
    endColumn: column + end,
  });
  return parseFormulaSource({ text, hasInputs: true, rangeOf }, code, diagnostics);
}

export function parseFormulaSource(
  source: FormulaSource,
  code: Code,
  diagnostics: Diagnostic[],
): Expression | undefined {
  try {
    if (source.text.length <= LIMITS.formulaCharacters) return new Parser(source).formula();
    const message = `The formula is over the limit of ${formatNumber(LIMITS.formulaCharacters)} characters.`;
    throw new FormulaError({ start: 0, end: source.text.length }, message, SPLIT);
  } catch (error) {
    if (!(error instanceof FormulaError)) throw error;
    diagnostics.push(diagnose(code, source.rangeOf(error.at), error.message, error.hint));
    return undefined;
  }
}

const SPLIT = "split it into several formulas";

/** From the loosest to the tightest. */
const OPERATORS = [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];
const PRECEDENCE = new Map(OPERATORS.flatMap((level, index) => level.map((symbol) => [symbol, index])));

const KEYWORDS = new Map<string, LiteralType>([
  ["true", "boolean"],
  ["false", "boolean"],
  ["null", "missing"],
]);

/** The first argument of these methods is worked out for each item, with these names. */
const LAMBDAS = new Map([
  ["filter", ["value", "index"]],
  ["map", ["value", "index"]],
  ["reduce", ["value", "index", "acc"]],
]);

type WithoutRange<Node> = Node extends unknown ? Omit<Node, keyof Range> : never;

class Parser {
  readonly #source: FormulaSource;
  readonly #depths = new Map<Expression, number>();
  readonly #tokens: readonly Token[];
  #index = 0;
  #nesting = 0;

  constructor(source: FormulaSource) {
    this.#source = source;
    this.#tokens = tokensOf(source.text);
  }

  formula(): Expression {
    if (this.#tokens.length === 1) throw new FormulaError(this.#next, "The formula is empty.");
    const expression = this.#binary();
    if (this.#next.kind !== "end") throw this.#unexpected("an operator");
    return expression;
  }

  get #next(): Token {
    return this.#tokens[this.#index] as Token;
  }

  #take(): Token {
    return this.#tokens[this.#index++] as Token;
  }

  #skip(symbol: string): boolean {
    const isNext = this.#next.text === symbol;
    if (isNext) this.#index++;
    return isNext;
  }

  #expect(symbol: string, wanted = `\`${symbol}\``): void {
    if (!this.#skip(symbol)) throw this.#unexpected(wanted);
  }

  #unexpected(wanted: string): FormulaError {
    return unexpected(this.#next, this.#tokens[this.#index - 1], wanted);
  }

  /** A node that runs to the last token taken. A chain nests without brackets, so its depth is counted here. */
  #node(
    start: number,
    fields: WithoutRange<Expression>,
    end = this.#tokens[this.#index - 1]?.end ?? 0,
  ): Expression {
    const node = { ...fields, ...this.#source.rangeOf({ start, end }) };
    if (depthOf(node, this.#depths) > LIMITS.formulaDepth) {
      const message = `The formula chains more than ${LIMITS.formulaDepth} operations, which is the limit.`;
      throw new FormulaError({ start, end }, message, SPLIT);
    }
    return node;
  }

  #binary(loosest = 0): Expression {
    const { start } = this.#next;
    let left = this.#unary();
    for (;;) {
      const precedence = PRECEDENCE.get(this.#next.text) ?? -1;
      if (precedence < loosest) return left;
      const operator = this.#take().text;
      left = this.#node(start, {
        kind: "operator",
        operator,
        operands: [left, this.#binary(precedence + 1)],
      });
    }
  }

  #unary(): Expression {
    const { start, text } = this.#next;
    if (this.#nesting++ > LIMITS.nesting)
      throw new FormulaError(
        this.#next,
        `The formula nests more than ${LIMITS.nesting} deep, which is the limit.`,
        SPLIT,
      );
    const expression =
      this.#skip("!") || this.#skip("-")
        ? this.#node(start, {
            kind: "operator",
            operator: text === "-" ? "negate" : text,
            operands: [this.#unary()],
          })
        : this.#postfix();
    this.#nesting--;
    return expression;
  }

  #postfix(): Expression {
    const { start } = this.#next;
    let object = this.#primary();
    for (;;) {
      if (this.#skip("[")) {
        const index = this.#binary();
        this.#expect("]");
        object = this.#node(start, { kind: "index", object, index });
      } else if (this.#skip(".")) {
        const name = this.#name();
        object = this.#skip("(")
          ? this.#node(start, { kind: "method", object, name, args: this.#methodArguments(name.text) })
          : this.#node(start, { kind: "member", object, name });
      } else return object;
    }
  }

  #methodArguments(name: string): Expression[] {
    const parameters = LAMBDAS.get(name);
    return this.#items(")", (index) => {
      const { start } = this.#next;
      const body = this.#binary();
      return parameters && index === 0 ? this.#node(start, { kind: "lambda", parameters, body }) : body;
    });
  }

  #primary(): Expression {
    const { kind, text, start } = this.#next;
    if (kind === "name") return this.#word();
    if (kind === "text") return this.#text(this.#take());
    if (kind === "input" && this.#source.hasInputs) return this.#input(this.#take());
    if (kind === "pattern" && this.#source.hasInputs && PLACEHOLDER.test(text))
      throw new FormulaError(
        this.#next,
        "A placeholder cannot stand in a regular expression.",
        "use `contains` or `startsWith`",
      );
    if (kind === "number" || kind === "pattern")
      return this.#node(start, { kind: "literal", type: kind, text: this.#take().text });
    if (this.#skip("["))
      return this.#node(start, { kind: "list", items: this.#items("]", () => this.#binary()) });
    if (this.#skip("{"))
      return this.#node(start, { kind: "map", entries: this.#items("}", () => this.#entry()) });
    this.#expect("(", "a value");
    const inner = this.#binary();
    this.#expect(")");
    return inner;
  }

  #word(): Expression {
    const { start, text } = this.#next;
    const name = this.#name();
    const type = KEYWORDS.get(text);
    if (type) return this.#node(start, { kind: "literal", type, text });
    if (!this.#skip("(")) return this.#node(start, { kind: "name", name: text });
    return this.#node(start, { kind: "call", name, args: this.#items(")", () => this.#binary()) });
  }

  #name(): Name {
    if (this.#next.kind !== "name") throw this.#unexpected("a name");
    const token = this.#take();
    return { text: token.text, ...this.#source.rangeOf(token) };
  }

  #entry(): [string, Expression] {
    const key =
      this.#next.kind === "text" ? withoutEscapes(this.#take().text.slice(1, -1)) : this.#name().text;
    this.#expect(":");
    return [key, this.#binary()];
  }

  #items<Item>(closing: string, read: (index: number) => Item): Item[] {
    const items: Item[] = [];
    while (!this.#skip(closing)) {
      if (items.length > 0) this.#expect(",", `\`,\` or \`${closing}\``);
      items.push(read(items.length));
    }
    return items;
  }

  #input({ text, start, end }: Omit<Token, "kind">): Expression {
    return this.#node(start, { kind: "input", name: text.slice(2, -2).trim() }, end);
  }

  /** A text with placeholders in it is its parts, joined. */
  #text(token: Token): Expression {
    const literal = (from: number, to: number, { start, end }: Offsets): Expression =>
      this.#node(
        start,
        { kind: "literal", type: "text", text: withoutEscapes(this.#source.text.slice(from, to)) },
        end,
      );
    const operands: Expression[] = [];
    let from = token.start + 1;
    for (const match of this.#source.hasInputs ? token.text.matchAll(ESCAPE_OR_PLACEHOLDER) : []) {
      if (match[1] === undefined) continue;
      const start = token.start + match.index;
      const end = start + match[0].length;
      operands.push(
        literal(from, start, { start: from, end: start }),
        this.#input({ text: match[0], start, end }),
      );
      from = end;
    }
    const to = token.end - 1;
    if (operands.length === 0) return literal(from, to, token);
    operands.push(literal(from, to, { start: from, end: to }));
    return this.#node(token.start, { kind: "operator", operator: "join", operands });
  }
}

const ESCAPE_OR_PLACEHOLDER = new RegExp(String.raw`\\.|${PLACEHOLDER.source}`, "gu");
