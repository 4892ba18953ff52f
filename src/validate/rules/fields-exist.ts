import { once } from "es-toolkit";
import type { Reader } from "../../brain/reader.js";
import { diagnose, inPage, type PageDiagnostic } from "../../parser/diagnostic.js";
import type { Span } from "../../parser/span.js";
import { fixedStart } from "../../parser/template.js";
import type { InputSyntax } from "../../parser/tool/input.js";
import { testsOf } from "../../parser/view/condition.js";
import { fieldTemplatesOf, type ViewSyntax } from "../../parser/view/view.js";
import { textAt } from "../../parser/yaml-fields.js";
import { didYouMean, type Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { formulaLanguage } from "../../query/bases/languages.js";
import { type Context, contextFor } from "../../query/context.js";
import { pageRows, type Row } from "../../query/rows/row.js";
import { hasField, nearestField } from "../../query/unknown-fields.js";
import { fillingsOf } from "../../tools/choices.js";
import { kindOf, summaryNamed, summarySortedBy } from "../../views/view/check-view.js";
import { labelOf } from "../../views/view/lower-summaries.js";
import type { Read, Rule } from "../rule.js";
import { builtInFields, kindWithOwnFields, tableRowsOf } from "../sample-rows.js";

/** Warns of a field that no row has only if a similar name exists, since pages may get a new field later. */
export const fieldsExist: Rule = async ({ reader, reads }) => {
  const findingsByKind = new Map<string, Finding>();
  const diagnostics: PageDiagnostic[] = [];
  for (const { path, step, inputs } of reads) {
    if (step.kind === "use") continue;
    const view = step.kind === "view" ? step.view : undefined;
    const kind = view ? kindOf(view) : "pages";
    const formulas = view?.formulas.map(({ name }) => name.text.toLowerCase()) ?? [];
    const builtIn = ["title", ...(view ? builtInFields(view) : [])];
    const inTables = view && kind === "rows" && columnFinder(view, path, reader);
    for (const field of fieldsOf(step, inputs)) {
      const name = field.text.toLowerCase().replace(/^formula\./, "");
      const isComputed = formulas.some((formula) => `${name}.`.startsWith(`${formula}.`));
      if (name.startsWith("file.") || builtIn.includes(name) || isComputed) continue;
      const key = `${kind} ${field.text}`;
      if (!inTables && !findingsByKind.has(key))
        findingsByKind.set(key, await findField(field.text, kind, reader));
      const { exists, hint: near } = (inTables ? await inTables(field.text) : findingsByKind.get(key)) ?? {};
      const hint = !exists && (near ?? didYouMean(field.text, [...formulas, ...builtIn]));
      const message = `No ${inTables ? "row" : "page"} has the field ${quote(field.text)}.`;
      if (hint) diagnostics.push(inPage(path, diagnose("unknown-field", field, message, hint)));
    }
  }
  return diagnostics;
};

interface Finding {
  readonly exists: boolean;
  readonly hint?: Hint | undefined;
}

function findAmong(rows: readonly Row[], field: string, context: Context): Finding {
  return hasField(rows, field, context)
    ? { exists: true }
    : { exists: false, hint: nearestField(rows, field, context) };
}

async function findField(field: string, kindName: string, reader: Reader): Promise<Finding> {
  // Most fields are settled here, without waiting for git's history as a context does.
  if ((await reader.pages()).some(({ fields }) => textAt(fields, field))) return { exists: true };
  const context = await freshContext(reader, "");
  const pages = pageRows(context.pages);
  if (hasField(pages, field, context)) return { exists: true };
  const own = (await kindWithOwnFields(kindName)?.rows({}, context)) ?? [];
  return findAmong([...pages, ...own], field, context);
}

/** With no row to look at, any name may be a header. */
function columnFinder(view: ViewSyntax, home: string, reader: Reader): (field: string) => Promise<Finding> {
  const load = once(async () => tableRowsOf(view, await freshContext(reader, home)));
  return async (field) => {
    const rows = await load();
    return rows.length > 0 ? findAmong(rows, field, await freshContext(reader, home)) : { exists: true };
  };
}

/** A new reader has a new budget, so a brain with many views cannot use it up. */
function freshContext(reader: Reader, home: string): Promise<Context> {
  return contextFor(reader.on(reader.today), home);
}

function fieldsOf(step: Exclude<Read["step"], { kind: "use" }>, inputs: readonly InputSyntax[]): Span[] {
  const tested = (step.kind === "view" ? step.view.where : step.where)
    .flatMap(testsOf)
    .map(({ field }) => field);
  if (step.kind === "lookup") return tested;
  const { view } = step;
  const inHaving = view.having.flatMap(testsOf).flatMap(({ field }) => summaryNamed(field) ?? []);
  const summaries = [
    ...view.summaries,
    ...inHaving,
    ...view.sort.flatMap((key) => summarySortedBy(key, view) ?? []),
  ];
  const sort = view.sort.filter((key) => !summarySortedBy(key, view));
  const labels = summaries.map((summary) => labelOf(summary, new Map()));
  const { follow } = view.settings;
  const followed = follow && !/^backlinks$/i.test(fixedStart(follow)) ? [follow] : [];
  const named = [...fieldTemplatesOf({ ...view, sort, summaries }), ...followed]
    .flatMap((template) => fillingsOf(template, inputs))
    .map((template) => ({ ...template, text: fixedStart(template) }))
    .filter(({ text }) => !labels.includes(text));
  const computed = view.formulas.flatMap(({ expression }) =>
    expression ? formulaLanguage.fieldsIn(expression) : [],
  );
  return [...named, ...tested, ...computed];
}
