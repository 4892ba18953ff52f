import { range } from "es-toolkit";
import type { BrainFile } from "../brain/files/brain-file.js";
import type { Page } from "../brain/page.js";
import type { ScreenContext } from "./context.js";
import { lineInFile } from "./line-in-file.js";
import { showMarkdown } from "./markdown/render.js";
import { element } from "./markup.js";
import type { Destination, Markup, ShownProse } from "./shapes.js";

/** A file may have 200,000 rows, so only this many lines are shown at a time. */
const WINDOW_LINES = 1_000;
const LINES_BEFORE = 100;

/** The text of a document or a data file around a destination, and the line that this means. */
export async function showFileAt(
  to: Destination,
  file: BrainFile,
  page: Page,
  context: ScreenContext,
): Promise<{ body: ShownProse; line: number | undefined }> {
  const lines = page.text.trimEnd().split("\n");
  const count = lines.length;
  const line = to.line ?? (await lineInFile(to, { file, page, lines }, context.reader));
  const first = count > WINDOW_LINES ? Math.max(Math.min(line ?? 1, count) - LINES_BEFORE, 1) : 1;
  const wanted = range(first, Math.min(first + WINDOW_LINES, count + 1));
  const numbers = [...openingLines(first, page, lines), ...wanted];
  const markdown = numbers.map((number) => lines[number - 1]).join("\n");
  const prose = await showMarkdown(markdown, [], page, context, numbers);
  if (count <= WINDOW_LINES) return { body: { ...prose, wholePage: page.path }, line };

  const linkTo = (target: number, label: string): Markup =>
    element("p", {}, { kind: "link", to: { path: page.path, line: target }, children: [label] });
  const parts = [
    ...(first > 1 ? [linkTo(Math.max(first - WINDOW_LINES + LINES_BEFORE, 1), "Show the part before")] : []),
    ...prose.parts,
    ...(first + WINDOW_LINES <= count ? [linkTo(first + WINDOW_LINES, "Show the next part")] : []),
  ];
  return { body: { ...prose, parts }, line };
}

/** The line that opens the fence, or the two that open the table, in which a line lies. */
function openingLines(inner: number, { fences }: Page, lines: readonly string[]): number[] {
  const fence = fences.find(({ line, endLine }) => line < inner && inner <= endLine);
  if (fence) return [fence.line];
  const header = lines.slice(0, inner).findLastIndex((line) => !line.startsWith("|")) + 2;
  return [header, header + 1].filter((line) => line < inner);
}
