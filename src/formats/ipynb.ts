import { stripVTControlCharacters } from "node:util";
import { withFenceClosed } from "../parser/markdown/fences.js";
import { parseBoundedJson } from "./bounded-json.js";
import { checkParagraph } from "./check-limits.js";
import type { Convert } from "./document.js";
import { blocks, codeBlock } from "./markdown.js";

// Jupyter's format, versions 3 and 4. A file of another shape throws, and so counts as damaged.

type Lines = string | readonly string[];

interface Cell {
  readonly cell_type: string;
  readonly source?: Lines;
  readonly input?: Lines;
  readonly level?: number;
  readonly outputs?: readonly Output[];
}

interface Output {
  readonly text?: Lines;
  readonly data?: Readonly<Record<string, Lines>>;
  readonly ename?: string;
  readonly evalue?: string;
}

interface Notebook {
  readonly cells?: readonly Cell[];
  readonly worksheets: readonly { readonly cells: readonly Cell[] }[];
  readonly metadata?: { language_info?: { name?: string }; kernelspec?: { language?: string } };
}

export const convert: Convert = (bytes) => {
  const notebook = parseBoundedJson<Notebook>(bytes);
  const cells = notebook.cells ?? notebook.worksheets.flatMap((sheet) => sheet.cells);
  const named = notebook.metadata?.language_info?.name ?? notebook.metadata?.kernelspec?.language;
  const language = /^[\w+#]+/.exec(named ?? "")?.[0].toLowerCase() ?? "";
  return { markdown: blocks(cells.flatMap((cell) => cellBlocks(cell, language))) };
};

function cellBlocks(
  { cell_type: type, source, input, level = 1, outputs = [] }: Cell,
  language: string,
): string[] {
  const text = joined(source ?? input);
  if (type === "heading") return [`${"#".repeat(Math.min(level, 6))} ${text}`];
  if (type === "markdown") return [withFenceClosed(text.replace(/\(data:[^\s()]*\)/g, "()")).trim()];
  return [codeBlock(text, type === "code" ? language : ""), ...outputs.map(outputBlock)];
}

function outputBlock({ text, data, ename, evalue }: Output): string {
  const shown = ename
    ? `${ename}: ${evalue}`
    : joined(text ?? data?.["text/markdown"] ?? data?.["text/plain"]);
  // A progress bar draws its line again after each carriage return.
  const lines = stripVTControlCharacters(shown).split(/\r?\n/);
  return codeBlock(
    lines.map((line) => line.slice(line.trimEnd().lastIndexOf("\r") + 1)).join("\n"),
    "output",
  );
}

function joined(lines: Lines = ""): string {
  return checkParagraph(typeof lines === "string" ? lines : lines.join(""));
}
