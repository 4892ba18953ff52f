import { LRUCache } from "lru-cache";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import type { Match, Pattern } from "../platform/regexp.js";
import { messageOf, quote } from "../platform/text.js";
import type { Budget } from "./budget.js";
import { RowError } from "./notes.js";
import type { PatternValue } from "./value.js";

// Regular expressions in a query, paid for from the call's budget.

const MATCHER_STEPS_IN_A_STEP = 4;
/** Ends a runaway match long before the call's budget would. */
const STEPS_FOR_A_TEXT = { least: 2_000_000, forEachCharacter: 200 };
/** For each character of a pattern. Letter case and Unicode properties make large tables. */
const COMPILE_STEPS = { plain: 20, withTables: 2_000 };

let engine: typeof Pattern | undefined;

/** A language's `prepare` calls this for an expression that may match a pattern. */
export async function loadPatterns(): Promise<void> {
  engine ??= (await import("../platform/regexp.js")).Pattern;
}

const programs = new LRUCache<string, Pattern>({ max: 50 });

function unusable({ source }: PatternValue, reason: string): RowError {
  return new RowError(`the regular expression ${quote(source)} cannot be used (${reason})`);
}

function compiled(pattern: PatternValue, budget: Budget): Pattern {
  if (!engine) throw new Error("Patterns are not loaded.");
  const { source, flags } = pattern;
  const key = `${flags}/${source}`;
  let program = programs.get(key);
  if (!program) {
    if (source.length > LIMITS.viewCharacters) throw unusable(pattern, "it is longer than a query may be");
    budget.spend(source.length * COMPILE_STEPS[/[iu]/.test(flags) ? "withTables" : "plain"]);
    try {
      program = new engine(source, flags);
    } catch (error) {
      throw unusable(pattern, messageOf(error).replace(/.*: /s, ""));
    }
    programs.set(key, program);
  }
  return program;
}

function* matchesIn(pattern: PatternValue, text: string, budget: Budget): Generator<Match> {
  let stepsLeft = STEPS_FOR_A_TEXT.least + STEPS_FOR_A_TEXT.forEachCharacter * text.length;
  const meter = (steps: number): void => {
    budget.spend(steps / MATCHER_STEPS_IN_A_STEP);
    stepsLeft -= steps;
    if (stepsLeft < 0)
      throw new RequestError(
        `The regular expression ${quote(pattern.source)} backtracks past the limit. Avoid a repeat inside a repeat.`,
      );
  };
  try {
    yield* compiled(pattern, budget).matchesIn(text, meter);
  } catch (error) {
    throw error instanceof RangeError ? unusable(pattern, error.message) : error;
  }
}

export function hasMatch(pattern: PatternValue, text: string, budget: Budget): boolean {
  return !matchesIn(pattern, text, budget).next().done;
}

/** As JavaScript's `replace`: only the first match without the flag `g`, and with `$1`, `$<name>`, `$&` and `$$`. */
export function replaceMatches(
  pattern: PatternValue,
  text: string,
  replacement: string,
  budget: Budget,
): string {
  // The odd ones are references.
  const parts = replacement.split(/\$([$&]|\d\d?|<\w{1,99}>)/);
  const { groupNames } = compiled(pattern, budget);
  let [result, end] = ["", 0];
  for (const match of matchesIn(pattern, text, budget)) {
    result += text.slice(end, match.start);
    for (const [position, part] of parts.entries()) {
      result += position % 2 === 0 ? part : referredTo(part, match, groupNames);
      budget.checkLength("text", result.length);
    }
    budget.spend(parts.length);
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
export function splitAtMatches(pattern: PatternValue, text: string, budget: Budget): string[] {
  const pieces: string[] = [];
  let end = 0;
  for (const match of matchesIn(pattern, text, budget)) {
    if (match.start === text.length || match.end === end) continue;
    pieces.push(text.slice(end, match.start), ...match.texts.slice(1));
    budget.spend(match.texts.length);
    end = match.end;
  }
  return [...pieces, text.slice(end)];
}
