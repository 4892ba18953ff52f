import { memoize, uniqBy } from "es-toolkit";
import type { BaseSyntax, BaseView } from "../../parser/base/base.js";
import type { Part } from "../../parser/base/part.js";
import { byPosition, type Diagnostic, diagnose } from "../../parser/diagnostic.js";
import type { Name } from "../../parser/expression.js";
import { chooseFrom, didYouMean, type Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { basesLanguage } from "../../query/bases/languages.js";
import { MEMBERS } from "../../query/bases/members.js";
import { membersUsed } from "../../query/bases/names.js";
import { BASE_SUMMARIES, type BaseSummary } from "../../query/bases/summaries.js";
import { checkCalls, circlesIn } from "../../query/check.js";

export interface CheckedBase extends BaseSyntax {
  /** These parts and the formulas that they use, at any remove. */
  reachedFrom(parts: readonly Part[]): Set<Part>;
  /** The first thing that keeps one of these parts from being computed. */
  diagnosticIn(parts: readonly Part[]): Diagnostic | undefined;
  /** The base's own summary of this name, or else Obsidian's, or else why there is none. */
  summary(name: Name): BaseSummary | Diagnostic;
  /** All that is wrong with it, in order. */
  allDiagnostics(): Diagnostic[];
}

export function checkBase(base: BaseSyntax): CheckedBase {
  const { filters, formulas, summaries, views } = base;
  const usesOf = memoize(({ expression }: Part) => membersUsed(expression, "formula"));
  const circles = circlesIn(new Map([...formulas].map(([name, part]) => [name, usesOf(part)])));
  const diagnosticsOf = memoize((part: Part): Diagnostic[] => [
    ...part.diagnostics,
    ...checkCalls(part.expression, basesLanguage, "bad-base"),
    ...membersUsed(part.expression, "file")
      .filter(({ text }) => !MEMBERS.link.includes(text.toLowerCase()))
      .map((name) => unknown("field of a file", name, chooseFrom(name.text, MEMBERS.link))),
    ...usesOf(part)
      .filter(({ text }) => !formulas.has(text))
      .map((name) => unknown("formula", name, didYouMean(name.text, formulas.keys()))),
    ...circles
      .filter(({ formula }) => formulas.get(formula) === part)
      .map(({ use, message }) => diagnose("bad-base", use, message)),
  ]);

  const checked: CheckedBase = {
    ...base,
    reachedFrom(parts) {
      const reached = new Set(parts);
      for (const part of reached)
        for (const { text } of usesOf(part)) reached.add(formulas.get(text) ?? part);
      return reached;
    },
    diagnosticIn: (parts) =>
      [...checked.reachedFrom(parts)].map(diagnosticsOf).find(({ length }) => length > 0)?.[0],
    summary(name) {
      const own = summaries.get(name.text);
      if (own) return checked.diagnosticIn([own]) ?? own;
      const builtIn = [...BASE_SUMMARIES].find(([known]) => known.toLowerCase() === name.text.toLowerCase());
      return (
        builtIn?.[1] ??
        unknown("summary", name, chooseFrom(name.text, [...BASE_SUMMARIES.keys(), ...summaries.keys()]))
      );
    },
    allDiagnostics() {
      const summarized = views.flatMap((view) => view.summaries);
      const parts = [
        ...filters,
        ...formulas.values(),
        ...summaries.values(),
        ...views.flatMap((view) => [...selectingParts(view), ...view.columns]),
        ...summarized.map(({ property }) => property),
      ];
      const found = [
        ...[base, ...views].flatMap(({ diagnostics }) => diagnostics),
        ...parts.flatMap(diagnosticsOf),
        ...summarized.map(({ summary }) => checked.summary(summary)).filter((summary) => "code" in summary),
      ];
      // What YAML aliases is read more than once.
      return uniqBy(found, ({ line, column, message }) => `${line}:${column} ${message}`).sort(byPosition);
    },
  };
  return checked;
}

/** Those that decide which rows a view has, and in what order. */
export function selectingParts({ filters, sort, groupBy }: BaseView): Part[] {
  return [...filters, ...sort.concat(groupBy ?? []).map(({ property }) => property)];
}

function unknown(noun: string, name: Name, hint: Hint | undefined): Diagnostic {
  return diagnose("bad-base", name, `There is no ${noun} ${quote(name.text)}.`, hint);
}
