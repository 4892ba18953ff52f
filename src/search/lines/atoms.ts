import type { AST } from "@eslint-community/regexpp";

/** The part of a pattern that matches one character. */
export type Atom = AST.Character | AST.CharacterSet | AST.CharacterClass | AST.ExpressionCharacterClass;

type Leaf = Atom | AST.BoundaryAssertion | AST.Backreference;

const ASCII = String.fromCharCode(...Array(128).keys());

export function isAtom(node: AST.Node): node is Atom {
  return node.type.includes("Character");
}

export function leavesOf(node: AST.Pattern | AST.Element): Leaf[] {
  if (node.type === "Quantifier") return leavesOf(node.element);
  return "alternatives" in node
    ? node.alternatives.flatMap(({ elements }) => elements.flatMap(leavesOf))
    : [node];
}

/** The pattern's source with other text in the place of each leaf. */
export function withLeaves(tree: AST.Pattern, rewrite: (leaf: Leaf) => string): string {
  let [source, end] = ["", 0];
  for (const leaf of leavesOf(tree)) {
    source += tree.raw.slice(end, leaf.start) + rewrite(leaf);
    end = leaf.end;
  }
  return source + tree.raw.slice(end);
}

/** The ASCII characters that an atom matches. */
export function asciiOf({ raw }: Atom, flags: string): string {
  return ASCII.match(new RegExp(raw, `g${flags}`))?.join("") ?? "";
}

/** Escapes characters up to U+00FF for a pattern without flags. */
export function asBytes(characters: string): string {
  return Buffer.from(characters, "latin1").toString("hex").replace(/../g, "\\x$&");
}
