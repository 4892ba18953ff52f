import { isUtf8 } from "node:buffer";
import { RegExpParser } from "@eslint-community/regexpp";
import { once } from "es-toolkit";
import type { LinePattern } from "../../parser/pattern.js";
import type { Budget } from "../../platform/budget.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { Pattern } from "../../platform/regexp.js";
import { composed, decodeText, quote } from "../../platform/text.js";
import { type BuiltInPattern, forBuiltInEngine } from "./built-in.js";
import { sieveFor } from "./sieve.js";
import { withUnicodeWords } from "./unicode-words.js";

export interface FoundLine {
  readonly line: number;
  readonly text: string;
  /** Where its first match starts, counted from 0. */
  readonly start: number;
  /** All, or only the first if no more were asked for. */
  readonly matches: readonly string[];
}

export type Wanted = "first match" | "all matches";

type Matches = Pick<FoundLine, "start" | "matches">;

/** A file is sifted in parts of about this size, with turns for other calls between them. */
const PART_BYTES = 512 * 1024;
const TURN_MILLISECONDS = 10;
/** The built-in engine counts no steps, so the call's budget is charged for the time. */
const STEPS_IN_A_MILLISECOND = 1_000;
/** Of our own engine. It cannot pause while it tries one place in a line. */
const MAX_STEPS = { atOnePlace: 2_000_000, atOnePlaceForEachCharacter: 2_000, inOneLine: 50_000_000 };
const MAX_SKIPPED_LINES = 5;
const ADVICE = "Avoid a repeat inside a repeat, or start it with fixed text.";

/** Finds the lines that match a pattern, in one call's files. It gives other calls their turn as it goes. */
export class LineSearch {
  readonly #sieve: RegExp;
  readonly #builtIn: BuiltInPattern | undefined;
  readonly #metered: () => Pattern;
  readonly #wantsAll: boolean;
  readonly #budget: Budget;
  readonly #skipped: string[] = [];
  #worked = 0;
  #since = 0;

  constructor({ source, flags }: LinePattern, wanted: Wanted, budget: Budget) {
    // A leading `.*` that fails at a line's start fails everywhere, and trying takes quadratic time.
    const anchored = source.replace(/^(?=\.\*[^?])/, "^");
    const tree = new RegExpParser().parsePattern(anchored, 0, anchored.length, { unicode: true });
    this.#sieve = sieveFor(tree, flags);
    this.#builtIn = forBuiltInEngine(tree, flags);
    this.#metered = once(() => new Pattern(withUnicodeWords(tree), flags));
    this.#wantsAll = wanted === "all matches";
    this.#budget = budget;
  }

  /** A sentence that names the lines on which the pattern was given up, if there are any. */
  get note(): string | undefined {
    if (this.#skipped.length === 0) return undefined;
    return `The pattern takes too long on ${this.#skipped.join(", ")}, which the result leaves out. ${ADVICE}`;
  }

  async scan(path: string, stored: Buffer<ArrayBuffer>, take: (found: FoundLine) => void): Promise<void> {
    this.#since = performance.now();
    for (const { line, raw } of linesThrough(this.#sieve, stored)) {
      if (raw !== undefined) {
        const isAscii = !/[\x80-\xff]/.test(raw);
        const text = isAscii ? raw : composed(decodeText(Buffer.from(raw, "latin1")));
        const found =
          isAscii && this.#builtIn && text.length <= this.#builtIn.maxLength
            ? this.#matchAtOnce(this.#builtIn.regExp, text)
            : await this.#matchInSteps(text).catch((error) => this.#skip(error, path, line));
        if (found) take({ line, text, start: found.start, matches: found.matches });
      }
      if (this.#isPauseDue()) await this.#pause();
    }
  }

  #matchAtOnce(regExp: RegExp, text: string): Matches | undefined {
    regExp.lastIndex = 0;
    const first = regExp.exec(text);
    if (!first) return undefined;
    return { start: first.index, matches: (this.#wantsAll && text.match(regExp)) || [first[0]] };
  }

  /** Throws a `RangeError` if the line takes too much. */
  async #matchInSteps(text: string): Promise<Matches | undefined> {
    const maxAtPlace = Math.min(
      MAX_STEPS.atOnePlace,
      (text.length + 50) * MAX_STEPS.atOnePlaceForEachCharacter,
    );
    let [inLine, atPlace] = [0, 0];
    const meter = (steps: number): void => {
      inLine += steps;
      atPlace += steps;
      if (inLine > MAX_STEPS.inOneLine || atPlace > maxAtPlace) throw new RangeError();
    };
    const matches: string[] = [];
    let start: number | undefined;
    for (const match of this.#metered().progressIn(text, meter)) {
      atPlace = 0;
      if (match) {
        start ??= match.start;
        if (matches.push(match.texts[0] ?? "") > LIMITS.listItems) throw new RangeError();
        if (!this.#wantsAll) break;
      }
      if (this.#isPauseDue()) await this.#pause();
    }
    return start === undefined ? undefined : { start, matches };
  }

  #skip(error: unknown, path: string, line: number): undefined {
    if (!(error instanceof RangeError)) throw error;
    if (this.#skipped.push(`line ${line} of ${quote(path)}`) > MAX_SKIPPED_LINES)
      throw new RequestError(
        `The pattern takes too long on many lines, such as ${this.#skipped[0]}. ${ADVICE}`,
      );
  }

  #isPauseDue(): boolean {
    const now = performance.now();
    this.#worked += now - this.#since;
    this.#since = now;
    return this.#worked >= TURN_MILLISECONDS;
  }

  async #pause(): Promise<void> {
    this.#budget.spend(this.#worked * STEPS_IN_A_MILLISECOND, "matching the pattern");
    await this.#budget.pause();
    this.#worked = 0;
    this.#since = performance.now();
  }
}

/** The lines that pass the sieve, as UTF-8 read as Latin-1. After each part of the file comes an item with no text. */
function* linesThrough(
  sieve: RegExp,
  stored: Buffer<ArrayBuffer>,
): Generator<{ line: number; raw?: string }> {
  const bytes = isUtf8(stored) ? stored : Buffer.from(decodeText(stored));
  let line = 1;
  for (let from = 0; from < bytes.length; ) {
    const to = bytes.indexOf(0x0a, from + PART_BYTES) + 1 || bytes.length;
    const latin1 = bytes.toString("latin1", from, to);
    const part = latin1.includes("\r") ? latin1.replace(/\r\n?/g, "\n") : latin1;
    for (let start = 0; start < part.length; ) {
      sieve.lastIndex = start;
      const hit = sieve.exec(part)?.index;
      // The rest of a part's lines need counting only if another part follows.
      if (hit === undefined && to === bytes.length) break;
      let end = endOfLine(part, start);
      for (; end < (hit ?? part.length); line++) {
        start = end + 1;
        end = endOfLine(part, start);
      }
      if (hit === undefined) break;
      yield { line: line++, raw: part.slice(start, end) };
      start = end + 1;
    }
    yield { line };
    from = to;
  }
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}
