import type { FileTree } from "../brain/folder/file-tree.js";
import { type PolicyFile, rulesWithoutFiles } from "../brain/policy.js";
import { diagnose, inPage, PAGE_START } from "../parser/diagnostic.js";
import { quote } from "../platform/text.js";
import type { Report } from "./report.js";

/** Adds an error for each policy rule that matches no file. `file` is the path that the errors are shown at. */
export function withUnmatchedRules(report: Report, policy: PolicyFile, file: string, tree: FileTree): Report {
  const errors = rulesWithoutFiles(policy, tree).map((path) =>
    inPage(
      file,
      diagnose(
        "unmatched-rule",
        PAGE_START,
        `The rule for ${quote(path)} matches no file.`,
        "if its files have moved, give the rule their new path",
      ),
    ),
  );
  return { ...report, diagnostics: [...errors, ...report.diagnostics] };
}
