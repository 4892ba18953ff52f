import { type Diagnostic, diagnose, isError, type Reporter, reporter } from "../../parser/diagnostic.js";
import { fillPattern, readPattern } from "../../parser/pattern.js";
import type { Span } from "../../parser/span.js";
import { fill, fixedText } from "../../parser/template.js";
import { testsOf } from "../../parser/view/condition.js";
import { checkFieldName } from "../../parser/view/field.js";
import {
  parseSummary,
  type SortKeySyntax,
  type SummarySyntax,
  type ViewSyntax,
} from "../../parser/view/view.js";
import { chooseFrom } from "../../platform/suggest.js";
import { quote, quoteAll } from "../../platform/text.js";
import { ROW_KINDS } from "../../query/rows/kinds.js";
import { SUMMARIES } from "../../query/view/summaries.js";
import type { ViewStyle } from "../../results/result.js";
import { checkFormulas } from "./check-formulas.js";

/** Adds what is wrong with a view that its syntax does not show. */
export function checkView(view: ViewSyntax, diagnostics: Diagnostic[]): void {
  const report = reporter("bad-view", diagnostics);
  const { kind } = view;
  if (kind && !ROW_KINDS.has(kindOf(view)))
    report(kind, `${quote(kind.text)} is not a kind of view.`, chooseFrom(kind.text, [...ROW_KINDS.keys()]));
  if (kindOf(view) === "tasks") checkDone(view, report);
  if (view.keys.has("follow") && kindOf(view) !== "pages")
    report(kind ?? view, "`follow` gives pages, and no other kind of row.", "leave out `kind`");
  checkPattern(view, report);
  for (const summary of view.summaries) checkSummary(summary, view, report);
  checkHaving(view, report);
  for (const key of view.sort) checkSortKey(key, view, report);
  checkFormulas(view.formulas, diagnostics);
  if (!diagnostics.some((found) => isError(found) && found.code === "bad-view"))
    diagnostics.push(...ignoredKeys(view));
}

