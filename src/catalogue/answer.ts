import { sum } from "es-toolkit";
import { searchPages } from "../ops/search-pages.js";
import { LIMITS } from "../platform/limits.js";
import { quoteAll } from "../platform/text.js";
import type { PageResult, Result } from "../results/result.js";
import type { ToolRun } from "../tools/run-tool.js";

type Picture = NonNullable<PageResult["picture"]>;

/** What a tool gives back: the model's text, and what text cannot hold. */
export interface Answer {
  readonly text: string;
  readonly pictures?: readonly Picture[];
  /** How many pages its searches found, if it made any. It is for the call log. */
  readonly hits?: number;
}

interface OpResult {
  readonly op: { readonly name: string };
  readonly result: Result;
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

export function answerOfRun(text: string, { steps }: ToolRun): Answer {
  const lookups = steps.filter((step) => step.kind === "lookup");
  return answerOf(text, lookups);
}

/** Together they may be as large as one may be, since a client also limits the size of a message. */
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
