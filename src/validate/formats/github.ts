import { isAbsolute, posix } from "node:path";
import { withHint } from "../../platform/suggest.js";
import { type Report, summarize } from "../report.js";

const COMMANDS = { error: "error", warning: "warning", info: "notice" };

/** GitHub Actions annotations. They name files from the checkout, where the brain is at `folder`. */
export function formatGithub(report: Report, folder: string): string {
  const annotations = report.diagnostics.map((diagnostic) => {
    const { severity, path, line, column, endLine, endColumn, code, message, hint } = diagnostic;
    const file = (isAbsolute(path) ? path : posix.join(folder, path)).replace(
      /[%\r\n:,]/g,
      encodeURIComponent,
    );
    const text = withHint(message, hint).replace(/[%\r\n]/g, encodeURIComponent);
    const range = `line=${line},col=${column},endLine=${endLine},endColumn=${endColumn}`;
    return `::${COMMANDS[severity]} file=${file},${range},title=${code}::${text}`;
  });
  return [...annotations, summarize(report)].join("\n");
}
