import { groupBy } from "es-toolkit";
import { withFenceClosed } from "../parser/markdown/fences.js";
import { plainLine } from "../parser/plain-text.js";
import { baseName } from "../platform/paths.js";
import { oneLine, shorten } from "../platform/text.js";
import { parseBoundedJson } from "./bounded-json.js";
import { checkParagraph } from "./check-limits.js";
import type { Convert } from "./document.js";
import { blocks, escapeInline, heading, plainParagraph } from "./markdown.js";

// JSON Canvas: cards on a plane, groups around them, and arrows between them.

interface Card {
  readonly id: string;
  readonly type: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly text?: string;
  readonly file?: string;
  readonly subpath?: string;
  readonly url?: string;
  readonly label?: string;
}

interface Arrow {
  readonly fromNode: string;
  readonly toNode: string;
  readonly fromEnd?: string;
  readonly toEnd?: string;
  readonly label?: string;
}

/** Cards are read from the top left. A group is a heading over the cards that it is the smallest to hold. */
export const convert: Convert = (bytes) => {
  const { nodes = [], edges = [] } = parseBoundedJson<{ nodes?: Card[]; edges?: Arrow[] }>(bytes);
  const ordered = nodes.toSorted((a, b) => a.y - b.y || a.x - b.x);
  const groups = ordered.filter(({ type }) => type === "group");
  const bySize = groups.toSorted((a, b) => a.width * a.height - b.width * b.height);
  const cards = ordered.filter(({ type }) => type !== "group");
  const members = groupBy(cards, (card) => bySize.find((group) => holds(group, card))?.id ?? "");
  const section = (id: string): string[] => members[id]?.map(cardBlock) ?? [];
  const names = new Map(nodes.map((card) => [card.id, nameOf(card)]));
  const arrows = edges.map(({ fromNode, toNode, fromEnd = "none", toEnd = "arrow", label }) => {
    const sign = ["—", "→", "←", "↔"][Number(toEnd === "arrow") + 2 * Number(fromEnd === "arrow")];
    const line = `${names.get(fromNode) ?? "?"} ${sign} ${names.get(toNode) ?? "?"}${label ? `: ${label}` : ""}`;
    return `- ${plainParagraph(oneLine(line))}`;
  });
  return {
    markdown: blocks([
      ...section(""),
      ...groups.flatMap(({ id, label }) => [heading(1, escapeInline(label || "Group")), ...section(id)]),
      arrows.length > 0 ? `# Connections\n\n${arrows.join("\n")}` : "",
    ]),
  };
};

function holds(group: Card, { x, y, width, height }: Card): boolean {
  return (
    x >= group.x && y >= group.y && x + width <= group.x + group.width && y + height <= group.y + group.height
  );
}

function cardBlock({ text, file, subpath = "", url = "" }: Card): string {
  if (text !== undefined) return withFenceClosed(checkParagraph(text)).trim();
  return file ? `[[${oneLine(file + subpath)}]]` : plainParagraph(url);
}

function nameOf({ text, file, url, label }: Card): string {
  if (text !== undefined) return shorten(plainLine(/\S.*/.exec(text)?.[0].replace(/^#+ /, "") ?? ""), 60);
  return file ? baseName(file) : (label ?? url ?? "Group");
}
