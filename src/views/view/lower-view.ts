import { fillPattern } from "../../parser/pattern.js";
import { fill, fixedText, type Template, type Values, vanishes } from "../../parser/template.js";
import { checkSetting, type ViewSetting } from "../../parser/view/settings.js";
import type { SummarySyntax, ViewSyntax } from "../../parser/view/view.js";
import { RequestError } from "../../platform/errors.js";
import { formulaLanguage } from "../../query/bases/languages.js";
import type { SortKey, Step } from "../../query/plan.js";
import { ROW_KINDS } from "../../query/rows/kinds.js";
import { pages } from "../../query/rows/pages.js";
import { callTerm, fieldTerm } from "../../query/view/language.js";
import type { ViewStyle } from "../../results/result.js";
import { asPlainWords } from "../../search/query.js";
import type { Query } from "../run-query.js";
import { type Arguments, listIn, pageRefsOf } from "./arguments.js";
import { bindConditions, filterSteps } from "./bind-condition.js";
import { defaultStyleOf, kindOf, summarySortedBy } from "./check-view.js";
import { lowerColumns } from "./lower-columns.js";
import { followStep, startAt } from "./lower-follow.js";
import { labelOf, lowerHaving, lowerSummaries } from "./lower-summaries.js";
import { bindFolder, bindPage } from "./path-slots.js";

/** Puts a call's values into a view that has no errors. They are data from here on, and nothing parses them. */
export function lowerView(view: ViewSyntax, given: Arguments, home: string): Query {
  const { values, inputs } = given;
  const { settings } = view;
  const kindName = kindOf(view);
  const kind = ROW_KINDS.get(kindName) ?? pages;
  const setting = (key: ViewSetting): string | undefined => bindSetting(key, settings[key], values);
  const style =
    kindName === "count" ? "count" : ((setting("as")?.toLowerCase() ?? defaultStyleOf(view)) as ViewStyle);
  const fieldsIn = (templates: readonly Template[]): string[] =>
    templates.filter((template) => !vanishes(template, values)).map((template) => fill(template, values));
  const list = settings.of && listIn(settings.of, given);
  const of = list ? pageRefsOf(list.items) : settings.of && bindPage(settings.of, values, home);
  const { pattern } = settings;
  const extent = {
    under: settings.under && bindFolder(settings.under, values, home),
    of: of ?? (settings.follow && startAt(home)),
    pattern: pattern && !vanishes(pattern, values) ? fillPattern(pattern, values) : undefined,
  };
  const words = bindSetting("search", settings.search, asSearchWords(values))?.trim();
  const groupBy = setting("group-by");
  const order = orderOf(view, values, { groupBy, isDescending: setting("order")?.toLowerCase() === "desc" });
  const having = lowerHaving(groupBy === undefined ? [] : bindConditions(view.having, given), values);
  const summaries = lowerSummaries([...view.summaries, ...order.summaries, ...having.summaries], values);
  const count = Number(setting("limit") ?? Number.POSITIVE_INFINITY);

  const where = bindConditions(view.where, given);
  const steps = computeSteps(view);
  if (settings.follow) steps.push(followStep(setting("follow"), where, extent.under, view));
  for (const name of fieldsIn(view.fill)) steps.push({ kind: "fill", name, term: fieldTerm(name, view) });
  for (const name of fieldsIn(view.flatten))
    steps.push({ kind: "flatten", name, term: fieldTerm(name, view), needsItem: true });
  steps.push(...filterSteps(where));
  // Only in a plain ranked list can a reader tell a partial match, by its place and its mark.
  const needsEveryWord =
    style === "count" || groupBy !== undefined || summaries.length + order.rows.length > 0;
  if (words) steps.push({ kind: "search", words, needsEveryWord });
  const keepsOrder = words !== undefined || kind.isOrdered || list || settings.follow;
  const byTitle = {
    term: callTerm("title", [], view),
    isDescending: order.rows.length === 0 && order.isDescending,
  };
  if (style !== "count")
    steps.push({ kind: "sort", keys: keepsOrder ? order.rows : [...order.rows, byTitle] });
  if (groupBy !== undefined)
    steps.push({ kind: "group", name: groupBy, term: fieldTerm(groupBy, view), spreadsLists: true });
  steps.push(...having.steps, { kind: "summarize", summaries });
  if (order.groups.length > 0) steps.push({ kind: "sort", keys: order.groups });
  if (order.summaries.length > 0) steps.push({ kind: "limit", count, of: "rows" });
  else if (style !== "count") steps.push({ kind: "limit", count, of: "members" });

  const { columns, ...display } = lowerColumns(
    view,
    kind,
    style,
    fieldsIn(view.columns),
    setting("describe"),
  );
  return {
    plan: { source: (context) => kind.rows(extent, context), steps, columns },
    ...display,
    home,
    inputs,
    style,
    noun: steps.some((step) => step.kind === "flatten") ? "row" : kind.noun,
    label: setting("label"),
    showsGroups: true,
    showsPaths: false,
  };
}

/** A value is search words. Only the author's own quotes make a phrase, and only their dashes an exclusion. */
export function asSearchWords(values: Values): Values {
  return new Map([...values].map(([name, value]) => [name, asPlainWords(value)]));
}

function bindSetting(
  key: ViewSetting | "sort",
  template: Template | undefined,
  values: Values,
): string | undefined {
  if (!template || vanishes(template, values)) return undefined;
  const text = fill(template, values);
  if (fixedText(template) !== undefined) return text;
  checkSetting(key, { ...template, text }, (_, message) => {
    throw new RequestError(message);
  });
  return text;
}

function computeSteps({ formulas }: ViewSyntax): Step[] {
  return formulas.flatMap(({ name: { text: name }, expression }) =>
    expression ? { kind: "compute", name, term: { expression, language: formulaLanguage, label: name } } : [],
  );
}

interface Order {
  readonly isDescending: boolean;
  readonly rows: SortKey[];
  readonly groups: SortKey[];
  /** Those that the groups are sorted by. */
  readonly summaries: SummarySyntax[];
}

function orderOf(
  view: ViewSyntax,
  values: Values,
  { groupBy, isDescending }: { readonly groupBy: string | undefined; readonly isDescending: boolean },
): Order {
  const order: Order = { isDescending, rows: [], groups: [], summaries: [] };
  for (const key of view.sort) {
    const direction = { isDescending: key.direction ? key.direction === "desc" : isDescending };
    if (vanishes(key.field, values)) continue;
    // A caller may choose among the summaries that the author wrote.
    const chosen = view.summaries.find((summary) => labelOf(summary, values) === fill(key.field, values));
    const summary = chosen ?? summarySortedBy(key, view);
    if (summary) {
      if (groupBy === undefined) continue;
      order.summaries.push(summary);
      order.groups.push({ term: fieldTerm(labelOf(summary, values), summary), ...direction });
      continue;
    }
    const field = bindSetting("sort", key.field, values) ?? "";
    order.rows.push({ term: fieldTerm(field, key.field), ...direction });
    if (key.direction && field.toLowerCase() === groupBy?.toLowerCase())
      order.groups.push({ term: fieldTerm(groupBy, view), ...direction });
  }
  return order;
}
