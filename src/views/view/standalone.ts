import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import type { Fence } from "../../parser/body.js";
import { byPosition, type Diagnostic, diagnose, isError, type Range } from "../../parser/diagnostic.js";
import { directiveLines, type Span } from "../../parser/span.js";
import { placeholdersOf } from "../../parser/template.js";
import { parseView, templatesOfView, type ViewSyntax } from "../../parser/view/view.js";
import { LIMITS } from "../../platform/limits.js";
import { formatNumber, quote } from "../../platform/text.js";
import { dateOfDay } from "../../query/clock.js";
import type { ViewResult } from "../../results/result.js";
import { runQuery } from "../run-query.js";
import { checkView } from "./check-view.js";
import { lowerView } from "./lower-view.js";

// A view outside a tool, which takes no inputs: in an `okf-view` fence, or given to `query_pages`.

interface StandaloneView {
  /** Absent if the view has errors. */
  readonly syntax: ViewSyntax | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export function compileView(lines: readonly Span[], at: Range): StandaloneView {
  const diagnostics: Diagnostic[] = [];
  const syntax = parseView(lines, at, diagnostics);
  checkView(syntax, diagnostics);
  for (const placeholder of templatesOfView(syntax).flatMap(placeholdersOf)) {
    const message = `${quote(placeholder.source)} has no value here, since only a tool takes inputs.`;
    if (placeholder.name !== "today") diagnostics.push(diagnose("unknown-placeholder", placeholder, message));
  }
  return {
    syntax: diagnostics.some(isError) ? undefined : syntax,
    diagnostics: diagnostics.sort(byPosition),
  };
}

/** The `okf-view` fences of a page. One past the limit is reported, and the rest stay as typed. */
export function viewFences({ fences }: Page): (StandaloneView & { readonly fence: Fence })[] {
  const views = fences.filter(({ language }) => language === "okf-view").slice(0, LIMITS.viewsInPage + 1);
  return views.map((fence, index) => {
    if (index < LIMITS.viewsInPage && fence.source.length <= LIMITS.viewCharacters)
      return { fence, ...compileView(directiveLines(fence.source, fence.line + 1, fence.column), fence) };
    const message = `A page computes at most ${LIMITS.viewsInPage} views, of at most ${formatNumber(LIMITS.viewCharacters)} characters each.`;
    return { fence, syntax: undefined, diagnostics: [diagnose("too-large", fence, message)] };
  });
}

export function runView(reader: Reader, view: ViewSyntax, home: string, offset = 0): Promise<ViewResult> {
  const { today } = reader;
  const given = { values: new Map([["today", today]]), inputs: new Map([["today", dateOfDay(today)]]) };
  return runQuery(reader, lowerView(view, given, home), offset);
}
