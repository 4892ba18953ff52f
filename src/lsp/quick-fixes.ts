import * as lsp from "vscode-languageserver/node";
import type { TextEdit } from "../authoring/move/link-edits.js";
import { typedTarget } from "../authoring/move/link-text.js";
import { byPosition, type Diagnostic } from "../parser/diagnostic.js";
import { type Link, targetRange } from "../parser/links.js";
import { nearest } from "../platform/suggest.js";
import { quote } from "../platform/text.js";
import type { Cursor } from "./cursor.js";
import { checkText, toLspDiagnostic } from "./diagnostics.js";
import { anchorFor, targetFor } from "./link-names.js";
import { onLine, toLspRange } from "./ranges.js";

const LONGEST_MISTAKE = 200;

/** A fix for each suggestion on these lines. The page is checked again, so that the edits fit its present text. */
export async function quickFixesAt(cursor: Cursor, { start, end }: lsp.Range): Promise<lsp.CodeAction[]> {
  const actions: lsp.CodeAction[] = [];
  for (const diagnostic of await checkText(cursor)) {
    const isHere = diagnostic.line <= end.line + 1 && diagnostic.endLine >= start.line + 1;
    const meant = isHere && diagnostic.suggestion;
    const edit = meant && (await editFor(diagnostic, meant, cursor));
    if (!edit) continue;
    actions.push({
      title: `Change to ${quote(edit.text)}`,
      kind: lsp.CodeActionKind.QuickFix,
      diagnostics: [toLspDiagnostic(diagnostic)],
      isPreferred: true,
      edit: { changes: { [cursor.document.uri]: [lsp.TextEdit.replace(toLspRange(edit), edit.text)] } },
    });
  }
  return actions;
}

async function editFor(diagnostic: Diagnostic, meant: string, cursor: Cursor): Promise<TextEdit | undefined> {
  const { page, snapshot } = cursor;
  const link = page.links.find((candidate) => byPosition(candidate, diagnostic) === 0);
  if (link && diagnostic.code === "broken-anchor") return anchorEdit(link, meant, cursor);
  if (!link || diagnostic.code !== "broken-link") return wordEdit(diagnostic, meant, cursor);
  const target = targetFor(link.kind, meant, page, await snapshot.reader.links());
  return target === undefined ? undefined : { ...targetRange(link), text: typedTarget(page, link, target) };
}

function anchorEdit(link: Link, heading: string, { lines }: Cursor): TextEdit | undefined {
  const { line, endColumn } = targetRange(link);
  const pattern =
    link.kind === "wiki" ? /^(\s*#)[^\]|]*?(?=\\?\||\]|$)/ : /^(#)(?:[^<>()"']*(?=>)|[^\s)>"']*)/;
  const [typed, opening = ""] = pattern.exec(lines[line - 1]?.slice(endColumn - 1) ?? "") ?? [];
  if (typed === undefined) return undefined;
  const range = onLine(line, endColumn + opening.length, endColumn + typed.length);
  return { ...range, text: anchorFor(link.kind, heading) };
}

/** A diagnostic can cover more than the typo, as with `{{dasy}}` or a whole fence, so this finds the part to replace. */
function wordEdit(diagnostic: Diagnostic, meant: string, { lines }: Cursor): TextEdit | undefined {
  const { line, column, endLine, endColumn } = diagnostic;
  const marked = (lines[line - 1] ?? "").slice(column - 1, endLine === line ? endColumn - 1 : undefined);
  if (marked.length > LONGEST_MISTAKE) return undefined;
  const edges = [...marked.matchAll(/[\p{L}\p{M}\p{N}_]+|.|$/gu)].map(({ index }) => index);
  const stretches = edges
    .flatMap((from) => edges.flatMap((to) => (to > from ? { from, text: marked.slice(from, to) } : [])))
    .filter(({ text }) => text === text.trim())
    .sort((a, b) => a.text.length - b.text.length);
  // If only one word or operator is marked, it is replaced even if unlike the suggestion: `avg` by `average`.
  const [typo] = /^(?:[\p{L}\p{M}\p{N}_]+|=+)$/u.test(marked)
    ? [marked]
    : nearest(
        meant,
        stretches.map(({ text }) => text),
      );
  const found = stretches.find(({ text }) => text === typo);
  if (!found || found.text === meant) return undefined;
  const start = column + found.from;
  return { ...onLine(line, start, start + found.text.length), text: meant };
}
