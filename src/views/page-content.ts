import { setImmediate as nextTurn } from "node:timers/promises";
import type { Part } from "../brain/links/anchors.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import { commentsIn } from "../parser/comments.js";
import { byPosition, type Diagnostic, isError, type Range } from "../parser/diagnostic.js";
import { cleanOffsetsOf, Locator, rangeOfLines } from "../parser/ranges.js";
import { RequestError } from "../platform/errors.js";
import type { Computed, Insertion, Note, Prose } from "../results/result.js";
import { bases } from "./bases/find-bases.js";
import { queryBlocks } from "./dataview/blocks.js";
import { embedsIn, type Nesting, outermost } from "./embeds.js";
import { neverRun } from "./never-run.js";
import { runView, viewFences } from "./view/standalone.js";

/** A part of a page that is not shown as it is typed. */
export interface Replacement {
  readonly range: Range;
  /** Gives nothing where the part is only dropped. After a `RequestError` it stays as typed, with a note. */
  compute(reader: Reader): Promise<Computed | undefined>;
}

/** Each finds one kind of computed block, and loads its parser only if the page has one. */
const FINDERS: readonly ((page: Page) => Replacement[] | Promise<Replacement[]>)[] = [
  views,
  bases,
  queryBlocks,
  neverRun,
];

/** The lines of a page within `lines`, with all that can be computed in them. */
export async function contentOf(
  reader: Reader,
  page: Page,
  lines?: Part,
  nesting: Nesting = outermost(),
): Promise<Prose> {
  const { line: first, lastLine: last } = lines ?? { line: 1, lastLine: Number.POSITIVE_INFINITY };
  const embeds = embedsIn(reader, page, { line: first, lastLine: last }, nesting, contentOf);
  const dropped = comments(page);
  const found = (await Promise.all([dropped, embeds, ...FINDERS.map((find) => find(page))]))
    .flat()
    .concat(lines ? margins(page, lines) : [])
    .filter(({ range }) => range.line >= first && range.line <= last)
    .sort((a, b) => byPosition(a.range, b.range));
  if (found.length === 0 && !lines) return { kind: "prose", page, markdown: page.text, insertions: [] };

  const markdown = page.text
    .split("\n")
    .slice(first - 1, last)
    .join("\n");
  const origin = lines ? cleanOffsetsOf(page, rangeOfLines(lines)).start : 0;
  const placed = found.map(({ range, compute }) => {
    const { start, end } = cleanOffsetsOf(page, range);
    return { start: start - origin, end: Math.min(end - origin, markdown.length), compute };
  });
  const insertions: Insertion[] = [];
  for (const { start, end, compute } of placed) {
    if (start < (insertions.at(-1)?.end ?? 0)) continue;
    if (insertions.at(-1)?.content) await nextTurn();
    const content = await compute(reader).catch((error) => asNote(error, markdown.slice(start, end)));
    insertions.push({ start, end, content });
  }
  const dropsComments = dropped.some(({ range }) => range.line >= first && range.line <= last);
  return { kind: "prose", page, markdown, insertions, dropsComments };
}

/** A template's advice to its author can be half of a page. */
function comments({ text, stored, bodyLine, dialect }: Page): Replacement[] {
  const found = commentsIn(text, bodyLine, dialect);
  if (found.length === 0) return [];
  const locator = new Locator(text, stored);
  return found.map(({ start, end }) => ({
    range: locator.range(start, end),
    compute: async () => undefined,
  }));
}

/** A nested list item is shown without the indentation that it has in its list. */
function margins({ text }: Page, { line: first, lastLine, indent }: Part): Replacement[] {
  if (!indent) return [];
  return text
    .split("\n", lastLine)
    .slice(first - 1)
    .map((content, index) => {
      const [line, width] = [first + index, Math.min(indent, content.search(/[^\s>]|$/))];
      return {
        range: { line, column: 1, endLine: line, endColumn: width + 1 },
        compute: async () => undefined,
      };
    });
}

function asNote(error: unknown, source: string): Note {
  if (!(error instanceof RequestError)) throw error;
  return { kind: "note", text: `Not computed. ${error.message}`, source };
}

function describeErrors(diagnostics: readonly Diagnostic[]): string {
  const errors = diagnostics.filter(isError).slice(0, 5);
  return errors.map(({ line, code, message }) => `Line ${line}, ${code}: ${message}`).join(" ");
}

/** A view's stored copy is dropped, with the blank lines above it if nothing else is between the two. */
function views(page: Page): Replacement[] {
  const fences = viewFences(page);
  const lines = fences.length > 0 && page.storedViews.length > 0 ? page.text.split("\n") : [];
  return fences.flatMap(({ fence, syntax, diagnostics }, index) => {
    const compute = async (reader: Reader): Promise<Computed> => {
      if (!syntax) throw new RequestError(describeErrors(diagnostics));
      return runView(reader, syntax, page.path);
    };
    const nextView = fences[index + 1]?.fence.line ?? Number.POSITIVE_INFINITY;
    const copy = page.storedViews.find(({ line }) => line > fence.endLine && line < nextView);
    if (!copy) return { range: fence, compute };
    const isAdjacent = lines.slice(fence.endLine, copy.line - 1).every((text) => text === "");
    const range = rangeOfLines({ ...copy, line: isAdjacent ? fence.endLine + 1 : copy.line });
    return [
      { range: fence, compute },
      { range, compute: async () => undefined },
    ];
  });
}
