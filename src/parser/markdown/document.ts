import type { Dialect } from "../dialects/dialect.js";
import type { FoundLink } from "../links.js";
import { findHidden, type Hidden } from "./hidden.js";
import { type Mark, MarkFinder } from "./marks.js";
import { type Tokens, tokenize } from "./tokens.js";

/** Markdown as every part of the program reads it, so that all agree on what is code and what is a comment. */
export interface MarkdownDocument extends Tokens {
  readonly marks: readonly Mark[];
  /** The `[label]: path` lines. */
  readonly definitions: readonly FoundLink[];
  readonly hidden: Hidden;
}

/** Reads clean text from `firstLine` on. */
export function readMarkdown(text: string, firstLine: number, dialect: Dialect): MarkdownDocument {
  const all = tokenize(text, firstLine, dialect);
  const { marks, definitions } = new MarkFinder(text, all, dialect);
  return { ...all, marks, definitions, hidden: findHidden(text, all.tokens, marks) };
}
