import type { Hint } from "../../platform/suggest.js";
import { messageOf } from "../../platform/text.js";
import type { Offsets } from "../ranges.js";
import { matchAt } from "../span.js";
import { PLACEHOLDER } from "../template.js";

export interface Token extends Offsets {
  readonly kind: "number" | "name" | "text" | "pattern" | "input" | "symbol" | "end";
  /** As typed. */
  readonly text: string;
}

/** Ends the reading of a formula, and becomes its one diagnostic. */
export class FormulaError extends Error {
  readonly at: Offsets;
  readonly hint: Hint | undefined;

  constructor(at: Offsets, message: string, hint?: Hint) {
    super(message);
    this.at = at;
    this.hint = hint;
  }
}

const sticky = ({ source }: RegExp): RegExp => new RegExp(source, "suy");

/** Chat windows and word processors turn straight quotes into curly ones. */
const TEXT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“(?:[^”\\]|\\.)*”|‘(?:[^’\\]|\\.)*’/;
const NAME = /[\p{L}\p{Extended_Pictographic}_$][\p{L}\p{M}\p{N}\p{Extended_Pictographic}_$]*/u;
const PATTERN = sticky(/\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/[a-z]*/);
const BLANKS = sticky(/\s*/);
const KINDS = [
  ["input", sticky(PLACEHOLDER)],
  ["number", sticky(/\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/)],
  ["name", sticky(NAME)],
  ["text", sticky(TEXT)],
  ["symbol", sticky(/[=!]==?|[<>]=|=>|<>|&&|\|\||\*\*|\?[.?]|./)],
] as const;

/** The last token is of the kind `end`. */
export function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];

  const tokenAt = (start: number): Token => {
    const kinds =
      source[start] === "/" && !endsValue(tokens.at(-1)) ? [["pattern", PATTERN] as const] : KINDS;
    for (const [kind, pattern] of kinds) {
      const text = matchAt(pattern, source, start);
      if (text !== "") return { kind, text, start, end: start + text.length };
    }
    throw new FormulaError({ start, end: source.length }, "This regular expression has no closing `/`.");
  };
  for (let start = matchAt(BLANKS, source).length; start < source.length; ) {
    const token = tokenAt(start);
    if (token.kind === "symbol" && `"'“‘`.includes(token.text))
      throw new FormulaError({ start, end: source.length }, "This text has no closing quote.");
    if (token.kind === "pattern") checkPattern(token);
    tokens.push(token);
    start = token.end + matchAt(BLANKS, source, token.end).length;
  }
  const end = tokens.at(-1)?.end ?? 0;
  return [...tokens, { kind: "end", text: "", start: end, end }];
}

/** After a value `/` divides, and anywhere else it starts a regular expression. */
function endsValue(token: Token | undefined): boolean {
  return token !== undefined && (token.kind !== "symbol" || ")]}".includes(token.text));
}

export function splitPattern(typed: string): { source: string; flags: string } {
  const end = typed.lastIndexOf("/");
  return { source: typed.slice(1, end), flags: typed.slice(end + 1) };
}

function checkPattern(token: Token): void {
  const { source, flags } = splitPattern(token.text);
  try {
    // This only checks the syntax. JavaScript's engine never runs it.
    new RegExp(source, flags);
  } catch (error) {
    const reason = messageOf(error).split(": ").at(-1);
    throw new FormulaError(token, `This regular expression cannot be read: ${reason}.`);
  }
}

const ESCAPES = new Map(Object.entries({ n: "\n", r: "\r", t: "\t" }));

/** A backslash before any other letter stays, so that `"C:\docs"` is what it looks like. */
export function withoutEscapes(typed: string): string {
  return typed.replace(/\\(?:u([\da-fA-F]{4})|([nrt]|[^\p{L}\d]))/gu, (_, code?: string, character = "") =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES.get(character) ?? character),
  );
}
