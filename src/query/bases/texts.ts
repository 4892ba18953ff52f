import type { Table } from "../builtin.js";
import type { Context } from "../context.js";
import { checkLength, costing, joinWithinLimit, perCharacter, searching, splitting } from "../cost.js";
import { hasMatch, replaceMatches, splitAtMatches } from "../patterns.js";
import type { Value } from "../value.js";
import { define } from "./define.js";
import { asText, failure, stringOf } from "./values.js";

/** What is looked for need not be text, so that `title.contains(year)` works. Null is in no text. */
function holds(text: string, part: Value): boolean {
  if (part.type === "pattern") throw failure("A pattern is no text; write /pattern/.matches(text)");
  return part.type !== "missing" && text.includes(textOf(part));
}

function textOf(value: Value): string {
  return asText(value) ?? stringOf(value);
}

function split(text: string, separator: Value, context: Context): string[] {
  if (separator.type === "pattern") return splitAtMatches(separator, text, context);
  const mark = textOf(separator);
  return mark === "" ? [...text] : text.split(mark);
}

export const textMethods: Table = {
  contains: costing(
    searching,
    define(["text", "any"], "whether it has this part, in this letter case", holds),
  ),
  containsAll: costing(
    searching,
    define(["text", "...any"], "whether it has all of these parts", (text, parts) =>
      parts.every((part) => holds(text, part)),
    ),
  ),
  containsAny: costing(
    searching,
    define(["text", "...any"], "whether it has one of these parts", (text, parts) =>
      parts.some((part) => holds(text, part)),
    ),
  ),
  startsWith: define(["text", "text"], "whether it starts so", (text, start) => text.startsWith(start)),
  endsWith: define(["text", "text"], "whether it ends so", (text, end) => text.endsWith(end)),
  lower: define(["text"], "in lower case", (text) => text.toLowerCase()),
  title: costing(
    perCharacter(0.5),
    define(["text"], "with each word capitalized", (text) =>
      text.toLowerCase().replace(/(?<![\p{L}\p{M}\p{N}]['’]?)\p{L}/gu, (letter) => letter.toUpperCase()),
    ),
  ),
  trim: define(["text"], "without blanks at its ends", (text) => text.trim()),
  replace: costing(
    splitting,
    define(
      ["text", "any", "text"],
      "with a text replaced everywhere, or a /pattern/ once (everywhere with g); $1 is a group",
      (text, old, replacement, { context }) => {
        if (old.type === "missing") return old;
        if (old.type === "pattern") return replaceMatches(old, text, replacement, context);
        return joinWithinLimit(split(text, old, context), replacement, String);
      },
    ),
  ),
  repeat: define(["text", "number"], "repeated", (text, count) => {
    if (!(count >= 0 && Number.isFinite(count))) throw failure("Invalid count for repeat");
    checkLength("text", text.length * Math.floor(count));
    return text.repeat(count);
  }),
  reverse: costing(
    perCharacter(0.5),
    define(["text"], "backwards", (text) => [...text].reverse().join("")),
  ),
  slice: define(
    ["text", "number", "number?"],
    "from an index up to another; negative ones count from the end",
    (text, start, end) => text.slice(start, end),
  ),
  split: costing(
    splitting,
    define(
      ["text", "any", "number?"],
      "a list of the parts between a text or /pattern/, at most so many",
      (text, separator, most, { context }) => {
        if (separator.type === "missing") return separator;
        const pieces = split(text, separator, context).slice(
          0,
          most !== undefined && most >= 0 ? most : undefined,
        );
        checkLength("list", pieces.length);
        return pieces;
      },
    ),
  ),
};

export const patternMethods: Table = {
  matches: define(
    ["pattern", "any"],
    "whether it matches somewhere in a text",
    (pattern, text, { context }) => text.type !== "missing" && hasMatch(pattern, textOf(text), context),
  ),
};
