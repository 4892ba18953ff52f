import type { Builtin, Table } from "../builtin.js";
import { checkLength, costing, joinWithinLimit, perCharacter, searching, splitting } from "../cost.js";
import { hasMatch, replaceMatches, splitAtMatches } from "../patterns.js";
import type { PatternValue } from "../value.js";
import { define, defineForEach, mismatch, overLists } from "./define.js";
import { toText } from "./to-text.js";

function pattern(source: string, flags = ""): PatternValue {
  return { type: "pattern", source, flags };
}

/** Null matches nothing. */
function matcher(name: string, sourceOf: (typed: string) => string): Builtin {
  return overLists(
    [0, 1],
    define(["any", "any"], (typed, text, { context }) => {
      if (typed.type === "missing" || text.type === "missing") return false;
      if (typed.type !== "text" || text.type !== "text") throw mismatch(name, typed, text);
      return hasMatch(pattern(sourceOf(typed.value)), text.value, context);
    }),
  );
}

function padder(pad: (text: string, length: number, padding?: string) => string): Builtin {
  return defineForEach(["text", "number", "text?"], (text, length, padding) => {
    checkLength("text", length);
    return pad(text, length, padding);
  });
}

export const patternFunctions: Table = {
  regextest: matcher("regextest", (typed) => typed),
  // It must match all of a text, unless it has a `^` or `$` of its own.
  regexmatch: matcher("regexmatch", (typed) => (/^\^|\$$/.test(typed) ? typed : `^(?:${typed})$`)),
  regexreplace: defineForEach(["text", "text", "text"], (text, source, replacement, { context }) =>
    replaceMatches(pattern(source, "g"), text, replacement, context),
  ),
  split: define(["text", "text", "number?"], (text, source, most, { context }) =>
    splitAtMatches(pattern(source), text, context).slice(
      0,
      most !== undefined && most >= 0 ? most : undefined,
    ),
  ),
};

/** Scripts with no letter case mostly put no blanks between words either, so there any part counts as one. */
function withWordsMarked(text: string): string {
  return text.toLowerCase().replace(/[\p{LC}\p{M}\p{N}_]+/gu, "\0$&\0");
}

export const textFunctions: Table = {
  containsword: costing(
    (args) => perCharacter(1)(args) + searching(args),
    defineForEach(["text", "text"], (text, word) => withWordsMarked(text).includes(withWordsMarked(word))),
  ),
  replace: costing(
    splitting,
    defineForEach(["text", "text", "text"], (text, old, replacement) =>
      joinWithinLimit(text.split(old), replacement, String),
    ),
  ),
  lower: defineForEach(["text"], (text) => text.toLowerCase()),
  upper: defineForEach(["text"], (text) => text.toUpperCase()),
  startswith: defineForEach(["text", "text"], (text, start) => text.startsWith(start)),
  endswith: defineForEach(["text", "text"], (text, end) => text.endsWith(end)),
  padleft: padder((text, length, padding) => text.padStart(length, padding)),
  padright: padder((text, length, padding) => text.padEnd(length, padding)),
  substring: defineForEach(["text", "number", "number?"], (text, start, end) => text.substring(start, end)),
  truncate: defineForEach(["text", "number", "text?"], (text, length, ending = "...") => {
    const room = length - ending.length;
    return text.length > room ? text.substring(0, room) + ending : text;
  }),
  join: overLists(
    [1],
    define(["any", "text?"], (list, separator = ", ", { context }) =>
      joinWithinLimit(list.type === "list" ? list.items : [list], separator, (item) => toText(item, context)),
    ),
  ),
};
