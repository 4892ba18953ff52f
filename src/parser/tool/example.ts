import { chooseFrom } from "../../platform/suggest.js";
import { quote } from "../../platform/text.js";
import { type Day, dayOf } from "../dates.js";
import { type Diagnostic, type Range, reporter } from "../diagnostic.js";
import { type Span, splitAt, unquote } from "../span.js";
import { parseAssignment } from "./tool-block.js";

/** A `tool-test` block: a call, and what its result must and must not hold. */
export interface Example extends Range {
  readonly arguments: Map<string, string>;
  readonly expect: Span[];
  readonly reject: Span[];
  today?: Day;
}

/** The lines of a `tool-test` block, with what each does. */
export const EXAMPLE_KEYS: ReadonlyMap<string, string> = new Map([
  ["with", "One argument of the call: `NAME = VALUE`"],
  ["expect", "A text that the result must hold"],
  ["reject", "A text that the result must not hold"],
  ["today", "The date of the call: `2026-03-01`"],
]);

/** A mistake here is reported as `failed-example`, which fails `validate` but leaves the tool served. */
export function parseExample(
  lines: readonly Span[],
  at: Range,
  diagnostics: Diagnostic[],
): Example | undefined {
  const example: Example = { arguments: new Map(), expect: [], reject: [], ...at };
  const known = diagnostics.length;
  const report = reporter("failed-example", diagnostics);
  for (const line of lines) {
    const [key, value] = splitAt(line, ":") ?? [line];
    if (!EXAMPLE_KEYS.has(key.text)) {
      report(
        key,
        `${quote(key.text)} is not a line of an example.`,
        chooseFrom(key.text, [...EXAMPLE_KEYS.keys()]),
      );
    } else if (!value?.text) {
      report(key, `${quote(key.text)} has no value.`, "give it one after the colon");
    } else if (key.text === "expect" || key.text === "reject") {
      example[key.text].push(unquote(value));
    } else if (key.text === "with") {
      const assignment = parseAssignment(value);
      if (assignment) example.arguments.set(assignment.key.text, unquote(assignment.value).text);
      else
        report(
          value,
          `${quote(value.text)} is not \`NAME = VALUE\`.`,
          "write one `with:` line for each input",
        );
    } else {
      const today = dayOf(unquote(value).text);
      if (today) example.today = today;
      else report(value, `${quote(value.text)} is not a date.`, "write it as `2026-03-01`");
    }
  }
  return diagnostics.length === known ? example : undefined;
}
