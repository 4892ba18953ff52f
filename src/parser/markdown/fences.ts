import { FENCE, LIST_MARKER } from "./markers.js";

const FENCE_LINE = new RegExp(String.raw`^([ \t]*(?:${LIST_MARKER} +)?)(${FENCE})(.*)$`, "gm");

/** A page may end inside a code block, which would take in all that is shown after the page. */
export function withFenceClosed(markdown: string): string {
  let open: { margin: string; marks: string } | undefined;
  for (const [, margin = "", marks = "", rest = ""] of markdown.matchAll(FENCE_LINE)) {
    if (!open) open = { margin, marks };
    else if (marks.startsWith(open.marks) && rest.trim() === "") open = undefined;
  }
  // One in a list item ends with the item.
  return open?.margin === "" ? `${markdown.trimEnd()}\n${open.marks}` : markdown;
}
