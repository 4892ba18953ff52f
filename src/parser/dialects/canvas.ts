import { cleanText } from "../../platform/text.js";
import { type FoundLink, type Link, linkTarget, locateLink, targetRange } from "../links.js";
import { parsePage } from "../page.js";
import { Locator, type Offsets, offsetsOf } from "../ranges.js";

// Obsidian's JSON Canvas. `JSON.parse` gives no positions, and a move must change the links and nothing else.

/** Every string is matched, so that the text inside one is never taken for a key. */
const STRING = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`;
const STRING_OR_MEMBER = new RegExp(String.raw`${STRING}(?:\s*:\s*${STRING})?`, "g");
/** An escape stands for one character. The empty match marks the end. */
const CHARACTER = /\\u[\da-f]{4}|\\?.|$/gis;

/** The links of a canvas: its file cards, its groups' backgrounds, and the Markdown of its text cards. None if it is not JSON. */
export function canvasLinks(json: string): Link[] | undefined {
  try {
    // Obsidian makes a new canvas as an empty file.
    JSON.parse(json.trim() || "{}");
  } catch {
    return undefined;
  }
  const locator = new Locator(json, json);
  return [...json.matchAll(STRING_OR_MEMBER)]
    .flatMap(({ 0: member, 1: key, 2: value, index }) => {
      if (!value) return [];
      const start = index + member.length - value.length - 1;
      if (key === "file" || key === "background") return fileLink(value, start);
      return key === "text" && /[[<]/.test(value) ? cardLinks(value, start) : [];
    })
    .map((link) => locateLink(link, locator));
}

/** The text that a JSON string stands for, from what is between its quotes. */
export function fromJsonString(typed: string): string {
  return JSON.parse(`"${typed}"`);
}

function fileLink(typed: string, start: number): FoundLink[] {
  const to = linkTarget("file", fromJsonString(typed));
  const target = { start, end: start + typed.length };
  return to ? [{ to, label: "", isEmbed: true, ...target, target }] : [];
}

function cardLinks(typed: string, start: number): FoundLink[] {
  const stored = fromJsonString(typed);
  const places = [...typed.matchAll(CHARACTER)].map(({ index }) => start + index);
  const inJson = ({ start: first, end }: Offsets): Offsets => ({
    start: places[first] ?? 0,
    end: places[end] ?? 0,
  });
  return parsePage(cleanText(stored), stored).links.map((link) => ({
    to: link,
    label: link.label,
    isEmbed: link.isEmbed,
    ...inJson(offsetsOf({ stored }, link)),
    target: inJson(offsetsOf({ stored }, targetRange(link))),
  }));
}
