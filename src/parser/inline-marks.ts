import type { Token } from "markdown-it";
import type { Position } from "./diagnostic.js";
import { type Link, pathLink, wikiLink } from "./links.js";
import type { Task } from "./task.js";

/** What running text can hold that matters beyond its own page. */
export type Mark =
  | { readonly kind: "link"; readonly link: Link; readonly line: number }
  | { readonly kind: "tag"; readonly tag: string; readonly line: number }
  | { readonly kind: "task"; readonly task: Task; readonly line: number }
  | { readonly kind: "html"; readonly html: string; readonly line: number }
  | { readonly kind: "comment"; readonly line: number };

/** Finds the marks of a page's inline tokens, which must be given in order. */
export class MarkFinder {
  readonly marks: Mark[] = [];
  readonly #lines: readonly string[];
  readonly #firstLine: number;
  #last: Position = { line: 0, column: 0 };

  constructor(lines: readonly string[], firstLine: number) {
    this.#lines = lines;
    this.#firstLine = firstLine;
  }

  read({ content, children }: Token, startLine: number): void {
    let line = startLine;
    let lineEnd = endOfLine(content, 0);
    let linkDepth = 0;
    for (const child of children ?? []) {
      if (child.type === "link_open" || child.type === "link_close") linkDepth += child.nesting;
      const offset = Number(child.meta?.offset ?? 0);
      for (; offset > lineEnd; line++) lineEnd = endOfLine(content, lineEnd + 1);

      if (child.type === "tag" && linkDepth === 0) this.marks.push({ kind: "tag", tag: child.content, line });
      else if (child.type === "html_inline") this.marks.push({ kind: "html", html: child.content, line });
      else if (child.type === "comment_mark") this.marks.push({ kind: "comment", line });
      else if (["wiki_link", "link_open", "image"].includes(child.type) && child.markup !== "autolink") {
        const at = this.#locate(content.slice(offset, lineEnd), line);
        const link = linkOf(child, at);
        if (link) this.marks.push({ kind: "link", link, line });
      }
    }
  }

  /** markdown-it gives no columns. Inline text ends where its line does, except in a table. */
  #locate(rest: string, line: number): Position {
    const source = this.#lines[line - this.#firstLine] ?? "";
    const [start = ""] = rest.slice(0, 16).split("|");
    const from = this.#last.line === line ? this.#last.column : 0;
    const fromEnd = source.length - rest.length;
    const index = source.startsWith(start, fromEnd)
      ? fromEnd
      : source.slice(from, from + 2000).indexOf(start) + from;
    this.#last = { line, column: Math.max(index, from) + 1 };
    return this.#last;
  }
}

function linkOf(token: Token, at: Position): Link | undefined {
  const byPath = pathLink(String(token.attrGet("href") ?? token.attrGet("src") ?? ""), at);
  if (token.type !== "wiki_link") return byPath;
  const byName = wikiLink(token.content, at);
  return byName && byPath?.target ? { ...byName, definedAs: byPath.target } : byName;
}

function endOfLine(text: string, from: number): number {
  const index = text.indexOf("\n", from);
  return index < 0 ? text.length : index;
}

/** Drops what stands between two `%%`. One that is never closed hides nothing. */
export function outsideComments(marks: readonly Mark[]): Mark[] {
  let left = marks.filter(({ kind }) => kind === "comment").length;
  let isHidden = false;
  return marks.filter(({ kind }) => {
    if (kind !== "comment") return !isHidden;
    left--;
    isHidden = !isHidden && left > 0;
    return false;
  });
}
