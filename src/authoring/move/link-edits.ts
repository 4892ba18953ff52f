import { hasAnchor } from "../../brain/links/anchors.js";
import { backlinksTo } from "../../brain/links/backlinks.js";
import { isCanvasName } from "../../brain/links/canvases.js";
import type { LinkSource } from "../../brain/links/link-graph.js";
import { makePage, type Page } from "../../brain/page.js";
import type { Reader } from "../../brain/reader.js";
import type { Range } from "../../parser/diagnostic.js";
import { canvasLinks } from "../../parser/dialects/canvas.js";
import { type Link, targetRange } from "../../parser/links.js";
import { parsePage } from "../../parser/page.js";
import { offsetsOf } from "../../parser/ranges.js";
import { cleanText } from "../../platform/text.js";
import { spliced } from "../edits/stored-text.js";
import { typedTarget } from "./link-text.js";
import { cannotLink, type Relinker } from "./relink.js";

/** New text for a range of a file's stored text. */
export interface TextEdit extends Range {
  readonly text: string;
}

export interface LinkEdits<Source extends LinkSource = LinkSource> {
  /** As it is before the move. */
  readonly source: Source;
  /** In order, and none overlaps another. */
  readonly edits: readonly TextEdit[];
}

/** A target of these characters alone means the same wherever it stands. */
const PLAIN = /^[\p{L}\p{M}\p{N} _./%-]*$/u;

/**
 * The edits after which every link in these files leads where it led before the move. Nothing is written.
 * Throws a `RequestError` if some link could not be written.
 */
export function linkEditsFor<Source extends LinkSource>(
  sources: readonly Source[],
  relinker: Relinker,
): LinkEdits<Source>[] {
  const edited = sources
    .map((source) => ({ source, edits: editsIn(source, relinker) }))
    .filter(({ edits }) => edits.length > 0);
  for (const one of edited) {
    const isDoubtful = one.source.definitions.length > 0 || one.edits.some(({ text }) => !PLAIN.test(text));
    if (isDoubtful) requireLinksKept(one, relinker);
  }
  return edited;
}

export function editedText({ source, edits }: LinkEdits): string {
  return spliced(
    source.stored,
    edits.map((edit) => ({ ...offsetsOf(source, edit), text: edit.text })),
  );
}

/** The paths of the pages with a link to a heading that the edits reword. */
export async function linkersOfEditedHeadings(
  reader: Reader,
  edited: readonly LinkEdits<Page>[],
): Promise<string[]> {
  const paths = new Set<string>();
  for (const one of edited) {
    const { source: page, edits } = one;
    if (!page.headings.some(({ line }) => edits.some((edit) => edit.line === line))) continue;
    const [links, after] = [await reader.links(), makePage(page, Buffer.from(editedText(one)))];
    const own = { page, links: page.links.filter((link) => links.targetsOf(link, page)[0] === page) };
    const isLost = ({ anchor }: Link): boolean => hasAnchor(page, anchor) && !hasAnchor(after, anchor);
    for (const from of [own, ...(await backlinksTo(reader, [page]))])
      if (from.links.some(isLost)) paths.add(from.page.path);
  }
  return [...paths];
}

function editsIn(page: LinkSource, relinker: Relinker): TextEdit[] {
  // A reference link's target is in its definition, which several can share.
  const edits = new Map<string, TextEdit>();
  const add = (range: Range, text: string): unknown =>
    edits.set(`${range.line}:${range.column}`, { ...range, text });
  for (const link of [...page.links, ...page.definitions]) {
    const definition = definitionOf(link, page);
    const { definedAs: _, ...byName } = link;
    // Where its definition alone finds the page, a wiki link is only that definition's label.
    if (definition && relinker.destinationOf(byName, page) !== relinker.destinationOf(link, page)) continue;
    const target = relinker.targetFor(link, page);
    if (target === link.target) continue;
    add(targetRange(link), typedTarget(page, link, target));
    if (
      !definition ||
      page.links.some((other) => other.kind === "path" && other.targetLine === definition.targetLine)
    )
      continue;
    const { line, column } = definition;
    add(
      {
        line,
        column: column + 1,
        endLine: line,
        endColumn: column + 1 + link.targetEndColumn - link.targetColumn,
      },
      target,
    );
  }
  return [...edits.values()].sort((a, b) => a.line - b.line || a.column - b.column);
}

/** Foam follows `[[name]]` with `[name]: path`, and the two must go on matching. */
function definitionOf(link: Link, page: LinkSource): Link | undefined {
  if (!link.definedAs) return undefined;
  const { start, end } = offsetsOf(page, link);
  const label = page.stored
    .slice(start, end)
    .replace(/^!?\[|\]$/g, "")
    .toLowerCase();
  return page.definitions.find((definition) => {
    const at = offsetsOf(page, definition).start;
    return page.stored.slice(at, at + label.length).toLowerCase() === label;
  });
}

/** Reads the edited text again, since a character in the new name may mean something where it stands. */
function requireLinksKept(edited: LinkEdits, relinker: Relinker): void {
  const { source } = edited;
  const read = (stored: string): { links: readonly Link[]; diagnostics: readonly unknown[] } =>
    isCanvasName(source.path)
      ? { links: canvasLinks(stored) ?? [], diagnostics: [] }
      : parsePage(cleanText(stored), stored, source.dialect);
  const [before, after] = [read(source.stored), read(editedText(edited))];
  const isAsSound =
    after.links.length === before.links.length && after.diagnostics.length <= before.diagnostics.length;
  if (isAsSound && before.links.every((link, index) => relinker.isKept(link, source, after.links[index])))
    return;
  const culprit = before.links.find((link) => relinker.targetFor(link, source) !== link.target);
  throw cannotLink(
    source.path,
    (culprit && relinker.destinationOf(culprit, source)) ?? relinker.newPathOf(source.path),
  );
}
