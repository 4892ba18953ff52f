import { LIMITS } from "../../platform/limits.js";
import { didYouMean, type Hint } from "../../platform/suggest.js";
import { formatNumber, quote } from "../../platform/text.js";
import { type Diagnostic, ParseError, type Position } from "../diagnostic.js";
import type { Expression } from "../expression.js";
import { spanAt } from "../span.js";
import { RESERVED, readExpression, readLabel } from "./expression.js";
import { keyword, NAME, Scanner } from "./scanner.js";
import { readSource, type Source } from "./source.js";

export interface Field {
  readonly expression: Expression;
  /** What `AS` calls it, or else the expression as typed. */
  readonly name: string;
}

export type Command =
  | { readonly kind: "where" | "flatten" | "group" | "limit"; readonly field: Field }
  | {
      readonly kind: "sort";
      readonly keys: readonly { readonly field: Field; readonly isDescending: boolean }[];
    };

export interface DataviewQuery {
  readonly type: "table" | "list" | "task" | "calendar";
  /** False for `WITHOUT ID`. */
  readonly showsId: boolean;
  /** A table's columns, the one that a list may have, or a calendar's date. */
  readonly fields: readonly Field[];
  readonly source: Source | undefined;
  readonly commands: readonly Command[];
}

export function fieldsOfCommand(command: Command): Field[] {
  return command.kind === "sort" ? command.keys.map((key) => key.field) : [command.field];
}

const TYPES = ["TABLE", "LIST", "TASK", "CALENDAR"];
const KEYWORDS = ["WITHOUT", "FROM", "WHERE", "SORT", "GROUP", "FLATTEN", "LIMIT", "DESC"];
const TYPE = keyword(TYPES.join("|"));
const WITHOUT_ID = keyword("without id");
const FROM = keyword("from");
const COMMAND = keyword("where|sort|group by|flatten|limit");
const AS = keyword("as");
const DIRECTION = keyword("asc|ascending|desc|descending");
/** Right after the type, `sort` is a function or a field unless a key follows it. */
const SORT_COMMAND = new RegExp(String.raw`sort\s+(?![\s,]|$|${AS.source}|${RESERVED.source}|sort\s)`, "iuy");

/** `origin` is where the text starts. What is wrong with it is added to `diagnostics`. */
export function parseQuery(
  text: string,
  origin: Position,
  diagnostics: Diagnostic[],
): DataviewQuery | undefined {
  return parse(text, origin, diagnostics, query);
}

/** What follows the `=` of an inline query. */
export function parseInline(text: string, origin: Position, diagnostics: Diagnostic[]): Field | undefined {
  return parse(text, origin, diagnostics, (scanner) => {
    const whole = field(scanner);
    if (!scanner.isAtEnd) throw scanner.unexpected("an operator");
    return whole;
  });
}

function parse<Tree>(
  text: string,
  origin: Position,
  diagnostics: Diagnostic[],
  read: (scanner: Scanner) => Tree,
): Tree | undefined {
  try {
    if (text.length <= LIMITS.viewCharacters) return read(new Scanner(text, origin));
    throw new ParseError(
      "bad-query",
      spanAt(text, origin),
      `The query is over the limit of ${formatNumber(LIMITS.viewCharacters)} characters.`,
    );
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    diagnostics.push(error.diagnostic);
    return undefined;
  }
}

function query(scanner: Scanner): DataviewQuery {
  if (!scanner.peek(TYPE))
    throw scanner.unexpected("`TABLE`, `LIST`, `TASK` or `CALENDAR`", didYouMean(scanner.peek(NAME), TYPES));
  const type = scanner.take(TYPE).toLowerCase() as DataviewQuery["type"];
  const showsId = !((type === "table" || type === "list") && scanner.take(WITHOUT_ID));
  const fields = fieldsOf(type, scanner);
  const source = scanner.take(FROM) ? readSource(scanner) : undefined;
  if (!source && !scanner.isAtEnd && !scanner.peek(COMMAND)) refuseMistyped(fields);
  const commands: Command[] = [];
  while (!scanner.isAtEnd) commands.push(command(scanner));
  return { type, showsId, fields, source, commands };
}

/** In `LIST FORM #a`, the typo reads as a field, and only what follows it does not fit. */
function refuseMistyped([first, second]: readonly Field[]): void {
  const hint = first && !second && meantKeyword(first.name);
  if (hint) throw new ParseError("bad-query", first.expression, `${quote(first.name)} is no command.`, hint);
}

function meantKeyword(word: string): Hint | undefined {
  return KEYWORDS.includes(word.toUpperCase()) ? undefined : didYouMean(word, KEYWORDS);
}

function fieldsOf(type: DataviewQuery["type"], scanner: Scanner): Field[] {
  if (type === "calendar") return [field(scanner)];
  if (type === "task" || scanner.isAtEnd || scanner.peek(RESERVED) || scanner.peek(SORT_COMMAND)) return [];
  if (type === "table") return scanner.separated(() => namedField(scanner));
  const only = field(scanner);
  if (scanner.peek(",") || scanner.peek(AS))
    throw scanner.unexpected("a command", "`LIST` shows one value with no name; use `TABLE`");
  return [only];
}

function command(scanner: Scanner): Command {
  const word = scanner.take(COMMAND).toLowerCase();
  if (word === "")
    throw scanner.unexpected(
      "an operator or a command",
      meantKeyword(scanner.peek(NAME)) ??
        'write a field with a blank as `due-date`, and a heading with one as `"Due date"`',
    );
  if (word === "where" || word === "limit") return { kind: word, field: field(scanner) };
  if (word !== "sort") return { kind: word === "flatten" ? word : "group", field: namedField(scanner) };
  const keys = scanner.separated(() => ({
    field: field(scanner),
    isDescending: /^d/i.test(scanner.take(DIRECTION)),
  }));
  return { kind: "sort", keys };
}

function field(scanner: Scanner): Field {
  const { start } = scanner;
  return { expression: readExpression(scanner), name: scanner.textFrom(start).replace(/\s+/g, " ") };
}

function namedField(scanner: Scanner): Field {
  const unnamed = field(scanner);
  return scanner.take(AS) ? { ...unnamed, name: readLabel(scanner) } : unnamed;
}
