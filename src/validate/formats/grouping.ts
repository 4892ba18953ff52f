import type { PageDiagnostic } from "../../parser/diagnostic.js";
import { listUpTo } from "../../platform/text.js";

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
  const places = repeats.map(({ path, line }) => `${path}:${line}`);
  return `also at ${listUpTo(MAX_REPEATS, places)}`;
}
