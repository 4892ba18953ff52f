import { inPage, type PageDiagnostic } from "../../parser/diagnostic.js";
import { diagnosticsOf } from "../../tools/admit.js";
import { plainNotesOf } from "../../tools/plain-notes.js";
import type { Rule, Subject } from "../rule.js";

/** Every tool page compiles and is admitted. The server's own compiler decides, so the two agree. */
export const toolsAreServed: Rule = (subject) =>
  mergeNoticesByFolder(
    subject.candidates.flatMap((candidate) =>
      diagnosticsOf(candidate, subject.reader)
        // The rule `pagesParse` reports these.
        .filter((found) => !candidate.page.diagnostics.includes(found))
        .map((found) => inPage(candidate.page.path, found)),
    ),
    subject,
  );

/** Replaces the missing-description warnings of a folder's ordinary notes by one. A misspelt key keeps its own. */
function mergeNoticesByFolder(all: PageDiagnostic[], { reader }: Subject): PageDiagnostic[] {
  const isBare = ({ code, line }: PageDiagnostic): boolean => code === "missing-description" && line === 1;
  if (!all.some(isBare)) return all;
  return plainNotesOf(reader).reduce((kept, { paths, notice }) => {
    const isCovered = (found: PageDiagnostic): boolean => isBare(found) && paths.has(found.path);
    const first = kept.find(isCovered);
    return first ? [...kept.filter((found) => !isCovered(found)), inPage(first.path, notice)] : kept;
  }, all);
}
