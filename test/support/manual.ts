import { readFileSync } from "node:fs";
import { join } from "node:path";
import { remark } from "remark";
import { expect } from "vitest";
import { PROJECT } from "./folders.js";

export const readDoc = (path: string) => readFileSync(join(PROJECT, path), "utf8");

/** The text of a page's fences, or of those in one language. */
export function fencesIn(path: string, language?: string) {
  return remark()
    .parse(readDoc(path))
    .children.filter((node) => node.type === "code")
    .filter(({ lang }) => !language || lang === language)
    .map(({ value }) => `${value}\n`);
}

export const code = (text: string) => `\`${text}\``;

export function table(head: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

/**
 * Holds a page to the code. Each of `blocks` is the first table, or paragraph that starts with code, under its heading.
 * `vitest run --update` rewrites them.
 */
export async function expectGenerated(path: string, blocks: Record<string, string>) {
  let page = readDoc(path);
  for (const [heading, block] of Object.entries(blocks)) {
    const place = new RegExp(`(\n#+ ${heading}\n.*?(?<=\n)\n)(?=[|\`])(?:[^\n]+\n)+`, "s");
    expect(page).toMatch(place);
    page = page.replace(place, (_, before) => `${before}${block}\n`);
  }
  await expect(page).toMatchFileSnapshot(join(PROJECT, path));
}
