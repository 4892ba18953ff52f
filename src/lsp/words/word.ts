import { partition } from "es-toolkit";
import type { CompletionItemKind } from "vscode-languageserver/node";
import { foldAccents } from "../../platform/text.js";

/** Something that can be typed at a place. Completion offers it, and hover explains it. */
export interface Word {
  readonly name: string;
  readonly kind: CompletionItemKind;
  /** A few plain words, such as a type or a path. */
  readonly detail?: string | undefined;
  /** In Markdown. */
  readonly about?: string | undefined;
  /** What is inserted, if that is more than the name. */
  readonly text?: string;
  /** The text to match the typed letters against, if it is not just the name. */
  readonly filterText?: string;
}

/** The words that can replace `typed`, the text just before the cursor. */
export interface Completions {
  readonly typed: string;
  readonly words: readonly Word[];
}

export const MAX_WORDS = 200;

export function wordsOf(names: Iterable<string>, kind: CompletionItemKind): Word[] {
  return [...names].map((name) => ({ name, kind }));
}

export function describedWords(
  table: ReadonlyMap<string, string | { readonly about: string }>,
  kind: CompletionItemKind,
): Word[] {
  return [...table].map(([name, entry]) => ({
    name,
    kind,
    about: typeof entry === "string" ? entry : entry.about,
  }));
}

/** Keys, each inserted with its colon. */
export function keysOf(table: ReadonlyMap<string, string>, kind: CompletionItemKind): Word[] {
  return describedWords(table, kind).map((word) => ({ ...word, text: `${word.name}: ` }));
}

/** The items that start with `typed`, followed by those that only contain it. */
export function matching<T>(typed: string, items: readonly T[], textOf: (item: T) => string): T[] {
  const wanted = foldAccents(typed);
  const found = items.flatMap((item) => {
    const index = foldAccents(textOf(item)).indexOf(wanted);
    return index < 0 ? [] : { item, index };
  });
  return partition(found, ({ index }) => index === 0)
    .flat()
    .map(({ item }) => item);
}

/** What follows the last match of a global pattern, without the blanks in front. */
export function textAfterLast(text: string, separators: RegExp): string {
  const last = [...text.matchAll(separators)].at(-1);
  return text.slice(last ? last.index + last[0].length : 0).trimStart();
}
