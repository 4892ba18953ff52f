import { pickBy } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import type { Dialect } from "../../parser/dialects/dialect.js";
import { readMarkdown } from "../../parser/markdown/document.js";
import type { Token } from "../../parser/markdown/syntax.js";
import type { Tokens } from "../../parser/markdown/tokens.js";
import type { Offsets } from "../../parser/ranges.js";
import { cleanText } from "../../platform/text.js";
import { isAllowedAddress } from "../links.js";
import { footnotesIn } from "./footnotes.js";
import { type Node, nest } from "./tree.js";

/** Markdown as a tree of blocks. */
export interface BlockTree {
  readonly source: string;
  readonly blocks: readonly Node<Token>[];
  readonly references: Tokens["references"];
  readonly footnotes: ReadonlyMap<string, Node<Token>[]>;
  readonly comments: readonly Offsets[];
  /** Whether the parser got to the end. If not, its last block is unfinished. */
  readonly isComplete: boolean;
}

export function blockTreeOf(source: string, dialect: Dialect, firstLine = 1): BlockTree {
  const { tokens, references, hidden, isComplete } = readMarkdown(source, firstLine, dialect);
  const blocks = nest(tokens);
  return {
    source,
    blocks,
    references: pickBy(references, ({ href }) => isAllowedAddress(href)) as Tokens["references"],
    footnotes: footnotesIn(blocks),
    comments: hidden.comments,
    isComplete,
  };
}

/** What a part of a page needs to know of the whole. */
export interface PageDefinitions {
  /** The whole page, if it may define links or footnotes. */
  readonly whole: BlockTree | undefined;
  /** The lines that are stored with two blanks at their end. */
  readonly brokenLines: ReadonlySet<string>;
  /** Where Foam's `[name]: path` sends a wiki link, as the link graph has it. */
  readonly definedPaths: ReadonlyMap<string, string>;
}

export function definitionsOf({ text, stored, dialect, bodyLine, links }: Page): PageDefinitions {
  const broken = text === stored ? [] : stored.split(/\r\n?|\n/).filter((line) => line.endsWith("  "));
  return {
    whole: text.includes("]:") ? blockTreeOf(text, dialect, bodyLine) : undefined,
    brokenLines: new Set(broken.map(cleanText)),
    definedPaths: new Map(links.flatMap(({ target, definedAs }) => (definedAs ? [[target, definedAs]] : []))),
  };
}
