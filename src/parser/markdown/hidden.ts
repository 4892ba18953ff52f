import { once } from "es-toolkit";
import { indexAround, type Offsets } from "../ranges.js";
import type { Mark } from "./marks.js";
import type { Token } from "./syntax.js";

/** The stretches of a page in which nothing counts as a link, tag, task or heading. Each list is in order. */
export interface Hidden {
  readonly storedViews: readonly Offsets[];
  /** `%% … %%` and `<!-- … -->`. An HTML comment within one paragraph is a single token, and is not listed. */
  readonly comments: readonly Offsets[];
  /** Templater's `<% … %>`. */
  readonly templates: readonly Offsets[];
}

const OPENINGS = new Set<Mark["kind"]>(["comment", "template", "open-comment", "html-comment"]);

export function findHidden(text: string, tokens: readonly Token[], marks: readonly Mark[]): Hidden {
  const storedViews = findStoredViews(tokens);
  const comments: Offsets[] = [];
  const templates: Offsets[] = [];
  const openings = marks.filter(
    ({ kind, start }) => OPENINGS.has(kind) && indexAround(storedViews, start) < 0,
  );
  // Only a pair hides anything, so the last `%%` and a `<%` past the last `%>` open nothing.
  const lastTemplateEnd = openings.length > 0 ? text.lastIndexOf("%>") : -1;
  const commentMarks = openings.filter(({ kind }) => kind === "comment");
  const htmlCommentEnds = once(() => findHtmlCommentEnds(text, tokens));
  let position = 0;
  for (const { kind, start, end } of openings) {
    if (start < position) continue;
    let closed: number | undefined = end;
    if (kind === "comment") closed = commentMarks[indexAround(commentMarks, start) + 1]?.end;
    if (kind === "open-comment") closed = htmlCommentEnds().get(start);
    if (kind === "template") closed = end <= lastTemplateEnd ? text.indexOf("%>", end) + 2 : undefined;
    if (closed === undefined) continue;
    (kind === "template" ? templates : comments).push({ start, end: closed });
    position = closed;
  }
  return { storedViews, comments, templates };
}

/** By the offset of each `<!--`, the end of the `-->` that it pairs with. Those in code do not count. */
function findHtmlCommentEnds(text: string, tokens: readonly Token[]): Map<number, number> {
  const code = tokens.filter(({ type }) => type === "fence" || type === "code_block");
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: typed, index } of text.matchAll(/<!--(?!`)|-->(?!`)/g)) {
    if (indexAround(code, index) >= 0) continue;
    if (typed === "<!--") open.push(index);
    else ends.set(open.pop() ?? -1, index + typed.length);
  }
  return ends;
}

export function isHidden({ storedViews, comments, templates }: Hidden, offset: number): boolean {
  return (
    indexAround(storedViews, offset) >= 0 ||
    indexAround(comments, offset) >= 0 ||
    indexAround(templates, offset) >= 0
  );
}

function findStoredViews(tokens: readonly Token[]): Offsets[] {
  const storedViews: Offsets[] = [];
  let opening: Token | undefined;
  for (const token of tokens) {
    if (token.type !== "html_block") continue;
    if (/^<!-- ?okf-view:snapshot/.test(token.content)) opening = token;
    if (opening && /<!-- ?\/okf-view:snapshot ?-->/.test(token.content)) {
      storedViews.push({ start: opening.start, end: token.end });
      opening = undefined;
    }
  }
  return storedViews;
}
