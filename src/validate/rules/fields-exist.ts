import type { Reader } from "../../brain/reader.js";
import { diagnose, inPage, type PageDiagnostic } from "../../parser/diagnostic.js";
import type { Span } from "../../parser/span.js";
import { fixedStart } from "../../parser/template.js";
import type { InputSyntax } from "../../parser/tool/input.js";
import { testsOf } from "../../parser/view/condition.js";
import { fieldTemplatesOf } from "../../parser/view/view.js";
import { textAt } from "../../parser/yaml-fields.js";
import { didYouMean, type Hint } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { formulaLanguage } from "../../query/bases/languages.js";
import { contextFor } from "../../query/context.js";
import { ROW_KINDS } from "../../query/rows/kinds.js";
import { pageRows, type RowKind } from "../../query/rows/row.js";
import { hasField, nearestField } from "../../query/unknown-fields.js";
import { fillingsOf } from "../../tools/choices.js";
import { kindOf, summarySortedBy } from "../../views/view/check-view.js";
import { labelOf } from "../../views/view/lower-view.js";
import type { Read, Rule } from "../rule.js";

/** A field that no row has, but that is spelt much like one, is a typo. Any other may be yet to come. */
export const fieldsExist: Rule = async ({ reader, reads }) => {
  const hints = new Map<string, Hint | undefined | false>();
  const diagnostics: PageDiagnostic[] = [];
  for (const { path, step, inputs } of reads) {
    if (step.kind === "use") continue;
    const kind = step.kind === "view" ? kindOf(step.view) : "pages";
    const formulas =
      step.kind === "view" ? step.view.formulas.map(({ name }) => name.text.toLowerCase()) : [];
    for (const field of fieldsOf(step, inputs)) {
      const name = field.text.toLowerCase().replace(/^formula\./, "");
      if (name.startsWith("file.") || formulas.some((formula) => `${name}.`.startsWith(`${formula}.`)))
        continue;
      const key = `${kind} ${field.text}`;
      if (!hints.has(key)) hints.set(key, await hintFor(field.text, ROW_KINDS.get(kind), reader));
      const hint = hints.get(key) ?? didYouMean(field.text, formulas);
      if (hint)
        diagnostics.push(
          inPage(path, diagnose("unknown-field", field, `No page has the field ${quote(field.text)}.`, hint)),
        );
    }
  }
  return diagnostics;
};

/** `false` if some row has the field. */
async function hintFor(
  field: string,
  kind: RowKind | undefined,
  reader: Reader,
): Promise<Hint | undefined | false> {
  // Most fields are settled here, without waiting for git's history as a context does.
  if (field === "title" || kind?.fields.includes(field.toLowerCase())) return false;
  if ((await reader.pages()).some(({ fields }) => textAt(fields, field))) return false;
  // Each search for a field has a call's budget to itself.
  const context = await contextFor(reader.on(reader.today), "");
  const pages = pageRows(context.pages);
  if (hasField(pages, field, context)) return false;
  const rows = kind?.fields.length ? [...pages, ...(await kind.rows({}, context))] : pages;
  if (rows !== pages && hasField(rows, field, context)) return false;
  return nearestField(rows, field, context) ?? didYouMean(field, kind?.fields ?? []);
}

function fieldsOf(step: Exclude<Read["step"], { kind: "use" }>, inputs: readonly InputSyntax[]): Span[] {
  const tested = (step.kind === "view" ? step.view.where : step.where)
    .flatMap(testsOf)
    .map(({ field }) => field);
  if (step.kind === "lookup") return tested;
  const { view } = step;
  const summaries = [...view.summaries, ...view.sort.flatMap((key) => summarySortedBy(key, view) ?? [])];
  const sort = view.sort.filter((key) => !summarySortedBy(key, view));
  const labels = summaries.map((summary) => labelOf(summary, new Map()));
  const named = fieldTemplatesOf({ ...view, sort, summaries })
    .flatMap((template) => fillingsOf(template, inputs))
    .map((template) => ({ ...template, text: fixedStart(template) }))
    .filter(({ text }) => !labels.includes(text));
  const computed = view.formulas.flatMap(({ expression }) =>
    expression ? formulaLanguage.fieldsIn(expression) : [],
  );
  return [...named, ...tested, ...computed];
}
