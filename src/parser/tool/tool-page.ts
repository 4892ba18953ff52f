import { remark } from "remark";
import type { Processor } from "unified";
import { cleanText, formatNumber } from "../../platform/text.js";
import { type Diagnostic, diagnose, type Range } from "../diagnostic.js";
import { readMarkdown } from "../markdown/document.js";
import { FENCE, LIST_MARKER, MARGIN } from "../markdown/markers.js";
import type { PageFacts } from "../page.js";
import { placedAt } from "../ranges.js";
import { directiveLines, type Span, spanAt } from "../span.js";
import { type Example, parseExample } from "./example.js";
import { parseToolBlock, type ToolBlock } from "./tool-block.js";

/** The body of a tool page in order, with the examples taken out. Prose may span lines. */
interface ToolPage {
  readonly sections: readonly (Span | ToolBlock)[];
  readonly examples: readonly Example[];
}

const MAX_LINES = 10_000;
const MAX_NESTING = 16;
/** A bound on remark's work: each line, each list or quote marker and deep indentation count toward it. */
const MAX_MARKUP = 3_000;

/** Only fences matter here, and these constructs are the ones that can take quadratic time. */
function withoutInlineSyntax(this: Processor): void {
  const constructs = [
    "attention",
    "autolink",
    "characterEscape",
    "characterReference",
    "codeText",
    "definition",
    "hardBreakEscape",
    "htmlText",
    "labelEnd",
    "labelStartImage",
    "labelStartLink",
    "setextUnderline",
  ];
  Object.assign(this.data(), { micromarkExtensions: [{ disable: { null: constructs } }] });
}

const markdown = remark().use(withoutInlineSyntax).freeze();

const TOOL_FENCE = new RegExp(String.raw`^${MARGIN}${FENCE}[ \t]*tool`, "m");
const MARKERS = new RegExp(String.raw`[ \t]*(?:>|${LIST_MARKER})`, "gy");

const RUNS_ON =
  "Markdown readers differ on whether this is a block of its own or part of what stands above it.";
const RUNS_ON_HINT = "put a blank line before it, and close any fence or HTML tag above it";

type PageText = Pick<PageFacts, "dialect" | "bodyOffset" | "bodyLine" | "fences"> & { readonly text: string };

export function parseToolPage(page: PageText, diagnostics: Diagnostic[]): ToolPage {
  const lines = withoutDisabledBlocks(page).split("\n");
  const sections: (Span | ToolBlock)[] = [];
  const examples: Example[] = [];
  let line = page.bodyLine;
  const takeProse = (lastLine: number): void => {
    sections.push(spanAt(lines.slice(line - 1, lastLine).join("\n"), { line, column: 1 }));
  };
  for (const { language, source, at } of findBlocks(page, diagnostics)) {
    takeProse(at.line - 1);
    line = at.endLine + 1;
    const directives = directiveLines(source, at.line + 1, at.column);
    const example = language === "tool-test" && parseExample(directives, at, diagnostics);
    if (example) examples.push(example);
    if (language === "tool") sections.push(parseToolBlock(directives, at, diagnostics));
  }
  takeProse(page.bodyOffset < page.text.length ? lines.length : 0);
  return { sections, examples };
}

/** A comment that holds a block is blanked, since the block's lines and placeholders are no instructions. */
function withoutDisabledBlocks({ text, bodyLine, dialect }: PageText): string {
  let kept = "";
  for (const { start, end } of readMarkdown(text, bodyLine, dialect).hidden.comments) {
    const comment = text.slice(start, end);
    if (TOOL_FENCE.test(comment)) kept += text.slice(kept.length, start) + comment.replace(/[^\n]/g, " ");
  }
  return cleanText(kept + text.slice(kept.length));
}

interface Block {
  readonly language: string;
  readonly source: string;
  readonly at: Range;
}

/**
 * remark knows no comments, maths or components, so a block counts only if the page has it among its fences too.
 * A fence of the page that remark misses is an error: a tool never runs with other blocks than the page shows.
 */
function findBlocks(page: PageText, diagnostics: Diagnostic[]): Block[] {
  const fences = page.fences.filter(
    ({ language, isTopLevel }) => isTopLevel && /^tool(-test)?$/.test(language),
  );
  if (fences.length === 0) return [];
  const body = page.text.slice(page.bodyOffset);
  const lines = body.split("\n");
  const overload = findOverload(lines);
  if (overload) {
    const at = spanAt(lines[overload.index] ?? "", { line: page.bodyLine + overload.index, column: 1 });
    diagnostics.push(diagnose("too-large", at, `A tool page holds at most ${overload.limit}.`));
    return [];
  }
  const blocks = new Map<number, Block>();
  for (const node of markdown.parse(body).children) {
    if (node.type !== "code" || !node.lang || !node.position) continue;
    const { start, end } = node.position;
    const inBody = { line: start.line, column: start.column, endLine: end.line, endColumn: end.column };
    const at = placedAt({ line: page.bodyLine, column: 1 }, inBody);
    blocks.set(at.line, { language: node.lang, source: node.value, at });
  }
  return fences.flatMap((fence) => {
    const block = blocks.get(fence.line);
    if (!block) diagnostics.push(diagnose("unclear-block", fence, RUNS_ON, RUNS_ON_HINT));
    return block ?? [];
  });
}

/** remark needs seconds, or overflows its stack, on deep or endless lists and quotes. */
function findOverload(lines: readonly string[]): { index: number; limit: string } | undefined {
  if (lines.length > MAX_LINES) return { index: MAX_LINES, limit: `${formatNumber(MAX_LINES)} lines` };
  let markup = 0;
  for (const [index, line] of lines.entries()) {
    if (/^#|^$|^(- ){3,40}-$|^(\* ){3,40}\*$/.test(line)) continue;
    const markers = line.match(MARKERS) ?? [];
    if (markers.length > MAX_NESTING || widthOf(markers.join("")) > MAX_NESTING * 4) {
      return { index, limit: `${MAX_NESTING} levels of lists and quotes` };
    }
    markup += 1 + markers.length + widthOf(line.slice(0, line.search(/\S|$/))) / 16;
    if (markup > MAX_MARKUP)
      return { index, limit: `about ${formatNumber(MAX_MARKUP)} lines of text and list markers` };
  }
  return undefined;
}

function widthOf(margin: string): number {
  return margin.replaceAll("\t", "    ").length;
}
