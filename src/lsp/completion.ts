import { type CompletionList, MarkupKind, TextEdit } from "vscode-languageserver/node";
import type { Cursor } from "./cursor.js";
import { onLine, toLspRange } from "./ranges.js";
import { MAX_WORDS, matching } from "./words/word.js";
import { wordsAt } from "./words/words-at.js";

export async function completionsAt(cursor: Cursor): Promise<CompletionList | null> {
  const completions = await wordsAt(cursor);
  if (!completions) return null;
  const { line, column } = cursor;
  const range = toLspRange(onLine(line, column - completions.typed.length, column));
  const words = matching(completions.typed, completions.words, ({ name, filterText }) => filterText ?? name);
  return {
    // What fits depends on all that is typed, so the editor must ask again rather than narrow this list.
    isIncomplete: true,
    items: words.slice(0, MAX_WORDS).map(({ name, kind, detail, about, text = name, filterText }, index) => ({
      label: name,
      kind,
      sortText: String(index).padStart(3, "0"),
      textEdit: TextEdit.replace(range, text),
      ...(filterText && { filterText }),
      ...(detail && { detail }),
      ...(about && { documentation: { kind: MarkupKind.Markdown, value: about } }),
    })),
  };
}
