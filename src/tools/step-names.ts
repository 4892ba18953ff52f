import { type Diagnostic, diagnose, type Position } from "../parser/diagnostic.js";
import type { InputSyntax } from "../parser/tool/input.js";
import type { ToolBlock } from "../parser/tool/tool-block.js";
import { quote } from "../platform/text.js";

/** What the placeholders at one place in a page can name. */
export interface Names {
  readonly inputs: readonly InputSyntax[];
  /** The steps above it, and the others. */
  readonly earlier: readonly string[];
  readonly later: readonly string[];
}

export function namesAt(
  { line }: Position,
  blocks: readonly ToolBlock[],
  inputs: readonly InputSyntax[],
): Names {
  const namesOf = (some: readonly ToolBlock[]): string[] => some.flatMap(({ name }) => name?.text ?? []);
  return {
    inputs,
    earlier: namesOf(blocks.filter((block) => block.endLine < line)),
    later: namesOf(blocks.filter((block) => block.endLine >= line)),
  };
}

/** `top.owner.team` is the field `owner.team` of the step `top`. */
export function splitName(placeholder: string): [step: string, field: string | undefined] {
  const dot = placeholder.indexOf(".");
  return dot < 0 ? [placeholder, undefined] : [placeholder.slice(0, dot), placeholder.slice(dot + 1)];
}

export function checkStepNames(blocks: readonly ToolBlock[], inputs: readonly InputSyntax[]): Diagnostic[] {
  const holders = new Map([["today", "today's date"]]);
  for (const { name, line } of inputs) holders.set(name, `the input on line ${line}`);
  return blocks.flatMap(({ name, quiet, op, use, view }): Diagnostic | [] => {
    const label = name ?? quiet;
    if (label && !op && !use && !view)
      return diagnose("bad-step", label, "This block reads nothing.", "add an `op:`, a `use:` or a `view:`");
    if (quiet && !name)
      return diagnose("ignored-key", quiet, "Nothing can use this step's result.", "give the step a `name:`");
    if (!name) return [];
    const holder = holders.get(name.text);
    if (holder) return diagnose("bad-step", name, `${quote(name.text)} already names ${holder}.`);
    holders.set(name.text, `the step on line ${name.line}`);
    return [];
  });
}
