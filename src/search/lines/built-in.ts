import type { AST } from "@eslint-community/regexpp";
import { sumBy } from "es-toolkit";
import { asBytes, asciiOf, isAtom, leavesOf, withLeaves } from "./atoms.js";

// The built-in engine is many times faster than ours, and cannot be stopped. So it gets a line only where its worst
// case is short. It gets ASCII alone, since it takes seconds to compile a few Unicode classes in a row.

export interface BuiltInPattern {
  /** Gives the same matches as the pattern, in ASCII text. */
  readonly regExp: RegExp;
  /** Of the longest line that it may be given. */
  readonly maxLength: number;
}

/** Some tens of milliseconds. */
const MAX_STEPS = 50_000_000;
/** From 16 up. What is cheap on a line that long is also cheap to compile. */
const LENGTHS = Array.from({ length: 20 }, (_, index) => 16 << index);

export function forBuiltInEngine(tree: AST.Pattern, flags: string): BuiltInPattern | undefined {
  const size = leavesOf(tree).length + 1;
  const maxLength = LENGTHS.findLast((length) => length * waysThrough(tree, length) * size <= MAX_STEPS);
  if (maxLength === undefined) return undefined;
  const source = withLeaves(tree, (leaf) => (isAtom(leaf) ? `[${asBytes(asciiOf(leaf, flags))}]` : leaf.raw));
  return { regExp: new RegExp(source, "g"), maxLength };
}

/** At most so many ways are tried from one place in a line of this length. */
function waysThrough(node: AST.Pattern | AST.Element, length: number): number {
  if (node.type === "Backreference") return Number.POSITIVE_INFINITY;
  if (node.type === "Quantifier") {
    const rounds = Math.min(node.max, node.min + length);
    const ways = waysThrough(node.element, length);
    return (rounds + 1) * ways ** Math.max(rounds, 1);
  }
  if (!("alternatives" in node)) return 1;
  return sumBy(node.alternatives, ({ elements }) =>
    elements.reduce((ways, element) => ways * waysThrough(element, length), 1),
  );
}
