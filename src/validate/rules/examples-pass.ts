import { inPage, type PageDiagnostic } from "../../parser/diagnostic.js";
import { runExamples } from "../../tools/examples.js";
import type { Rule } from "../rule.js";

/** Every `tool-test` block of a served tool passes. A tool that is not served is never run, not even here. */
export const examplesPass: Rule = async ({ reader, candidates }) => {
  const diagnostics: PageDiagnostic[] = [];
  for (const { tool, verdict } of candidates) {
    if (!tool || verdict.kind !== "admitted") continue;
    diagnostics.push(...(await runExamples(reader, tool)).map((failure) => inPage(tool.path, failure)));
  }
  return diagnostics;
};
