import { closingQuote, isQuote, matchAt } from "../span.js";

export interface Token {
  /** A quoted text, a `[[link]]` and a `{{placeholder}}` are each one `text`, whatever they hold. */
  readonly kind: "word" | "text" | "symbol" | "open" | "close" | "comma";
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** For a bracket that opens, the index of the token that closes it. */
  closedBy?: number;
}

const PATTERNS: readonly (readonly [Token["kind"], RegExp])[] = [
  ["text", /\[\[[^[\]]{1,1000}\]\]|\{\{[^{}]{1,1000}\}\}/y],
  ["symbol", /[!<>=]+/y],
  ["open", /[([]/y],
  ["close", /[)\]]/y],
  ["comma", /[,;]/y],
  ["word", /[^\s!<>=()[\],;]+/y],
];

/** Any text has tokens, since a field's name and a value may hold any character. */
export function tokenizeCondition(source: string): Token[] {
  const tokens: Token[] = [];
  const unclosedQuotes = new Set<string>();
  const openBrackets: Token[] = [];
  for (let start = 0; start < source.length; ) {
    const token = quotedAt(source, start, unclosedQuotes) ?? tokenAt(source, start);
    start = token?.end ?? start + 1;
    if (!token) continue;
    if (token.kind === "open") openBrackets.push(token);
    if (token.kind === "close" && openBrackets.at(-1)?.text === (token.text === ")" ? "(" : "["))
      Object.assign(openBrackets.pop() as Token, { closedBy: tokens.length });
    tokens.push(token);
  }
  return tokens;
}

function quotedAt(source: string, start: number, unclosedQuotes: Set<string>): Token | undefined {
  const character = source.charAt(start);
  if (!isQuote(character) || unclosedQuotes.has(character)) return undefined;
  const end = closingQuote(source, start) + 1;
  if (end > 0) return { kind: "text", text: source.slice(start, end), start, end };
  unclosedQuotes.add(character);
  return undefined;
}

function tokenAt(source: string, start: number): Token | undefined {
  for (const [kind, pattern] of PATTERNS) {
    const text = matchAt(pattern, source, start);
    if (text) return { kind, text, start, end: start + text.length };
  }
  return undefined;
}
