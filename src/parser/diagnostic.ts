import { type Hint, hintText, withHint } from "../platform/suggest.js";

export type Severity = "error" | "warning" | "info";

export const SEVERITIES = {
  "unknown-directive": "error",
  "unknown-op": "error",
  "repeated-op": "error",
  "op-with-view": "error",
  "extra-block": "error",
  "unclear-block": "error",
  "bad-input": "error",
  "duplicate-input": "error",
  "bad-default": "error",
  "unknown-arg": "error",
  "missing-arg": "error",
  "bad-arg": "error",
  "unknown-placeholder": "error",
  "bad-view": "error",
  "bad-step": "error",
  "bad-use": "error",
  "empty-tool": "error",
  "bad-tool-name": "error",
  "duplicate-tool": "error",
  "tool-limit": "error",
  "failed-example": "error",
  "too-large": "error",
  "unreadable-page": "error",
  "bad-code-tool": "error",
  "unmatched-rule": "error",
  "schema-breach": "error",
  "bad-schema": "error",
  "missing-description": "warning",
  "bad-frontmatter": "warning",
  "bad-skill": "warning",
  "bad-base": "warning",
  "bad-encoding": "warning",
  "bad-query": "warning",
  "too-complex": "warning",
  "broken-link": "warning",
  "broken-anchor": "warning",
  "ambiguous-link": "warning",
  "empty-scope": "warning",
  "ignored-block": "warning",
  "ignored-key": "warning",
  "unknown-field": "warning",
  "unserved-path": "warning",
  "unused-input": "info",
  "outside-wiki": "info",
  "unwritten-pages": "info",
} as const satisfies Record<string, Severity>;

export type Code = keyof typeof SEVERITIES;

/** Lines and columns count from 1, and columns in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** A stretch of text. Its end is the position just past its last character. */
export interface Range extends Position {
  readonly endLine: number;
  readonly endColumn: number;
}

/** For what concerns a page as a whole. */
export const PAGE_START: Range = { line: 1, column: 1, endLine: 1, endColumn: 1 };

/** What is wrong with a text, and where. */
export interface Diagnostic extends Range {
  readonly code: Code;
  readonly severity: Severity;
  readonly message: string;
  readonly hint?: string;
  /** The text that the hint offers in place of the mistake, for an editor to put there. */
  readonly suggestion?: string;
}

export interface PageDiagnostic extends Diagnostic {
  readonly path: string;
}

export function diagnose(code: Code, at: Range, message: string, hint?: Hint): Diagnostic {
  const { line, column, endLine, endColumn } = at;
  return {
    code,
    severity: SEVERITIES[code],
    line,
    column,
    endLine,
    endColumn,
    message,
    ...(hint && { hint: hintText(hint) }),
    ...(typeof hint === "object" && hint),
  };
}

/** Ends the reading of a text, and becomes its one diagnostic. It never leaves the parser. */
export class ParseError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(code: Code, at: Range, message: string, hint?: Hint) {
    super(message);
    this.diagnostic = diagnose(code, at, message, hint);
  }
}

/** Takes what is wrong, for a parser that does not know under which code its text is reported. */
export type Reporter = (at: Range, message: string, hint?: Hint) => void;

export function reporter(code: Code, diagnostics: Diagnostic[]): Reporter {
  return (at, message, hint) => void diagnostics.push(diagnose(code, at, message, hint));
}

export function inPage(path: string, { code, severity, ...rest }: Diagnostic): PageDiagnostic {
  return { code, severity, path, ...rest };
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

export function byPosition(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

/** One diagnostic on one line, for a reader who does not see the source. */
export function describeDiagnostic(diagnostic: Diagnostic & { readonly path?: string }): string {
  const { path, line, column, severity, code, message, hint } = diagnostic;
  return withHint(`${path ? `${path}:` : ""}${line}:${column} ${severity} ${code}: ${message}`, hint);
}
