import { LIMITS } from "../../platform/limits.js";
import { chooseFrom } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { type Diagnostic, diagnose, type Range, type Reporter, reporter } from "../diagnostic.js";
import { type Expression, nodesOf } from "../expression.js";
import { parseFormula } from "../formula/parse.js";
import { isQuoted, rangeOver, type Span, splitAt, splitItems, subspan, unquote } from "../span.js";
import { fixedText, parseTemplate, type Template } from "../template.js";
import { type Condition, exceedsLimit, parseCondition, templatesOfCondition } from "./condition.js";
import { type Entry, readEntries, readList, readMap } from "./entries.js";
import { checkFieldName } from "./field.js";
import { parseFilter } from "./filter.js";
import { checkSetting, SETTINGS, type ViewSetting } from "./settings.js";

/** The keys of a view, with what each does. */
export const VIEW_KEYS: ReadonlyMap<string, string> = new Map([
  ["kind", "What a row is"],
  ["under", "The folder that the rows come from"],
  [
    "of",
    "The page that the rows come from or link to; for `kind: rows` also a section, a data file or a glob",
  ],
  ["follow", "A field, `links` or `backlinks`: the pages that it leads to from `of`, each with its `depth`"],
  ["pattern", "For `kind: lines`, the regular expression that a line must match"],
  ["search", "Only rows whose page has these words, the best first unless sorted"],
  ["formula", "A computed field: `NAME = EXPRESSION`"],
  ["fill", "Fields whose blank cells continue the one above"],
  ["flatten", "A list field, to give a row for each of its items"],
  ["filter", "Fields and the values that they must have: `{ status: [open, late] }`"],
  ["where", "A condition that must hold: `status != done and due < today`"],
  ["sort", "The fields to sort by, or a summary to sort the groups by: `tier desc, arr`"],
  ["order", "The direction of the sort keys that name none"],
  ["group-by", "The field whose values the rows are grouped by"],
  ["summary", "Figures for each group and in all: `sum(arr), count`"],
  ["having", "A condition that a group's summaries must meet: `count > 1`"],
  ["limit", "At most this many rows, or groups if those are sorted by a summary"],
  ["as", "How the rows are shown"],
  ["columns", "The fields of a table"],
  ["describe", "A field that is shown after each item of a list"],
  ["label", "The words after a count"],
]);

const REPEATABLE = ["where", "formula", "summary", "fill", "flatten", "having"];
const FORMULA_NAME = /^[\p{L}_][\p{L}\p{M}\d_ -]*$/u;

/** `sum(arr)`, or a bare `count`. */
export interface SummarySyntax extends Range {
  readonly name: Span;
  readonly field: Template | undefined;
}

export interface SortKeySyntax {
  readonly field: Template;
  /** The same text, where it has the form of a summary. */
  readonly summary: SummarySyntax | undefined;
  readonly direction: string | undefined;
}

export interface FormulaSyntax {
  readonly name: Span;
  /** Absent if it could not be read. */
  readonly expression: Expression | undefined;
}

export interface ViewSyntax extends Range {
  /** Each key where it first stands. */
  readonly keys: Map<string, Span>;
  kind?: Span;
  readonly settings: Partial<Record<ViewSetting, Template>>;
  readonly formulas: FormulaSyntax[];
  /** Those of `filter` too. All must hold. */
  readonly where: Condition[];
  readonly sort: SortKeySyntax[];
  readonly summaries: SummarySyntax[];
  /** Its fields are summaries, or the field that is grouped by. */
  readonly having: Condition[];
  readonly columns: Template[];
  readonly fill: Template[];
  readonly flatten: Template[];
}

export function parseView(lines: readonly Span[], at: Range, diagnostics: Diagnostic[]): ViewSyntax {
  const view: ViewSyntax = {
    ...rangeOver(at, at),
    keys: new Map(),
    settings: {},
    formulas: [],
    where: [],
    sort: [],
    summaries: [],
    having: [],
    columns: [],
    fill: [],
    flatten: [],
  };
  const report = reporter("bad-view", diagnostics);
  for (const entry of readEntries(lines, report)) {
    const { key } = entry;
    if (!view.keys.has(key.text)) view.keys.set(key.text, key);
    else if (!REPEATABLE.includes(key.text)) {
      report(key, `${quote(key.text)} is given twice.`);
      continue;
    }
    applyEntry(view, entry, diagnostics);
  }
  if (lines.length === 0) report(at, "The view is empty.", "start with `kind: pages`");
  const lists = [view.columns, view.formulas, view.sort, view.summaries, view.fill, view.flatten];
  if (
    exceedsLimit([...view.where, ...view.having]) ||
    lists.some(({ length }) => length > LIMITS.conditions)
  ) {
    const message = `A view holds at most ${LIMITS.conditions} conditions, and as many columns, formulas, sort keys and summaries.`;
    diagnostics.push(diagnose("too-large", at, message));
  }
  return view;
}

