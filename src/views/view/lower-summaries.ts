import { uniqBy } from "es-toolkit";
import { fill, type Values, vanishes } from "../../parser/template.js";
import { type Condition, testsOf } from "../../parser/view/condition.js";
import type { SummarySyntax } from "../../parser/view/view.js";
import type { Step, Summary } from "../../query/plan.js";
import { callTerm, fieldTerm } from "../../query/view/language.js";
import { SUMMARIES } from "../../query/view/summaries.js";
import { termsOf } from "./bind-condition.js";
import { summaryNamed } from "./check-view.js";

export function labelOf({ name, field }: SummarySyntax, values: Values): string {
  return name.text.toLowerCase() + (field ? `(${fill(field, values)})` : "");
}

export function lowerSummaries(summaries: readonly SummarySyntax[], values: Values): Summary[] {
  const lowered = summaries.flatMap((summary): Summary | [] => {
    const { name, field } = summary;
    const known = SUMMARIES.get(name.text.toLowerCase());
    if (!known || (field && vanishes(field, values))) return [];
    const label = labelOf(summary, values);
    // Every row has a title, so a bare `count` counts those.
    const term = field ? fieldTerm(fill(field, values), field) : callTerm("title", [], summary);
    return {
      label,
      term,
      reduce: (column, rows, context) =>
        known.reduce({ label, field: term.label, values: column, rows, context }),
    };
  });
  return uniqBy(lowered, ({ label }) => label.toLowerCase());
}

/** The steps that keep the groups which pass, and the summaries that they test. The conditions are bound already. */
export function lowerHaving(
  conditions: readonly Condition[],
  values: Values,
): { readonly steps: Step[]; readonly summaries: SummarySyntax[] } {
  const summaries = conditions.flatMap(testsOf).flatMap(({ field }) => summaryNamed(field) ?? []);
  const byLabel = (condition: Condition): Condition => {
    if (condition.kind !== "test") return { ...condition, parts: condition.parts.map(byLabel) };
    const summary = summaryNamed(condition.field);
    return summary
      ? { ...condition, field: { ...condition.field, text: labelOf(summary, values) } }
      : condition;
  };
  const steps: Step[] = [
    { kind: "summarize", summaries: lowerSummaries(summaries, values) },
    { kind: "having", terms: termsOf(conditions.map(byLabel)) },
  ];
  return { steps: conditions.length > 0 ? steps : [], summaries };
}
