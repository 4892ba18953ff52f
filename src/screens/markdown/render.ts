import { setImmediate as nextTurn } from "node:timers/promises";
import { sortBy } from "es-toolkit";
import type { ElementContent } from "hast";
import type { Page } from "../../brain/page.js";
import { indexAround, type Offsets } from "../../parser/ranges.js";
import type { ScreenContext } from "../context.js";
import { PageLinks } from "../links.js";
import { element } from "../markup.js";
import type { Markup, ShownProse } from "../shapes.js";
import { type Block, type BlockRendering, renderBlocks } from "./blocks.js";
import { type BlockTree, blockTreeOf } from "./document.js";
import { Footnotes } from "./footnotes.js";
import { HtmlFilter } from "./html.js";
import { renderText } from "./inline.js";
import { MarkupMaker, Slots } from "./to-markup.js";

/** What takes the place of a stretch of Markdown. Without markup the stretch is left out. */
export interface Replacement extends Offsets {
  readonly markup: Markup | undefined;
}

/** A shorter line counts as this many characters, since each line takes time to draw. */
const LINE_WEIGHT = 20;
/** A list takes two levels, and a quote one. */
const MAX_LEVEL = 48;
const AS_TYPED = "This part has too much markup to format, so it is shown as typed.";

/** Some or all of a page's Markdown. The replacements are in order. With a number for each line, each block says on which it starts. */
export async function showMarkdown(
  whole: string,
  replacements: readonly Replacement[],
  page: Page | undefined,
  context: ScreenContext,
  numbers: readonly number[] = [],
): Promise<ShownProse> {
  if (context.left.prose <= 0) return { kind: "prose", parts: [], isCut: whole !== "" };
  // A base has no text, and is all view.
  if (whole === "")
    return {
      kind: "prose",
      parts: replacements.flatMap(({ markup }) => markup ?? []),
      isCut: false,
    };
  const fitting = takeWhatFits(whole, context);
  await nextTurn();
  const { source, kept, deletions } = withoutDeletions(fitting, replacements);
  const tree = blockTreeOf(source, page?.dialect ?? "markdown");
  const definitions = page && context.definitionsOf(page);
  const { keepsLineBreaks } = context.reader.layout.settings;
  const links = new PageLinks(page, context);
  const slots = new Slots();
  const footnotes = new Footnotes(slots);
  const filter = new HtmlFilter();

  const renderingOf = (
    { source, references, comments }: BlockTree,
    own: readonly Replacement[],
    lines: readonly number[],
  ): BlockRendering => {
    const lineBefore = (end: number): string => source.slice(source.lastIndexOf("\n", end - 1) + 1, end);
    const isHardBreak = (end: number): boolean =>
      keepsLineBreaks || Boolean(definitions?.brokenLines.has(lineBefore(end)));
    const filled = own.filter(({ start, end }) => start < end);
    const markups: ReadonlyMap<unknown, Markup> = new Map(
      filled.map(({ start, markup }) => [start, markup ?? ""]),
    );
    return {
      ...{ source, lines, links, slots, filter, footnotes, referTo },
      markupAt: (start) => markups.get(start),
      around: {
        // A section's links may be defined elsewhere in its page.
        references: Object.assign(Object.create(definitions?.whole?.references ?? null), references),
        replaced: outermost([...filled, ...comments]),
        isHardBreak,
      },
    };
  };
  const rendering = renderingOf(tree, kept, numbersLeft(fitting, deletions, numbers));
  function referTo(mark: string): ElementContent | undefined {
    const key = mark.toLowerCase();
    const home = tree.footnotes.has(key) ? tree : definitions?.whole;
    const blocks = home?.footnotes.get(key);
    if (!home || !blocks) return undefined;
    return footnotes.reference(key, () =>
      renderBlocks(blocks, home === tree ? rendering : renderingOf(home, [], [])),
    );
  }

  const body = tree.blocks.flatMap((block, index) => {
    const isUnfinished = !tree.isComplete && index === tree.blocks.length - 1;
    if (!isUnfinished && !isTooDeep(block)) return renderBlocks([block], rendering);
    const text = source.slice(
      block.token.start,
      isUnfinished ? undefined : tree.blocks[index + 1]?.token.start,
    );
    const notice = element("p", {}, element("em", {}, AS_TYPED));
    return [slots.add(notice), slots.add({ kind: "code", text: text.trimEnd(), isAsTyped: true })];
  });
  const sanitized = filter.sanitize([...body, ...footnotes.section()]);
  const parts = new MarkupMaker(links, slots).blocks(sanitized);
  return { kind: "prose", parts, isCut: fitting.length < whole.length };
}

/** One line of a page, such as a task or an excerpt. It holds no blocks, and shows images as their alt text. */
export function showLine(line: string, page: Page | undefined, context: ScreenContext): readonly Markup[] {
  const links = new PageLinks(page, context, { altTextOnly: true });
  const [slots, filter] = [new Slots(), new HtmlFilter()];
  const around = { replaced: [], isHardBreak: () => false };
  const parts = renderText(
    { content: line, start: 0 },
    { links, slots, filter, around, markupAt: () => undefined },
  );
  return new MarkupMaker(links, slots).inline(filter.sanitize(parts));
}

function takeWhatFits(markdown: string, { left }: ScreenContext): string {
  let end = 0;
  for (const line of markdown.slice(0, Math.max(left.prose, 0)).split(/(?<=\n)/)) {
    if (left.prose <= 0) break;
    left.prose -= Math.max(line.length, LINE_WEIGHT);
    end += line.length;
  }
  return markdown.slice(0, end).toWellFormed();
}

/** What is left out may be a line's indentation, so it goes before the blocks are read. */
function withoutDeletions(
  markdown: string,
  replacements: readonly Replacement[],
): { source: string; kept: Replacement[]; deletions: Offsets[] } {
  const deletions: Offsets[] = [];
  const kept: Replacement[] = [];
  let [source, position] = ["", 0];
  for (const { start, end, markup } of replacements) {
    if (start < position || start > markdown.length) continue;
    const shift = position - source.length;
    if (markup !== undefined) kept.push({ start: start - shift, end: end - shift, markup });
    else {
      deletions.push({ start, end });
      [source, position] = [source + markdown.slice(position, start), end];
    }
  }
  return { source: source + markdown.slice(position), kept, deletions };
}

/** The numbers of the lines that the deletions leave. */
function numbersLeft(markdown: string, deletions: readonly Offsets[], numbers: readonly number[]): number[] {
  const left = numbers.slice(0, 1);
  let [position, start] = [0, 0];
  for (const { index: end } of markdown.matchAll(/\n/g)) {
    const next = numbers[++position];
    if (next === undefined) break;
    if (indexAround(deletions, end) < 0) left.push(next);
    // A line that is deleted whole gives its place to the next.
    else if (indexAround(deletions, start) >= 0) left[left.length - 1] = next;
    start = end + 1;
  }
  return left;
}

/** In order, and without those that start inside another. */
function outermost(stretches: readonly Offsets[]): Offsets[] {
  const kept: Offsets[] = [];
  for (const stretch of sortBy(stretches, ["start"]))
    if (stretch.start >= (kept.at(-1)?.end ?? 0)) kept.push(stretch);
  return kept;
}

function isTooDeep({ token, children }: Block): boolean {
  return token.level > MAX_LEVEL || children.some(isTooDeep);
}
