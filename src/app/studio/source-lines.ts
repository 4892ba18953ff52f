import type { PageDiagnostic, Source } from "../../studio/shapes.js";

export interface Line {
  readonly number: number;
  /** The `op:` that starts a line of a block or of the front matter. */
  readonly key: string;
  readonly rest: string;
  readonly isDirective: boolean;
  readonly diagnostics: PageDiagnostic[];
}

const KEY = /^\s*([\w-]+:|(?:widget|quiet)$)/;

/** A page's lines with their diagnostics. */
export function linesOf({ text, directives, diagnostics }: Source): Line[] {
  const lines = text
    .replace(/\n$/, "")
    .split("\n")
    .map((rest, index): Line => ({ number: index + 1, key: "", rest, isDirective: false, diagnostics: [] }));
  for (const line of directives.flatMap(({ line, endLine }) => lines.slice(line - 1, endLine))) {
    const key = KEY.exec(line.rest)?.[0] ?? "";
    lines[line.number - 1] = { ...line, key, rest: line.rest.slice(key.length), isDirective: true };
  }
  for (const diagnostic of diagnostics)
    (lines[diagnostic.line - 1] ?? lines.at(-1))?.diagnostics.push(diagnostic);
  return lines;
}
