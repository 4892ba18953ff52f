import { attempt } from "es-toolkit";
import { LIMITS } from "../platform/limits.js";
import { composed, formatNumber, messageOf, quote } from "../platform/text.js";
import type { Template, Values } from "./template.js";

/** A regular expression for one line, in JavaScript's Unicode syntax. */
export interface LinePattern {
  readonly source: string;
  readonly flags: string;
}

/** `m` and `s` are about line ends, so they change nothing within a line. */
const LEADING_FLAGS = /^\(\?[ims]+\)/;
const ESCAPE_OR_CLASS = /\\.|\[(?:\\.|[^\]\\])*\]/gs;

/** A pattern in which each value is plain text. */
export function fillPattern({ parts }: Template, values: Values): string {
  return parts.reduce<string>((typed, part) => {
    if (typeof part === "string") return typed + part;
    const value = composed(values.get(part.name) ?? "");
    const isInClass =
      typed.length <= LIMITS.queryCharacters && typed.replace(ESCAPE_OR_CLASS, "").includes("[");
    return typed + (isInClass ? byCodePoints(value) : `(?:${value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`);
  }, "");
}

/** The pattern, or a sentence that says why it cannot be used. */
export function readPattern(typed: string): LinePattern | { readonly problem: string } {
  if (typed.length > LIMITS.queryCharacters)
    return { problem: `A pattern has at most ${formatNumber(LIMITS.queryCharacters)} characters.` };
  // Other tools take a backslash before any punctuation, and JavaScript only before some.
  const source = composed(typed)
    .replace(LEADING_FLAGS, "")
    .replace(/\\(.)/gsu, (whole, character) =>
      /[a-z\d]/i.test(character) ? whole : byCodePoints(character),
    );
  const flags = LEADING_FLAGS.exec(typed)?.[0].includes("i") ? "isu" : "su";
  // The built-in engine only parses here. It would compile at the first match.
  const [error] = attempt(() => new RegExp(source, flags));
  if (!error) return { source, flags };
  const reason = messageOf(error).replace(/.*: /s, "").toLowerCase();
  return { problem: `${quote(typed)} is no regular expression (${reason}). ${adviceOn(source)}` };
}

function byCodePoints(text: string): string {
  return [...text].map((character) => `\\u{${character.codePointAt(0)?.toString(16)}}`).join("");
}

function adviceOn(source: string): string {
  if (/\(\?[a-z-]+[):]/.test(source)) return "`(?i)` can stand only at its start.";
  if (/\[:\w+:\]/.test(source)) return "In place of a named class, write `\\d`, `\\w`, `\\s` or a range.";
  return "To find one of `()[]{}*+?.|^$\\` itself, put a backslash before it.";
}
