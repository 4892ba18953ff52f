import { once } from "es-toolkit";
import type { Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import type { Fence, Snippet } from "../../parser/body.js";
import { type Diagnostic, diagnose, type Range } from "../../parser/diagnostic.js";
import { Locator } from "../../parser/ranges.js";
import { RequestError } from "../../platform/errors.js";
import { LIMITS } from "../../platform/limits.js";
import { formatNumber } from "../../platform/text.js";
import type { Computed } from "../../results/result.js";
import type { Compiled } from "./compile.js";

/** A `dataview` fence or an inline query. */
interface QueryBlock {
  readonly range: Range;
  readonly diagnostics: readonly Diagnostic[];
  compute(reader: Reader): Promise<Computed>;
}

/** Prose has `= 0` and `=SUM(A1:A9)` too. A query that does anything has `this`, a link, a call or a sum. */
const INLINE_QUERY = /\bthis\b|\[\[|[a-z]\(|(\b\d+|")\)? ?[-+*/%] ?[\d"(]/;

/** Dataview is loaded only for a page that has one. One past each limit is reported, and the rest stay as typed. */
export async function queryBlocks({ fences, snippets, path, text, stored }: Page): Promise<QueryBlock[]> {
  const blocks = fences.filter(({ language }) => language.toLowerCase() === "dataview");
  const inline = snippets.filter(
    ({ language, source }) => language === "dataview" && INLINE_QUERY.test(source),
  );
  if (blocks.length + inline.length === 0) return [];
  const [{ compileInline, compileQuery }, { runDataview, runInline }] = await Promise.all([
    import("./compile.js"),
    import("./run.js"),
  ]);
  const locator = once(() => new Locator(text, stored));
  return [
    ...upTo(LIMITS.viewsInPage, blocks, (fence) => {
      const { syntax, diagnostics } = compileQuery(fence.source, {
        line: fence.line + 1,
        column: fence.column,
      });
      const asStored = diagnostics.map((diagnostic) => locator().toStored(diagnostic));
      return blockOf(fence, { syntax, diagnostics: asStored }, (reader, query) =>
        runDataview(reader, query, path),
      );
    }),
    ...upTo(LIMITS.inlineQueriesInPage, inline, (snippet) => {
      const { syntax, diagnostics } = compileInline(snippet.source, snippet);
      const { line, column, endLine, endColumn } = snippet;
      const whole = diagnostics.map((diagnostic) => ({ ...diagnostic, line, column, endLine, endColumn }));
      return blockOf(snippet, { syntax, diagnostics: whole }, (reader, field) =>
        runInline(reader, field, path),
      );
    }),
  ];
}

function upTo<Code extends Fence | Snippet>(
  limit: number,
  all: readonly Code[],
  compile: (code: Code) => QueryBlock,
): QueryBlock[] {
  const message = `A page computes at most ${formatNumber(limit)} queries of this sort, so this one and those below are not.`;
  return all
    .slice(0, limit + 1)
    .map((code, index) =>
      index < limit ? compile(code) : failed(code, [diagnose("bad-query", code, message)]),
    );
}

function blockOf<Syntax>(
  range: Range,
  { syntax, diagnostics }: Compiled<Syntax>,
  run: (reader: Reader, syntax: Syntax) => Promise<Computed>,
): QueryBlock {
  return syntax
    ? { range, diagnostics, compute: (reader) => run(reader, syntax) }
    : failed(range, diagnostics);
}

function failed(range: Range, diagnostics: readonly Diagnostic[]): QueryBlock {
  const reasons = diagnostics.slice(0, 3).map(({ line, message }) => `Line ${line}: ${message}`);
  return { range, diagnostics, compute: () => Promise.reject(new RequestError(reasons.join(" "))) };
}
