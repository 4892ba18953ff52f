import type { BaseView, Ordering } from "../../parser/base/base.js";
import { type Part, propertyPart } from "../../parser/base/part.js";
import { type Diagnostic, PAGE_START } from "../../parser/diagnostic.js";
import type { Expression } from "../../parser/expression.js";
import { quote } from "../../platform/text.js";
import { basesLanguage } from "../../query/bases/languages.js";
import { summaryOf } from "../../query/bases/summaries.js";
import type { Context, Term } from "../../query/context.js";
import type { Language } from "../../query/language.js";
import type { SortKey, Step } from "../../query/plan.js";
import { noteUnreadable } from "../../query/rows/pages.js";
import { pageRows, type Row } from "../../query/rows/row.js";
import type { Query } from "../run-query.js";
import { type CheckedBase, selectingParts } from "./check-base.js";

/** A property that no page has needs no note in a column, where it shows as empty cells. */
export const shownLanguage: Language = {
  ...basesLanguage,
  checkValues: () => [],
  fieldsIn: () => [],
  watches: () => false,
};

const FILE_NAME = propertyPart("file.name", PAGE_START);
const FILE_LINK: Expression = {
  ...PAGE_START,
  kind: "method",
  object: { ...PAGE_START, kind: "name", name: "file" },
  name: { ...PAGE_START, text: "asLink" },
  args: [],
};

/** Says that something is left out of the result, and why. */
type LeaveOut = (what: string, diagnostic: Diagnostic) => void;

/** For a view with no error in what selects its rows. Every layout is a table, since a card is a row too. */
export function lowerBase(base: CheckedBase, view: BaseView, home: string, leaveOut: LeaveOut): Query {
  const filters = [...base.filters, ...view.filters];
  const deciding = base.reachedFrom([
    ...base.filters,
    ...selectingParts(view),
    ...view.summaries.map(({ property }) => property),
  ]);
  const termOf = (part: Part, label = displayName(part, base)): Term => ({
    expression: part.expression,
    language: deciding.has(part) ? basesLanguage : shownLanguage,
    label,
  });
  const sortKey = ({ property, isDescending }: Ordering): SortKey => ({
    term: termOf(property),
    isDescending,
  });

  const summaries = view.summaries.flatMap(({ property, summary: name }) => {
    const label = `${name.text}(${displayName(property, base)})`;
    const summary = base.diagnosticIn([property]) ?? base.summary(name);
    if (!("code" in summary)) return summaryOf(summary, termOf(property), label);
    leaveOut(`The summary ${quote(label)}`, summary);
    return [];
  });
  const columns = (view.columns.some(namesFile) ? view.columns : [FILE_NAME, ...view.columns]).flatMap(
    (column) => {
      const term = termOf(column);
      const diagnostic = base.diagnosticIn([column]);
      if (!diagnostic) return namesFile(column) ? { ...term, expression: FILE_LINK } : term;
      leaveOut(`The column ${quote(term.label)}`, diagnostic);
      return [];
    },
  );
  const [keepGroups, group] = view.groupBy ? groupSteps(sortKey(view.groupBy), view.groupOrder) : [[], []];
  const steps: Step[] = [
    ...[...base.formulas].map(([name, part]): Step => ({ kind: "compute", name, term: termOf(part, name) })),
    ...filters.map((part): Step => ({ kind: "filter", terms: [termOf(part, part.text)] })),
    ...keepGroups,
    { kind: "sort", keys: [...view.sort, { property: FILE_NAME, isDescending: false }].map(sortKey) },
    { kind: "limit", count: view.limit ?? Number.POSITIVE_INFINITY, of: "rows" },
    ...group,
    { kind: "summarize", summaries },
  ];
  return {
    plan: { source: allPages, steps, columns },
    home,
    style: "table",
    noun: "page",
    showsGroups: true,
    showsPaths: true,
  };
}

/** Unlike a view, a base may list the page that it is on. */
function allPages(context: Context): readonly Row[] {
  noteUnreadable(context.pages, context);
  return pageRows(context.pages);
}

function namesFile({ text }: Part): boolean {
  return text === "file.name" || text === "file.basename";
}

function displayName({ text }: Part, { displayNames }: CheckedBase): string {
  return displayNames.get(text) ?? text.replace(/^(note|formula)\./, "");
}

/** No property can have this name. */
const GROUP_KEY = "";

/** What comes before the limit, and what after it. */
function groupSteps({ term, isDescending }: SortKey, order: readonly string[] | undefined): [Step[], Step[]] {
  const texts = order?.map((text): Expression => ({ ...PAGE_START, kind: "literal", type: "text", text }));
  const ranked = (key: Expression): Term => ({
    ...term,
    language: shownLanguage,
    expression: texts
      ? { ...PAGE_START, kind: "operator", operator: "position", operands: [key, ...texts] }
      : key,
  });
  const byKey = {
    term: ranked({ ...PAGE_START, kind: "name", name: GROUP_KEY }),
    isDescending: isDescending && !order,
  };
  return [
    order ? [{ kind: "filter", terms: [ranked(term.expression)] }] : [],
    [
      { kind: "group", name: GROUP_KEY, term, spreadsLists: false },
      { kind: "sort", keys: [byKey] },
    ],
  ];
}
