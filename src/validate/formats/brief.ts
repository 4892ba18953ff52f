import { describeDiagnostic, type PageDiagnostic } from "../../parser/diagnostic.js";
import { formatNumber } from "../../platform/text.js";
import { linesWithin, NOTE_BYTES } from "../../results/text/budget.js";
import { describeRepeats, groupByTarget } from "./grouping.js";

/** For a model: a line for each diagnostic, within `bytes`. */
export function formatBrief(diagnostics: readonly PageDiagnostic[], bytes: number): string {
  const groups = groupByTarget(diagnostics);
  const lines = linesWithin(
    groups,
    bytes - NOTE_BYTES,
    ({ first, repeats }) =>
      describeDiagnostic(first) + (repeats.length > 0 ? ` (${describeRepeats(repeats)})` : ""),
  );
  const left = groups.length - lines.length;
  const note = `\n\nCut for length, with ${formatNumber(left)} left. Call validate with a \`prefix\` to see a part.`;
  return lines.join("\n") + (left > 0 ? note : "");
}
