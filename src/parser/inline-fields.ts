import type { Range } from "./diagnostic.js";
import type { Offsets } from "./ranges.js";
import type { Fields } from "./yaml-fields.js";

/** `key:: value` as a line, or `[key:: value]` or `(key:: value)` anywhere. */
export interface InlineField extends Range {
  /** Without any bold or italic marks. */
  readonly key: string;
  readonly value: string;
  /** The index of the list item in whose own text it stands. */
  readonly item?: number;
}

interface FoundField extends Offsets {
  readonly key: string;
  readonly value: string;
}

const MAX_KEY = 100;
const MAX_BRACKETED_VALUE = 2_000;

const BRACKETED_KEY = /([[(])([^[\]():\n]+)$/;
/** Words that fill their line up to the `::`, after any signs or a task's box. */
const LINE_KEY =
  /(?<=(?:^|\n)(?:\[.\] )?[^\p{L}\p{N}\n]*?)[*_~]*[\p{L}\p{N}][\p{L}\p{M}\p{N}\p{Extended_Pictographic}_/ -]*[*_~]*$/u;

/** The field whose `::` is at `index` of a paragraph, a heading or a cell. Its offsets are in that text. */
export function findField(text: string, index: number): FoundField | undefined {
  const from = Math.max(0, index - MAX_KEY);
  const before = text.slice(from, index);
  const found = bracketedField(text, index, before) ?? lineField(text, index, before, from > 0);
  if (!found) return undefined;
  const key = found.key.trim().replace(/^[*_~]+(.*?)[*_~]+$/, "$1");
  // Prose about code has `std::vector`, with a name right after it.
  const isProse = /\s/.test(key) && text[found.start] !== "[" && /[^\s\d[#]/.test(text.charAt(index + 2));
  return key === "" || isProse ? undefined : { ...found, key, value: found.value.trim() };
}

function bracketedField(text: string, index: number, before: string): FoundField | undefined {
  const [typed, opening, key = ""] = BRACKETED_KEY.exec(before) ?? [];
  if (!typed) return undefined;
  const closing = opening === "[" ? "]" : ")";
  const limit = Math.min(text.length, index + MAX_BRACKETED_VALUE);
  for (let [end, depth] = [index + 2, 1]; end < limit && text[end] !== "\n"; end++) {
    if (text[end] === "\\") end++;
    else if (text[end] === opening) depth++;
    else if (text[end] === closing && --depth === 0)
      return { key, value: text.slice(index + 2, end), start: index - typed.length, end: end + 1 };
  }
  return undefined;
}

function lineField(text: string, index: number, before: string, isCut: boolean): FoundField | undefined {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const words = isCut && line === before ? undefined : LINE_KEY.exec(line)?.[0];
  if (!words) return undefined;
  // A task's line starts with its own words, so only the last of them is a key.
  const key = /^\[.\] /.test(line) ? words.slice(words.trimEnd().lastIndexOf(" ") + 1) : words;
  const lineEnd = text.indexOf("\n", index);
  const end = lineEnd < 0 ? text.length : lineEnd;
  return { key, value: text.slice(index + 2, end), start: index - key.length, end };
}

/** Inline fields in the form of front matter. A key that is given more than once has a list. */
export function asFields(inlineFields: readonly InlineField[]): Fields {
  const values = new Map<string, string[]>();
  for (const { key, value } of inlineFields) {
    const all = values.get(key) ?? [];
    all.push(value);
    values.set(key, all);
  }
  return Object.fromEntries([...values].map(([key, all]) => [key, all.length > 1 ? all : (all[0] ?? "")]));
}
