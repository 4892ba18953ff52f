import * as lsp from "vscode-languageserver/node";
import type { Diagnostic, Severity } from "../parser/diagnostic.js";
import { withHint } from "../platform/suggest.js";
import type { Candidate } from "../tools/admit.js";
import { candidatesOf } from "../tools/toolbox.js";
import { inCleanText } from "../validate/rule.js";
import { examplesPass } from "../validate/rules/examples-pass.js";
import { checkPage } from "../validate/validate.js";
import { toLspRange } from "./ranges.js";
import type { OpenPage } from "./workspace.js";

const SEVERITIES: Record<Severity, lsp.DiagnosticSeverity> = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
};

export function candidateOf({ snapshot, page }: OpenPage): Candidate | undefined {
  if (!snapshot.reader.isToolPage(page)) return undefined;
  return candidatesOf(snapshot).find((candidate) => candidate.page === page);
}

/** All that `validate` says of a page without running its examples. */
export function checkText(open: OpenPage): Promise<Diagnostic[]> {
  const candidate = candidateOf(open);
  const tool = candidate?.tool && { ...candidate.tool, examples: [] };
  return checkPage(open.snapshot.reader, open.page, candidate && { ...candidate, tool });
}

export async function checkExamples(open: OpenPage): Promise<Diagnostic[]> {
  const candidate = candidateOf(open);
  const subject = { reader: open.snapshot.reader, pages: [open.page], bases: [], reads: [] };
  return candidate ? inCleanText(examplesPass)({ ...subject, candidates: [candidate] }) : [];
}

export function toLspDiagnostic(diagnostic: Diagnostic): lsp.Diagnostic {
  const { code, severity, message, hint } = diagnostic;
  return {
    range: toLspRange(diagnostic),
    severity: SEVERITIES[severity],
    code,
    source: "pagetools",
    message: withHint(message, hint),
  };
}
