import type { PageDiagnostic } from "../../parser/diagnostic.js";
import { formatNumber } from "../../platform/text.js";

interface DiagnosticGroup {
  readonly first: PageDiagnostic;
  readonly repeats: PageDiagnostic[];
}

const MAX_REPEATS = 5;

/** Link warnings about one target become one entry, since one new page mends them all. */
export function groupByTarget(diagnostics: readonly PageDiagnostic[]): DiagnosticGroup[] {
  const groups = new Map<string | PageDiagnostic, DiagnosticGroup>();
  for (const diagnostic of diagnostics) {
    const key = /-(link|anchor)$/.test(diagnostic.code) ? diagnostic.message : diagnostic;
    const group = groups.get(key);
    if (group) group.repeats.push(diagnostic);
    else groups.set(key, { first: diagnostic, repeats: [] });
  }
  return [...groups.values()];
}

export function describeRepeats(repeats: readonly PageDiagnostic[]): string {
  const lines = repeats.slice(0, MAX_REPEATS).map(({ path, line }) => `${path}:${line}`);
  const more = repeats.length > MAX_REPEATS ? ` and ${formatNumber(repeats.length - MAX_REPEATS)} more` : "";
  return `also at ${lines.join(", ")}${more}`;
}