const DATA_FILE = /\.(csv|tsv|xlsx|ya?ml|json)(#|$)/i;

export function kindOf({ kind, keys, settings }: ViewSyntax): string {
  if (kind) return kind.text.toLowerCase();
  if (keys.has("pattern")) return "lines";
  if (!keys.has("of") || keys.has("follow")) return "pages";
  return DATA_FILE.test(settings.of ? fill(settings.of, new Map()) : "") ? "rows" : "backlinks";
}

/** Columns, a table's cells and a chain's depths would not show in a list. */
export function defaultStyleOf(view: ViewSyntax): ViewStyle {
  const { keys } = view;
  if (keys.has("columns")) return "table";
  return (kindOf(view) === "rows" || keys.has("follow")) && !keys.has("describe") ? "table" : "list";
}

function styleOf(view: ViewSyntax): string | undefined {
  const { as } = view.settings;
  if (kindOf(view) === "count") return "count";
  return as ? fixedText(as)?.toLowerCase() : defaultStyleOf(view);
}

/** The summary that a field of `having` means. */
export function summaryNamed(field: Span): SummarySyntax | undefined {
  const summary = parseSummary(field);
  const name = summary?.name.text.toLowerCase() ?? "";
  return name === "count" || (summary?.field && SUMMARIES.has(name)) ? summary : undefined;
}

function checkPattern(view: ViewSyntax, report: Reporter): void {
  const { pattern } = view.settings;
  if (!pattern) return;
  if (kindOf(view) !== "lines")
    report(view.kind ?? view, "`pattern` selects lines, and no other kind of row.", "write `kind: lines`");
  const read = readPattern(fillPattern(pattern, new Map()));
  if ("problem" in read) report(pattern, read.problem);
}

function checkHaving(view: ViewSyntax, report: Reporter): void {
  const key = view.keys.get("having");
  const groupBy = view.settings["group-by"];
  if (key && !view.keys.has("group-by"))
    report(
      key,
      "`having` tests groups, and this view has none.",
      "add `group-by:`, or test rows with `where:`",
    );
  for (const { field } of groupBy ? view.having.flatMap(testsOf) : []) {
    const summary = parseSummary(field);
    if (groupBy && fixedText(groupBy)?.toLowerCase() === field.text.toLowerCase()) continue;
    if (summary && (summary.field || summaryNamed(field))) checkSummary(summary, view, report);
    else
      report(
        field,
        `A group has no ${quote(field.text)}.`,
        `test a summary such as \`count\` or ${quote(`sum(${field.text})`)}, or test rows with \`where:\``,
      );
  }
}

/** The summary that a sort key means. A bare `count` may be a field, unless it has a direction or the view counts. */
export function summarySortedBy(
  { summary, field, direction }: SortKeySyntax,
  view: ViewSyntax,
): SummarySyntax | undefined {
  if (!summary || !view.settings["group-by"] || !SUMMARIES.has(summary.name.text.toLowerCase()))
    return undefined;
  if (fixedText(field) !== summary.name.text) return summary;
  const counts = styleOf(view) === "count" || view.summaries.some(({ name }) => name.text === "count");
  return summary.name.text === "count" && (direction || counts) ? summary : undefined;
}

function checkSummary(summary: SummarySyntax, view: ViewSyntax, report: Reporter): void {
  const { name, field } = summary;
  const lower = name.text.toLowerCase();
  const text = field && fixedText(field);
  if (!SUMMARIES.has(lower)) {
    const hint = /^(avg|mean)$/.test(lower)
      ? { suggestion: "average" }
      : chooseFrom(name.text, [...SUMMARIES.keys()]);
    report(name, `${quote(name.text)} is not a summary.`, hint);
  } else if (!field && lower !== "count") {
    report(summary, `${quote(name.text)} needs a field.`, `write ${quote(`${lower}(FIELD)`)}`);
  } else if (field && text && /[*+]| [-/] /.test(text) && kindOf(view) !== "rows") {
    // A table's header may be anything: `Read / write`.
    report(
      field,
      "A summary takes a field, not an expression.",
      "give the expression a name on a `formula:` line",
    );
  } else if (field && text) checkFieldName({ ...field, text }, report);
}

function checkSortKey(key: SortKeySyntax, view: ViewSyntax, report: Reporter): void {
  const { summary, direction } = key;
  if (summarySortedBy(key, view)) checkSummary(summary as SummarySyntax, view, report);
  else if (direction && summary?.field && SUMMARIES.has(summary.name.text))
    report(
      summary,
      "A summary sorts groups, and this view has none.",
      "add `group-by:`, or sort by the field itself",
    );
}

/** A task's `done` is `true` or `false`, so `done = no` would match no task. */
function checkDone({ where }: ViewSyntax, report: Reporter): void {
  const tests = where.flatMap(testsOf).filter(({ field }) => field.text.toLowerCase() === "done");
  for (const { value } of tests.flatMap(({ operands }) => operands)) {
    const text = fixedText(value);
    const misfit = text !== undefined && misfitOfDone(text);
    if (misfit) report(value, misfit);
  }
}

export function misfitOfDone(text: string): string | undefined {
  return /^(true|false)$/i.test(text) ? undefined : `\`done\` is \`true\` or \`false\`, not ${quote(text)}.`;
}

function ignoredKeys(view: ViewSyntax): Diagnostic[] {
  const { keys, settings, sort, summaries } = view;
  const { takesOf } = ROW_KINDS.get(kindOf(view)) ?? {};
  const style = styleOf(view);
  const needs = (...wanted: string[]): string | false =>
    style !== undefined && !wanted.includes(style) && `\`as: ${wanted[0]}\``;
  const groupBy = settings["group-by"] && fixedText(settings["group-by"]);
  const bySummary = sort.some(
    (key) => summarySortedBy(key, view) || (summaries.length > 0 && !fixedText(key.field)),
  );
  const byGroup = sort.some(({ field, direction }) => direction && fixedText(field) === groupBy);
  const needsRows = style === "count" && !bySummary && "`as: list` or `as: table`, or a sort by a summary";
  const kindsWithOf = [...ROW_KINDS].filter(([, kind]) => kind.takesOf).map(([name]) => name);
  const requirements = {
    under: takesOf === "in place of under" && settings.of && !settings.follow && "a view without `of`",
    sort: !byGroup && needsRows,
    order: needsRows,
    limit: needsRows,
    of: !takesOf && `a \`kind\` of ${quoteAll(kindsWithOf)}`,
    columns: needs("table"),
    describe: needs("list", "text"),
    label: summaries.length === 0 && needs("count"),
  };
  return Object.entries(requirements).flatMap(([key, requirement]) => {
    const at = keys.get(key);
    if (!at || !requirement) return [];
    return diagnose("ignored-key", at, `\`${key}\` has no effect here.`, `it needs ${requirement}`);
  });
}