function applyEntry(view: ViewSyntax, entry: Entry, diagnostics: Diagnostic[]): void {
  const { key, value, nested } = entry;
  const report = reporter("bad-view", diagnostics);
  const items = (): Span[] => readList(entry, report).flatMap(splitItems);
  if (!VIEW_KEYS.has(key.text)) {
    const hint = ["input", "op", "arg"].includes(key.text)
      ? "the rest of the block after `view:` is the view, so move this line above it"
      : chooseFrom(key.text, [...VIEW_KEYS.keys()]);
    report(key, `${quote(key.text)} is not a key of a view.`, hint);
    return;
  }
  if (unquote(value).text === "" && nested.length === 0) {
    report(key, `${quote(key.text)} has no value.`);
    return;
  }
  switch (key.text) {
    case "filter":
      for (const test of readMap(entry, report)) view.where.push(...parseFilter(test, report));
      return;
    case "where":
    case "having":
      for (const item of readList(entry, report)) {
        const condition = parseCondition(unquote(item), report);
        if (condition) view[key.text].push(condition);
      }
      return;
    case "formula":
      for (const item of readList(entry, report)) addFormula(view, unquote(item), diagnostics);
      return;
    case "columns":
    case "fill":
    case "flatten":
      for (const field of items().map(unquote)) {
        checkFieldName(field, report);
        view[key.text].push(parseTemplate(field));
      }
      return;
    case "sort":
      for (const item of items()) addSortKey(view, item, report);
      return;
    case "summary":
      for (const item of items().map(unquote)) {
        const summary = parseSummary(item);
        if (summary) view.summaries.push(summary);
        else
          report(
            item,
            `${quote(item.text)} is not a summary.`,
            "write, for example, `summary: sum(arr), count`",
          );
      }
      return;
    default:
      applySetting(view, entry, report);
  }
}

function applySetting(view: ViewSyntax, { key, value: typed, nested }: Entry, report: Reporter): void {
  const setting = SETTINGS.find((name) => name === key.text);
  // In a search, quotes make a phrase.
  const value = setting === "search" ? typed : unquote(typed);
  const template = parseTemplate(value);
  if (nested.length > 0) report(key, `${quote(key.text)} takes one value, on the same line.`);
  else if (!setting) view.kind = value;
  else if (fixedText(template) === undefined || checkSetting(setting, value, report, isQuoted(typed)))
    view.settings[setting] = template;
}

function addFormula(view: ViewSyntax, source: Span, diagnostics: Diagnostic[]): void {
  const [name, expression] = splitAt(source, "=") ?? [];
  const hint = "write, for example, `formula: margin = arr - cost`";
  if (name && expression && FORMULA_NAME.test(name.text) && !expression.text.startsWith("="))
    view.formulas.push({ name, expression: parseFormula(expression, "bad-view", diagnostics) });
  else
    diagnostics.push(
      diagnose("bad-view", source, `${quote(source.text)} is not \`NAME = EXPRESSION\`.`, hint),
    );
}

function addSortKey(view: ViewSyntax, typed: Span, report: Reporter): void {
  const item = unquote(typed);
  const direction = /\s(asc|desc)$/i.exec(item.text);
  const typedName = direction ? subspan(item, 0, direction.index) : item;
  const name = unquote(typedName);
  const isWhole = isQuoted(typedName) || (!direction && isQuoted(typed));
  const field = parseTemplate(name);
  if (fixedText(field) !== undefined && !checkSetting("sort", name, report, isWhole)) return;
  view.sort.push({ field, summary: parseSummary(name), direction: direction?.[1]?.toLowerCase() });
}

export function parseSummary(source: Span): SummarySyntax | undefined {
  const [, name] = /^(\w+)(?: ?\(.*\))?$/.exec(source.text) ?? [];
  if (name === undefined) return undefined;
  const field = source.text === name ? undefined : unquote(subspan(source, source.text.indexOf("(") + 1, -1));
  return {
    ...rangeOver(source, source),
    name: subspan(source, 0, name.length),
    field: field?.text && field.text !== "*" ? parseTemplate(field) : undefined,
  };
}

/** The slots that name a field. */
export function fieldTemplatesOf(view: ViewSyntax): Template[] {
  const { settings, columns, fill, flatten, sort, summaries } = view;
  const slots = [
    settings["group-by"],
    settings.describe,
    ...columns,
    ...fill,
    ...flatten,
    ...[...sort, ...summaries].map(({ field }) => field),
  ];
  return slots.filter((slot) => slot !== undefined);
}

/** Every slot that a placeholder can stand in. */
export function templatesOfView(view: ViewSyntax): Template[] {
  const inputs = view.formulas
    .flatMap(({ expression }) => (expression ? nodesOf(expression) : []))
    .flatMap((node): Template[] => {
      if (node.kind !== "input") return [];
      const range = rangeOver(node, node);
      return [{ ...range, parts: [{ ...range, name: node.name, source: `{{${node.name}}}` }] }];
    });
  const slots = [
    ...Object.values(view.settings),
    ...fieldTemplatesOf(view),
    ...[...view.where, ...view.having].flatMap(templatesOfCondition),
  ];
  return [...new Set(slots), ...inputs];
}
