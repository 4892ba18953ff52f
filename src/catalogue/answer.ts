import { sum } from "es-toolkit";
import { searchPages } from "../ops/search-pages.js";
import { LIMITS } from "../platform/limits.js";
import { quoteAll } from "../platform/text.js";
import type { PageResult, Result } from "../results/result.js";
import { renderResult } from "../results/text/render.js";
import { renderRun } from "../tools/render-run.js";
import type { ToolRun } from "../tools/run-tool.js";

type Picture = NonNullable<PageResult["picture"]>;

/** What a tool gives back: the model's text, and what text cannot hold. */
export interface Answer {
  readonly text: string;
  readonly pictures?: readonly Picture[];
  /** How many pages its searches found, if it made any. It is for the call log. */
  readonly hits?: number;
  /** What a widget will ask to draw. */
  readonly forWidget?: ToolRun | Result;
}

interface OpResult {
  readonly op: { readonly name: string };
  readonly result: Result;
}

/** The text of a built-in tool's result. */
export function textOf(result: Result): string {
  return renderResult(result, LIMITS.resultBytes, "call again with");
}

/** `text` is what was made of these results. */
export function answerOf(text: string, results: readonly OpResult[]): Answer {
  const hits = results.flatMap(({ op, result }) =>
    op.name === searchPages.name && result.kind === "listing" ? result.total : [],
  );
  const { pictures, leftOut } = picturesIn(results);
  const note = `One result has no room for these pictures, so read each by itself: ${quoteAll(leftOut)}.`;
  return {
    text: leftOut.length > 0 ? `${text}\n\n${note}` : text,
    ...(pictures.length > 0 && { pictures }),
    ...(hits.length > 0 && { hits: sum(hits) }),
  };
}

export function answerOfRun(run: ToolRun): Answer {
  const lookups = run.steps.filter((step) => step.kind === "lookup");
  return answerOf(renderRun(run), lookups);
}

/** The limit on a picture's size also holds for all of them together, since a client also limits the size of a message. */
function picturesIn(results: readonly OpResult[]): { pictures: Picture[]; leftOut: string[] } {
  const reads = results.flatMap(({ result }) =>
    result.kind === "pages" ? result.reads : result.kind === "page" ? [result] : [],
  );
  const pictures: Picture[] = [];
  const leftOut: string[] = [];
  let room: number = LIMITS.pictureBytes;
  for (const read of reads) {
    if (read.kind !== "page" || !read.picture) continue;
    const size = Buffer.byteLength(read.picture.data, "base64");
    if (size > room) {
      leftOut.push(read.page.path);
      continue;
    }
    pictures.push(read.picture);
    room -= size;
  }
  return { pictures, leftOut };
}
