import { CompletionItemKind as Kind } from "vscode-languageserver/node";
import { type Span, spanAt } from "../../parser/span.js";
import { OPERATORS } from "../../parser/view/condition.js";
import { readEntries } from "../../parser/view/entries.js";
import { CHOICES } from "../../parser/view/settings.js";
import { VIEW_KEYS, type ViewSyntax } from "../../parser/view/view.js";
import { ROW_KINDS } from "../../query/rows/kinds.js";
import { SUMMARIES } from "../../query/view/summaries.js";
import { kindOf } from "../../views/view/check-view.js";
import type { Cursor } from "../cursor.js";
import { fieldWords, fileWords, folderWords, type Sample, sampleOf, valueWords } from "./brain-words.js";
import { formulaWords } from "./formula-words.js";
import { pageWords } from "./link-words.js";
import { type Completions, describedWords, keysOf, textAfterLast, type Word, wordsOf } from "./word.js";

interface ViewSource {
  readonly lines: readonly Span[];
  readonly view: ViewSyntax;
}

/** `typed` is the view's line up to the cursor. */
export async function viewWords(
  typed: string,
  { lines, view }: ViewSource,
  cursor: Cursor,
): Promise<Completions | undefined> {
  const [key, value] = entryAt(typed, lines, cursor) ?? [];
  if (key === undefined || value === undefined) return { typed, words: keysOf(VIEW_KEYS, Kind.Property) };
  const item = textAfterLast(value, /[,[(]/g);
  const choices = Object.hasOwn(CHOICES, key) && CHOICES[key];
  if (choices) return { typed: value, words: wordsOf(choices, Kind.EnumMember) };
  switch (key) {
    case "kind":
      return { typed: value, words: describedWords(ROW_KINDS, Kind.EnumMember) };
    case "under":
      return { typed: value, words: folderWords(value, cursor) };
    case "of":
      return { typed: value, words: await targetWords(value, kindOf(view), cursor) };
    case "follow":
      return {
        typed: value,
        words: [...wordsOf(["backlinks"], Kind.Keyword), ...fieldWords(value, await sampleOf(cursor))],
      };
    case "where":
      return conditionWords(value, await sampleOf(cursor, view));
    case "filter":
      return filterWords(value, await sampleOf(cursor, view));
    case "formula":
      return value.includes("=") ? formulaWords(value, await sampleOf(cursor, view), view) : undefined;
    case "having":
    case "summary":
      if (!/\([^)]*$/.test(value))
        return {
          typed: textAfterLast(item, /\s(?:and|or)\s/gi),
          words: describedWords(SUMMARIES, Kind.Function),
        };
      return { typed: item, words: fieldWords(item, await sampleOf(cursor, view)) };
    case "sort": {
      if (/\s/.test(item))
        return { typed: textAfterLast(item, /\s/g), words: wordsOf(CHOICES.order ?? [], Kind.Keyword) };
      const ofGroups = view.settings["group-by"] ? describedWords(SUMMARIES, Kind.Function) : [];
      return { typed: item, words: [...fieldWords(item, await sampleOf(cursor, view)), ...ofGroups] };
    }
    case "columns":
    case "fill":
    case "flatten":
    case "group-by":
    case "describe":
      return { typed: item, words: fieldWords(item, await sampleOf(cursor, view)) };
    default:
      return undefined;
  }
}

async function targetWords(typed: string, kind: string, cursor: Cursor): Promise<Word[]> {
  const { words } = await pageWords(typed, cursor);
  return [...(kind === "rows" || kind === "files" ? fileWords(cursor) : []), ...words];
}

/** The key that the cursor's line belongs to, and its value so far. Nothing while a key is being typed. */
function entryAt(
  typed: string,
  lines: readonly Span[],
  { line, column }: Cursor,
): [string, string] | undefined {
  const current = spanAt(typed, { line, column: column - typed.length });
  const last = readEntries([...lines.filter((above) => above.line < line), current], () => undefined).at(-1);
  if (last?.nested.includes(current)) return [last.key.text, typed.replace(/^- +/, "")];
  return last?.key.line === line
    ? [last.key.text, typed.slice(typed.indexOf(":") + 1).trimStart()]
    : undefined;
}

export function conditionWords(condition: string, sample: Sample): Completions {
  const test = textAfterLast(condition, /\s(?:and|or)\s/gi).replace(/^(?:not\s|[(["\s])*/i, "");
  const [, field, value] = /^(.+?)(?:\s*[!<>=]+|\scontains\s|\sin\s*\[(?:.*,)?)\s*(.*)$/.exec(test) ?? [];
  if (field !== undefined && value !== undefined) return { typed: value, words: valueWords(field, sample) };
  const fields = fieldWords(test, sample);
  // A field's name may hold a blank.
  if (!/\s/.test(test) || fields.some(({ name }) => name.startsWith(test)))
    return { typed: test, words: fields };
  return { typed: textAfterLast(test, /\s/g), words: wordsOf(OPERATORS, Kind.Operator) };
}

function filterWords(map: string, sample: Sample): Completions {
  const [, field, value] = /([^\s{,][^{,:]*):\s*(?:\[(?:[^\]]*,)?\s*)?([^,[\]]*)$/.exec(map) ?? [];
  if (field !== undefined && value !== undefined)
    return { typed: value, words: valueWords(field.trim(), sample) };
  const typed = textAfterLast(map, /[{,]/g);
  return { typed, words: fieldWords(typed, sample) };
}
