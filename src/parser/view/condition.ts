import { sumBy } from "es-toolkit";
import { LIMITS } from "../../platform/limits.js";
import type { Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import type { Reporter } from "../diagnostic.js";
import { isQuoted, type Span, splitItems, subspan, unquote } from "../span.js";
import { parseTemplate, type Template } from "../template.js";
import { type Token, tokenizeCondition } from "./condition-tokens.js";
import { checkFieldName } from "./field.js";
import { type Operand, parseOperand, type TemplateReader } from "./operand.js";

export const OPERATORS = ["=", "!=", "<", "<=", ">", ">=", "contains", "in", "exists", "missing"] as const;

export interface Test {
  readonly kind: "test";
  readonly field: Span;
  readonly operator: (typeof OPERATORS)[number];
  /** None for `exists` and `missing`, any number for `in`, and otherwise one. */
  readonly operands: readonly Operand[];
}

export type Condition = Test | { readonly kind: "and" | "or" | "not"; readonly parts: readonly Condition[] };

const FORMS =
  "write `FIELD OP VALUE` with =, !=, <, <=, >, >= or contains, or `FIELD in [a, b]`, `FIELD exists` or `FIELD missing`";

/** For what has no operator, and may be meant as a formula is. */
function hintFor(text: string): string {
  if (/^[\w.]+$/.test(text)) return `write ${quote(`${text} = true`)} or ${quote(`${text} exists`)}`;
  return /\w\(/.test(text) ? "name the expression on a `formula:` line, and test `NAME = true`" : FORMS;
}

/** After a comma, more words than this before an operator are a sentence, and no field. */
const LONGEST_FIELD_AFTER_COMMA = 3;

export function parseCondition(
  source: Span,
  report: Reporter,
  readTemplate: TemplateReader = parseTemplate,
): Condition | undefined {
  return new ConditionParser(source, report, readTemplate).parse();
}

export function testsOf(condition: Condition): Test[] {
  return condition.kind === "test" ? [condition] : condition.parts.flatMap(testsOf);
}

export function templatesOfCondition(condition: Condition): Template[] {
  return testsOf(condition).flatMap(({ operands }) => operands.map(({ value }) => value));
}

/** Each value of a list counts as one. */
export function exceedsLimit(conditions: readonly Condition[]): boolean {
  return sumBy(conditions.flatMap(testsOf), ({ operands }) => operands.length || 1) > LIMITS.conditions;
}

/**
 *     or   = and { "or" and }
 *     and  = term { "and" term }
 *     term = "not" term | "(" or ")" | field operator [value]
 *
 * Fields and values are runs of any tokens. So `and` and `or` end a value only where an operator follows them.
 */
class ConditionParser {
  readonly #source: Span;
  readonly #tokens: readonly Token[];
  readonly #report: Reporter;
  readonly #readTemplate: TemplateReader;
  #next = 0;
  /** The index of the token that ends the parentheses being read, or of the end. */
  #end: number;

  constructor(source: Span, report: Reporter, readTemplate: TemplateReader) {
    this.#source = source;
    this.#tokens = tokenizeCondition(source.text);
    this.#report = report;
    this.#readTemplate = readTemplate;
    this.#end = this.#tokens.length;
  }

  parse(depth = 0): Condition | undefined {
    const condition = this.#joined("or", () => this.#joined("and", () => this.#term(depth)));
    return condition && this.#next < this.#end ? this.#failOnRest(this.#next) : condition;
  }

  #joined(kind: "and" | "or", readPart: () => Condition | undefined): Condition | undefined {
    const parts: Condition[] = [];
    for (;;) {
      const part = readPart();
      if (!part) return undefined;
      parts.push(part);
      if (this.#connectorAt(this.#next) !== kind) return parts.length > 1 ? { kind, parts } : part;
      this.#next++;
    }
  }

  #term(depth: number): Condition | undefined {
    const start = this.#next;
    if (depth > LIMITS.nesting)
      return this.#fail(this.#span(start), `A condition nests at most ${LIMITS.nesting} deep.`);
    if (this.#wordAt(start)?.toLowerCase() === "not" && !this.#isOperatorAt(start + 1)) {
      this.#next++;
      const part = this.#term(depth + 1);
      return part && { kind: "not", parts: [part] };
    }
    const { text, closedBy } = this.#tokens[start] ?? {};
    if (text !== "(") return this.#test();
    if (closedBy === undefined) return this.#fail(this.#span(start), "This `(` is never closed.");
    // In `(old) name = a`, the parentheses are part of the field.
    if (!this.#endsConditionAt(closedBy + 1)) return this.#test();
    const outerEnd = this.#end;
    [this.#next, this.#end] = [start + 1, closedBy];
    const inner = this.parse(depth + 1);
    [this.#next, this.#end] = [closedBy + 1, outerEnd];
    return inner;
  }

  #test(): Condition | undefined {
    const start = this.#next;
    let at = start;
    while (at < this.#end && this.#tokens[at]?.kind !== "symbol" && !(at > start && this.#isOperatorAt(at)))
      at++;
    if (at === start || at === this.#end) {
      const rest = start < this.#end ? this.#span(start) : this.#source;
      return this.#fail(rest, `${quote(rest.text)} is not a condition.`, hintFor(rest.text));
    }
    const typed = this.#span(at, at + 1);
    const operator = OPERATORS.find((known) => known === typed.text);
    const isNegated = operator === "in" && at > start + 1 && this.#wordAt(at - 1) === "not";
    const field = this.#field(this.#span(start, isNegated ? at - 1 : at));
    if (!field) return undefined;
    if (!operator)
      return this.#fail(
        typed,
        `${quote(typed.text)} is not an operator.`,
        typed.text === "==" ? { suggestion: "=" } : FORMS,
      );

    this.#next = at + 1;
    const operands = this.#values(operator)?.map((value) =>
      parseOperand(value, operator, this.#readTemplate, this.#report),
    );
    if (!operands?.every((operand) => operand !== undefined)) return undefined;
    const test: Test = { kind: "test", field, operator, operands };
    return isNegated ? { kind: "not", parts: [test] } : test;
  }

  #field(typed: Span): Span | undefined {
    const field = unquote(typed);
    if (field.text.includes("{{"))
      return this.#fail(field, "A placeholder can fill a condition's value, but not its field.");
    if (!checkFieldName(field, this.#report)) return undefined;
    // A field's name may hold blanks, so the words of an operator that we lack would pass as part of it.
    const [stray] =
      (!isQuoted(typed) && /\s(is|not|is not|does not|doesn't)$|[~^$*]$/i.exec(field.text)) || [];
    if (!stray) return field;
    const hint = `${FORMS}; \`not\` goes before the field; quote a field that has this name`;
    return this.#fail(field, `${quote(stray)} is no part of a condition.`, hint);
  }

  #values(operator: Test["operator"]): Span[] | undefined {
    const start = this.#next;
    if (operator === "exists" || operator === "missing") return [];
    if (operator === "in" && this.#isPlaceholderAt(start)) return [this.#span(start, ++this.#next)];
    if (operator === "in") {
      const closing = this.#tokens[start]?.closedBy;
      if (closing === undefined) return this.#fail(this.#span(start), "This `[` is never closed.");
      this.#next = closing + 1;
      const items = splitItems(this.#span(start + 1, closing));
      return items.length > 0 ? items : this.#fail(this.#span(start, this.#next), "The list has no values.");
    }
    const end = this.#endOfValue(start);
    if (this.#tokens[end]?.kind === "comma" && !this.#connectorAt(end + 1)) return this.#failOnRest(end);
    // The comma of `a = 1, and b = 2` is neither's.
    this.#next = this.#tokens[end]?.kind === "comma" ? end + 1 : end;
    return [this.#span(start, end)];
  }

  /** The index of the last `and`, `or` or comma before the next condition's operator. */
  #endOfValue(start: number): number {
    let [connector, comma, enclosedUntil] = [-1, -1, -1];
    for (let at = start; at < this.#end; at++) {
      const { kind, closedBy } = this.#tokens[at] as Token;
      if (this.#isOperatorAt(at)) {
        if (connector >= 0 && at > connector + 1) return comma === connector - 1 ? comma : connector;
        if (comma >= 0 && at > comma + 1 && at <= comma + 1 + LONGEST_FIELD_AFTER_COMMA) return comma;
      }
      if (at <= enclosedUntil) continue;
      if (closedBy !== undefined) enclosedUntil = closedBy;
      else if (kind === "comma") comma = at;
      else if (this.#connectorAt(at)) connector = at;
    }
    return this.#end;
  }

  #isOperatorAt(at: number): boolean {
    const { kind, text } = this.#tokens[at] ?? {};
    const hasValue = at + 1 < this.#end;
    if (kind === "symbol") return /[<>=]/.test(text ?? "") && hasValue;
    if (kind !== "word") return false;
    if (text === "in") return this.#tokens[at + 1]?.text === "[" || this.#isPlaceholderAt(at + 1);
    return (
      text === "contains" || ((text === "exists" || text === "missing") && this.#endsConditionAt(at + 1))
    );
  }

  /** One that is a whole value, as in `owner in {{top.owner}}`. */
  #isPlaceholderAt(at: number): boolean {
    const { kind, text = "" } = this.#tokens[at] ?? {};
    return kind === "text" && text.startsWith("{{") && this.#endsConditionAt(at + 1);
  }

  #endsConditionAt(at: number): boolean {
    const kind = this.#tokens[at]?.kind;
    return at >= this.#end || kind === "close" || kind === "comma" || this.#connectorAt(at) !== undefined;
  }

  #connectorAt(at: number): "and" | "or" | undefined {
    const word = this.#wordAt(at)?.toLowerCase();
    if (word === "and" || word === "&&") return "and";
    return word === "or" || word === "||" ? "or" : undefined;
  }

  #wordAt(at: number): string | undefined {
    const token = at < this.#end ? this.#tokens[at] : undefined;
    return token?.kind === "word" ? token.text : undefined;
  }

  /** The source of the tokens from `start` up to `end`. */
  #span(start: number, end: number = this.#end): Span {
    const from = this.#tokens[start - 1]?.end ?? 0;
    return subspan(this.#source, from, end > start ? this.#tokens[end - 1]?.end : from);
  }

  #failOnRest(at: number): undefined {
    const rest = this.#span(at);
    if (this.#tokens[at]?.kind !== "comma")
      return this.#fail(
        rest,
        `${quote(rest.text)} is left over after the condition.`,
        "join conditions with `and` or `or`",
      );
    return this.#fail(
      rest,
      "Conditions cannot be joined with a comma.",
      "join them with `and`; quote a value that is text",
    );
  }

  #fail(at: Span, message: string, hint?: Hint): undefined {
    this.#report(at, message, hint);
    return undefined;
  }
}
