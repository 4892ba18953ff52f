import { fill, type Template, type Values, vanishes } from "../../parser/template.js";
import { checkSetting, type ViewSetting } from "../../parser/view/settings.js";
import type { SummarySyntax, ViewSyntax } from "../../parser/view/view.js";
import { RequestError } from "../../platform/errors.js";
import { formulaLanguage } from "../../query/bases/languages.js";
import type { Term } from "../../query/context.js";
import type { SortKey, Step, Summary } from "../../query/plan.js";
import { ROW_KINDS } from "../../query/rows/kinds.js";
import { pages } from "../../query/rows/pages.js";
import { callTerm, fieldTerm } from "../../query/view/language.js";
import { SUMMARIES } from "../../query/view/summaries.js";
import type { ViewStyle } from "../../results/result.js";
import { asPlainWords } from "../../search/query.js";
import type { Query } from "../run-query.js";
import type { Arguments } from "./arguments.js";
import { bindConditions, filterSteps } from "./bind-condition.js";
import { kindOf, summarySortedBy } from "./check-view.js";
import { bindFolder, bindPage } from "./path-slots.js";

/** Puts a call's values into a view that has no errors. They are data from here on, and nothing parses them. */
export function lowerView(view: ViewSyntax, given: Arguments, home: string): Query {
  const { values, inputs } = given;
  const { settings } = view;
  const kindName = kindOf(view);
  const kind = ROW_KINDS.get(kindName) ?? pages;
  const setting = (key: ViewSetting): string | undefined => bindSetting(key, settings[key], values);
  const style = kindName === "count" ? "count" : ((setting("as")?.toLowerCase() ?? "list") as ViewStyle);
  const extent = {
    under: settings.under && bindFolder(settings.under, values, home),
    of: settings.of && bindPage(settings.of, values, home),
  };
  const words = bindSetting("search", settings.search, asSearchWords(values))?.trim();
  const groupBy = setting("group-by");
  const order = orderOf(view, values, { groupBy, isDescending: setting("order")?.toLowerCase() === "desc" });
  const summaries = [...view.summaries, ...order.summaries].flatMap((summary) =>
    lowerSummary(summary, values),
  );
  const count = Number(setting("limit") ?? Number.POSITIVE_INFINITY);

  const steps: Step[] = [...computeSteps(view), ...filterSteps(bindConditions(view.where, given))];
  // Only in a plain ranked list can a reader tell a partial match, by its place and its mark.
  const needsEveryWord =
    style === "count" || groupBy !== undefined || summaries.length + order.rows.length > 0;
  if (words) steps.push({ kind: "search", words, needsEveryWord });
  const keepsOrder = words !== undefined || kind.isOrdered;
  const byTitle = {
    term: callTerm("title", [], view),
    isDescending: order.rows.length === 0 && order.isDescending,
  };
  if (style !== "count")
    steps.push({ kind: "sort", keys: keepsOrder ? order.rows : [...order.rows, byTitle] });
  if (groupBy !== undefined)
    steps.push({ kind: "group", name: groupBy, term: fieldTerm(groupBy, view), spreadsLists: true });
  steps.push({
    kind: "summarize",
    summaries: [...new Map(summaries.map((summary) => [summary.label, summary])).values()],
  });
  if (order.groups.length > 0) steps.push({ kind: "sort", keys: order.groups });
  if (order.summaries.length > 0) steps.push({ kind: "limit", count, of: "rows" });
  else if (style !== "count") steps.push({ kind: "limit", count, of: "members" });

  const describe = setting("describe");
  const named = view.columns
    .filter((column) => !vanishes(column, values))
    .map((column) => fill(column, values));
  const fields =
    style === "table" ? (named.length > 0 ? named : kind.columns) : describe === undefined ? [] : [describe];
  return {
    plan: {
      source: (context) => kind.rows(extent, context),
      steps,
      columns: fields.map((field) => (style === "table" ? columnTerm : fieldTerm)(field, view)),
    },
    home,
    inputs,
    style,
    noun: kind.noun,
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

/** A table's `title` is a link, unless a formula has that name. */
function columnTerm(field: string, view: ViewSyntax): Term {
  const isTitle = (name: string): boolean => name.toLowerCase() === "title";
  return isTitle(field) && !view.formulas.some(({ name }) => isTitle(name.text))
    ? { ...callTerm("link", [], view), label: field }
    : fieldTerm(field, view);
}

export function labelOf({ name, field }: SummarySyntax, values: Values): string {
  return name.text.toLowerCase() + (field ? `(${fill(field, values)})` : "");
}

function lowerSummary(summary: SummarySyntax, values: Values): Summary[] {
  const { name, field } = summary;
  const known = SUMMARIES.get(name.text.toLowerCase());
  if (!known || (field && vanishes(field, values))) return [];
  const label = labelOf(summary, values);
  const term = field ? fieldTerm(fill(field, values), field) : callTerm("link", [], summary);
  return [
    {
      label,
      term,
      reduce: (column, rows, context) =>
        known.reduce({ label, field: term.label, values: column, rows, context }),
    },
  ];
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
