import type { CodeToolHost } from "../code-tools/host.js";
import { diagnose, inPage, PAGE_START } from "../parser/diagnostic.js";
import { brainPathOf } from "../platform/paths.js";
import { oneLine } from "../platform/text.js";
import type { Report } from "./report.js";

/** Adds an error for each code tool that does not load. One outside the brain is shown by its absolute path. */
export async function withCodeToolErrors(report: Report, host: CodeToolHost, root: string): Promise<Report> {
  const errors = (await host.list())
    .filter(({ status }) => status === "error")
    .map(({ path, problem: reason = "" }) =>
      inPage(brainPathOf(root, path) ?? path, diagnose("bad-code-tool", PAGE_START, oneLine(reason))),
    );
  return { ...report, diagnostics: [...errors, ...report.diagnostics] };
}
