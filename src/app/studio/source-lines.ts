import type { PageDiagnostic, Source } from "../../studio/shapes.js";

export interface Line {
  readonly number: number;
  /** The `op:` that starts a line of a block or of the front matter. */
  readonly key: string;
  readonly rest: string;
  readonly isDirective: boolean;
  readonly diagnostics: PageDiagnostic[];
}

/** A page's lines with their diagnostics. What counts as a block here decides only the colours. */
export function linesOf({ text, diagnostics }: Source): Line[] {
  let closing: string | undefined;
  const lines = text
    .replace(/\n$/, "")
    .split("\n")
    .map((line, index): Line => {
      const wasInside = closing !== undefined;
      if (closing !== undefined) closing = line.startsWith(closing) ? undefined : closing;
      else if (index === 0 && line === "---") closing = line;
      else closing = /^(`{3,}|~{3,}) ?(tool|tool-test|okf-view)$/.exec(line)?.[1];
      const key = (wasInside && /^\s*([\w-]+:|(?:widget|quiet)$)/.exec(line)?.[0]) || "";
      const isDirective = wasInside || closing !== undefined;
      return { number: index + 1, key, rest: line.slice(key.length), isDirective, diagnostics: [] };
    });
  for (const diagnostic of diagnostics)
    (lines[diagnostic.line - 1] ?? lines.at(-1))?.diagnostics.push(diagnostic);
  return lines;
}
