import { splitPattern } from "../parser/formula/lexer.js";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import type { Match, Pattern } from "../platform/regexp.js";
import { messageOf, quote } from "../platform/text.js";
import { type Context, oncePerQuery } from "./context.js";
import { checkLength } from "./cost.js";
import { RowError } from "./notes.js";
import type { PatternValue } from "./value.js";

// Regular expressions in a query, charged to the call's budget.

const MATCHER_STEPS_IN_A_STEP = 4;
/** Ends a runaway match long before the call's budget would. */
const STEPS_FOR_A_TEXT = { least: 2_000_000, forEachCharacter: 200 };
/** For each character of a pattern. Letter case and Unicode properties make large tables. */
const COMPILE_STEPS = { plain: 20, withTables: 2_000 };

let engine: typeof Pattern | undefined;

/** A language's `prepare` calls this, so that a start need not load the engine. */
export async function loadPatterns(): Promise<void> {
  engine ??= (await import("../platform/regexp.js")).Pattern;
}

function unusable(source: string, reason: string): RowError {
  return new RowError(`the regular expression ${quote(source)} cannot be used (${reason})`);
}

const CAUSE = "matching regular expressions";

const compiledFrom = oncePerQuery((literal: string, { budget }): Pattern => {
  if (!engine) throw new Error("Patterns are not loaded.");
  const { source, flags } = splitPattern(literal);
  if (source.length > LIMITS.viewCharacters) throw unusable(source, "it is longer than a query may be");
  budget.spend(source.length * COMPILE_STEPS[/[iu]/.test(flags) ? "withTables" : "plain"], CAUSE);
  try {
    return new engine(source, flags);
  } catch (error) {
    throw unusable(source, messageOf(error).replace(/.*: /s, ""));
  }
});

function compiled({ source, flags }: PatternValue, context: Context): Pattern {
  return compiledFrom(`/${source}/${flags}`, context);
}

function* matchesIn(pattern: PatternValue, text: string, context: Context): Generator<Match> {
  let stepsLeft = STEPS_FOR_A_TEXT.least + STEPS_FOR_A_TEXT.forEachCharacter * text.length;
  const meter = (steps: number): void => {
    context.budget.spend(steps / MATCHER_STEPS_IN_A_STEP, CAUSE);
    stepsLeft -= steps;
    if (stepsLeft < 0)
      throw new RequestError(
        `The regular expression ${quote(pattern.source)} backtracks past the limit. Avoid a repeat inside a repeat.`,
      );
  };
  try {
    yield* compiled(pattern, context).matchesIn(text, meter);
  } catch (error) {
    throw error instanceof RangeError ? unusable(pattern.source, error.message) : error;
  }
}

export function hasMatch(pattern: PatternValue, text: string, context: Context): boolean {
  return !matchesIn(pattern, text, context).next().done;
}

/** As JavaScript's `replace`: only the first match without the flag `g`, and with `$1`, `$<name>`, `$&` and `$$`. */
export function replaceMatches(
  pattern: PatternValue,
  text: string,
  replacement: string,
  context: Context,
): string {
  // The odd ones are references.
  const parts = replacement.split(/\$([$&]|\d\d?|<\w{1,99}>)/);
  const { groupNames } = compiled(pattern, context);
  let [result, end] = ["", 0];
  for (const match of matchesIn(pattern, text, context)) {
    result += text.slice(end, match.start);
    for (const [position, part] of parts.entries()) {
      result += position % 2 === 0 ? part : referredTo(part, match, groupNames);
      checkLength("text", result.length);
    }
    context.budget.spend(parts.length, CAUSE);
    end = match.end;
    if (!pattern.flags.includes("g")) break;
  }
  return result + text.slice(end);
}

function referredTo(reference: string, { texts }: Match, groupNames: Pattern["groupNames"]): string {
  if (reference === "$") return "$";
  if (reference === "&") return texts[0] ?? "";
  if (reference.startsWith("<")) return texts[groupNames.indexOf(reference.slice(1, -1))] ?? "";
  const isGroup = (digits: string): boolean => Number(digits) > 0 && Number(digits) < texts.length;
  const digits = [reference, reference.charAt(0)].find(isGroup);
  return digits ? texts[Number(digits)] + reference.slice(digits.length) : `$${reference}`;
}

/** As JavaScript's `split`, which also gives what each group matched. */
export function splitAtMatches(pattern: PatternValue, text: string, context: Context): string[] {
  const pieces: string[] = [];
  let end = 0;
  for (const match of matchesIn(pattern, text, context)) {
    if (match.start === text.length || match.end === end) continue;
    pieces.push(text.slice(end, match.start), ...match.texts.slice(1));
    checkLength("list", pieces.length);
    end = match.end;
  }
  return [...pieces, text.slice(end)];
}
