import type { InlineText } from "./inline-syntax.js";

/** What the first paragraph of a callout says. */
export interface CalloutHead {
  readonly type: string;
  /** `+` if it can be folded, and `-` if it starts folded. */
  readonly fold: string | undefined;
  readonly title: InlineText;
  /** The paragraph's further lines. */
  readonly rest: InlineText;
}

const CALLOUT = /^\[!(?<type>[^\]|\n]{1,50})(?:\|[^\]\n]*)?\](?<fold>[+-])? *(?<title>.*)\s*/d;
const ADMONITION = /^(?<type>[\p{L}\p{N}_-]*) *(?:[^"\n]*(?=".*"))?(?<quote>"?)(?<title>.*)\k<quote>.*\s*/du;
const FOLDS: Readonly<Record<string, string>> = { "???": "-", "???+": "+" };

/** From a quote that starts with `[!type]`. */
export function calloutHead(paragraph: InlineText): CalloutHead | undefined {
  return headOf(CALLOUT, paragraph);
}

/** From what follows the marker of a MkDocs admonition or tab: `!!! type "Title"`. */
export function admonitionHead(marker: string, paragraph: InlineText): CalloutHead | undefined {
  const head = headOf(ADMONITION, paragraph);
  return head && { ...head, fold: FOLDS[marker.trim()] };
}

function headOf(pattern: RegExp, { content, start }: InlineText): CalloutHead | undefined {
  const match = pattern.exec(content);
  if (!match) return undefined;
  const { type, fold, title = "" } = match.groups ?? {};
  const [titleStart = 0] = match.indices?.groups?.title ?? [];
  const { length } = match[0];
  return {
    type: type?.toLowerCase() || "note",
    fold,
    title: { content: title, start: start + titleStart },
    rest: { content: content.slice(length), start: start + length },
  };
}
