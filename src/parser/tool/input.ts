import { chooseFrom } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { type Diagnostic, type Range, type Reporter, reporter } from "../diagnostic.js";
import { type Span, splitItems, subspan, topLevel, unquote } from "../span.js";

export const INPUT_TYPES = ["string", "number", "integer", "boolean", "date", "enum"] as const;
export type InputType = (typeof INPUT_TYPES)[number];

/** What may follow an input's type, with what each does. */
export const INPUT_OPTIONS: ReadonlyMap<string, string> = new Map([
  ["default=", "The value when the input is left out"],
  ["optional", "The input may be left out, and then has no value"],
  ["min=", "The lowest number, the earliest date or the shortest length"],
  ["max=", "The highest number, the latest date or the longest length"],
]);

export interface InputSyntax extends Range {
  readonly name: string;
  description: string;
  type: InputType;
  choices: readonly string[];
  optional: boolean;
  default?: Span;
  min?: Span;
  max?: Span;
}

export const NAME_RULE = "a name is a letter from a to z, then up to 63 letters, digits, `_` or `-`";

/** Whether a text can name an input or a step. */
export function isName(text: string): boolean {
  return /^[A-Za-z][\w-]{0,63}$/.test(text);
}

const FORM = "write `input: NAME (TYPE, default=VALUE) description`";

/**
 * Reads what follows `input:`. An input with a usable name is returned even if the rest is wrong,
 * so that its placeholders are not reported as well.
 */
export function parseInput(source: Span, diagnostics: Diagnostic[]): InputSyntax | undefined {
  const report = reporter("bad-input", diagnostics);
  const name = /^[^\s(]*/.exec(source.text)?.[0] ?? "";
  if (!isName(name)) {
    if (name === "") report(source, "The input has no name.", FORM);
    else report(source, `${quote(name)} cannot name an input.`, NAME_RULE);
    return undefined;
  }
  const rest = subspan(source, name.length);
  const { text: _, ...range } = subspan(source, 0, name.length);
  const input: InputSyntax = {
    name,
    description: rest.text,
    type: "string",
    choices: [],
    optional: false,
    ...range,
  };
  if (!rest.text.startsWith("(")) return input;

  const [, closing] = topLevel(rest.text);
  if (closing === undefined) {
    report(rest, "This `(` is never closed.", FORM);
    return input;
  }
  input.description = subspan(rest, closing + 1).text;
  for (const [index, item] of splitItems(subspan(rest, 1, closing)).entries()) {
    const option = /^(default|min|max)\s*[=:]/.exec(item.text);
    if (option) input[option[1] as "default" | "min" | "max"] = unquote(subspan(item, option[0].length));
    else if (item.text === "optional") input.optional = true;
    else if (item.text === "required") input.optional = false;
    else if (index === 0) applyType(input, item, report);
    else {
      const hint =
        input.type === "enum" && !item.text.includes("=")
          ? "separate choices with `|`"
          : chooseFrom(item.text.replace(/=.*/, "="), [...INPUT_OPTIONS.keys()]);
      report(item, `${quote(item.text)} is not an option of an input.`, hint);
    }
  }
  return input;
}

function applyType(input: InputSyntax, item: Span, report: Reporter): void {
  const enumStart = /^enum\b\s*:?/i.exec(item.text);
  const type = enumStart ? "enum" : INPUT_TYPES.find((name) => name === item.text.toLowerCase());
  if (!type) {
    report(item, `${quote(item.text)} is not a type.`, chooseFrom(item.text, INPUT_TYPES));
  } else if (enumStart) {
    const choices = item.text
      .slice(enumStart[0].length)
      .split(/\\?\|/)
      .map((text) => unquote({ ...item, text: text.trim() }).text);
    if (choices.includes(""))
      report(item, "An enum needs choices, none of them empty.", "write `enum: a|b|c`");
    else Object.assign(input, { type, choices: [...new Set(choices)] });
  } else {
    input.type = type;
  }
}
