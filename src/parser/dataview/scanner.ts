import { LIMITS } from "../../platform/limits.js";
import type { Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { ParseError, type Position, type Range } from "../diagnostic.js";
import { Locator, placedAt } from "../ranges.js";
import { matchAt } from "../span.js";
import { NAME_CHARACTERS } from "./literals.js";

/** A name may hold hyphens, so `a-b` is one name and `a - b` a difference. */
export const NAME = new RegExp(String.raw`[\p{L}\p{Extended_Pictographic}_][${NAME_CHARACTERS}]*`, "uy");

const BLANKS = /(?:\s|\/\/.*)*/y;

/** Matches one of these whole words, in any letter case. */
export function keyword(words: string): RegExp {
  return new RegExp(`(?:${words.replaceAll(" ", String.raw`\s+`)})(?![${NAME_CHARACTERS}])`, "iuy");
}

/** What people type who know SQL or JavaScript. */
const HINTS: readonly (readonly [RegExp, string])[] = [
  [new RegExp(String.raw`(?<=,\s{0,99})${keyword("from").source}`, "iuy"), "remove the comma before it"],
  [keyword("select"), "start with `TABLE`"],
  [keyword("from"), "`FROM` stands once, right after the query's type and columns"],
  [keyword("order"), "write `SORT`"],
  [keyword("having"), "write another `WHERE` after `GROUP BY`"],
  [keyword("group"), "write `GROUP BY`"],
  [keyword("contains|like|in"), "write `contains(field, value)`"],
  [keyword("is"), "write `= null` or `!= null`"],
  [/['‘“]/y, 'put text in straight double quotes, as in `"done"`'],
  [/"/y, "close the text with a quote"],
  [/#/y, 'outside `FROM` a tag is text, as in `contains(file.tags, "#tag")`'],
  [/(?<==)>/y, "put a lambda's parameters in brackets, as in `(x) => x.name`"],
  [/<%/y, "Templater is never run"],
  [/=/y, "compare with one `=`"],
  [/>/y, "write `!=`"],
  [/[&|]/y, "write `AND` or `OR`"],
];

/** Reads a query piece by piece. There are no tokens, since what `2024-03` or `#a` is depends on where it stands. */
export class Scanner {
  readonly #text: string;
  readonly #origin: Position;
  readonly #locator: Locator;
  #start = 0;
  #end = 0;
  #nesting = 0;

  /** `origin` is where the text starts. Its further lines start in the same column. */
  constructor(text: string, origin: Position) {
    this.#text = text;
    this.#origin = origin;
    this.#locator = new Locator(text, text);
    this.#advance(0);
  }

  /** The offset of the next piece. */
  get start(): number {
    return this.#start;
  }

  get isAtEnd(): boolean {
    return this.#start === this.#text.length;
  }

  /** Whether the next piece follows the last with no blank between. */
  get isAdjacent(): boolean {
    return this.#start === this.#end;
  }

  /** The next piece if it is this, and else "". A pattern must be sticky. */
  peek(piece: RegExp | string): string {
    if (typeof piece !== "string") return matchAt(piece, this.#text, this.#start);
    return this.#text.startsWith(piece, this.#start) ? piece : "";
  }

  take(piece: RegExp | string): string {
    const typed = this.peek(piece);
    if (typed) this.#advance(typed.length);
    return typed;
  }

  expect(piece: RegExp | string, wanted = `\`${piece}\``): string {
    const typed = this.take(piece);
    if (!typed) throw this.unexpected(wanted);
    return typed;
  }

  /** One or more, with commas between them. */
  separated<Item>(read: () => Item): Item[] {
    const items = [read()];
    while (this.take(",")) items.push(read());
    return items;
  }

  nested<Node>(read: () => Node): Node {
    if (this.#nesting++ > LIMITS.nesting) {
      const message = `The query nests more than ${LIMITS.nesting} deep, which is the limit.`;
      throw new ParseError("bad-query", this.#range(this.#start, this.#start), message);
    }
    const node = read();
    this.#nesting--;
    return node;
  }

  /** From an offset to the end of the last piece taken. */
  rangeFrom(start: number): Range {
    return this.#range(start, this.#end);
  }

  textFrom(start: number): string {
    return this.#text.slice(start, this.#end);
  }

  /** `wanted` says what could have stood here. */
  unexpected(wanted: string, hint?: Hint): ParseError {
    if (this.isAtEnd)
      return new ParseError(
        "bad-query",
        this.rangeFrom(this.#end),
        `The query ends where ${wanted} should follow.`,
      );
    const found = this.peek(NAME) || this.peek(/\d+|./suy);
    return new ParseError(
      "bad-query",
      this.#range(this.#start, this.#start + found.length),
      `${quote(found)} stands where ${wanted} should.`,
      HINTS.find(([pattern]) => this.peek(pattern))?.[1] ?? hint,
    );
  }

  #advance(length: number): void {
    this.#end = this.#start + length;
    this.#start = this.#end + matchAt(BLANKS, this.#text, this.#end).length;
  }

  #range(start: number, end: number): Range {
    return placedAt(this.#origin, this.#locator.range(start, end));
  }
}
