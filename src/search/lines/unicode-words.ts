import type { AST } from "@eslint-community/regexpp";
import { withLeaves } from "./atoms.js";

const WORD = String.raw`\p{L}\p{M}\p{N}\p{Pc}`;
/** Every other general category, since a class cannot hold a negated one. */
const NOT_WORD = String.raw`\p{Z}\p{S}\p{C}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}`;

const IN_CLASS: Readonly<Record<string, string>> = { "\\w": WORD, "\\W": NOT_WORD };
const ALONE: Readonly<Record<string, string>> = {
  "\\w": `[${WORD}]`,
  "\\W": `[^${WORD}]`,
  "\\b": `(?:(?<![${WORD}])(?=[${WORD}])|(?<=[${WORD}])(?![${WORD}]))`,
  "\\B": `(?:(?<![${WORD}])(?![${WORD}])|(?<=[${WORD}])(?=[${WORD}]))`,
};

/** The pattern's source, with `\w` and `\b` for words in any script. JavaScript's would not find `\bcafé\b`. */
export function withUnicodeWords(tree: AST.Pattern): string {
  return withLeaves(tree, ({ type, raw }) =>
    type === "CharacterClass" ? raw.replace(/\\./gs, (part) => IN_CLASS[part] ?? part) : (ALONE[raw] ?? raw),
  );
}
