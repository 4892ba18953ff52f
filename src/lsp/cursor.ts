import type * as lsp from "vscode-languageserver/node";
import type { Page } from "../brain/page.js";
import type { Fence } from "../parser/body.js";
import type { Position } from "../parser/diagnostic.js";
import { FENCE } from "../parser/markdown/markers.js";
import { directiveLines, type Span } from "../parser/span.js";
import type { InputSyntax } from "../parser/tool/input.js";
import { parseToolBlock, type ToolBlock } from "../parser/tool/tool-block.js";
import type { Candidate } from "../tools/admit.js";
import { namesFor } from "../tools/tool-name.js";
import type { OpenPage, Workspace } from "./workspace.js";

/** A place in an open page. */
export interface Cursor extends OpenPage, Position {
  /** All of the page's lines, as stored. */
  readonly lines: readonly string[];
}

export async function cursorAt(
  workspace: Workspace,
  uri: string,
  { line, character }: lsp.Position,
): Promise<Cursor | undefined> {
  const open = await workspace.open(uri);
  if (!open) return undefined;
  const lines = open.page.stored.split(/\r\n?|\n/);
  return { ...open, lines, line: line + 1, column: Math.min(character, lines[line]?.length ?? 0) + 1 };
}

/** The cursor's line, split at the cursor. */
export function textAround({ lines, line, column }: Cursor): [before: string, after: string] {
  const text = lines[line - 1] ?? "";
  return [text.slice(0, column - 1), text.slice(column - 1)];
}

const CLOSING_FENCE = new RegExp(String.raw`^[>\s]*${FENCE}\s*$`);

/** The fence whose content holds the cursor. One that is still being typed goes on to the page's end. */
export function fenceAround({ page, lines, line }: Cursor): Fence | undefined {
  const fence = page.fences.findLast((candidate) => candidate.line < line);
  if (!fence) return undefined;
  const isClosed = fence.endLine > fence.line && CLOSING_FENCE.test(lines[fence.endLine - 1] ?? "");
  return (isClosed ? line < fence.endLine : fence.isTopLevel || line <= fence.endLine) ? fence : undefined;
}

export function linesOf(fence: Fence): Span[] {
  return directiveLines(fence.source, fence.line + 1, fence.column);
}

/** As much as can be read of a block, however many errors it has. */
export function toolBlockIn(fence: Fence): ToolBlock {
  return parseToolBlock(linesOf(fence), fence, []);
}

export function toolBlocksOf({ fences }: Page): ToolBlock[] {
  return fences.filter(({ language, isTopLevel }) => language === "tool" && isTopLevel).map(toolBlockIn);
}

export function inputsOf(page: Page): InputSyntax[] {
  return toolBlocksOf(page).flatMap(({ inputs }) => inputs);
}

/** The tool page that a block's `use` names, also if it has errors. Of two with one name, it is the one that is served. */
export function usedBy({ use }: ToolBlock, candidates: readonly Candidate[]): Candidate | undefined {
  const named = namesFor(use?.text ?? "").flatMap((name) => candidates.filter((one) => one.name === name));
  return named.find(({ verdict }) => verdict.kind === "admitted") ?? named[0];
}
