import { diffWordsWithSpace } from "diff";
import type { Diff, LineChange } from "../history/diff/page-diff.js";
import { shorten } from "../platform/text.js";
import type { ChangeEntry, ChangesResult } from "../results/result.js";
import type { ScreenContext } from "./context.js";
import { labelOf } from "./label.js";
import { element } from "./markup.js";
import type { DiffLine, Markup, ShownChange, ShownChanges } from "./shapes.js";

const MAX_LINE_CHARACTERS = 5_000;
/** Past this many changed words and blanks, two lines are too different to compare word by word. */
const MAX_WORD_EDITS = 40;

export function showChanges(
  { summary, notes, entries, next }: ChangesResult,
  context: ScreenContext,
): ShownChanges {
  const sizeOfEach = context.left.rows / Math.max(entries.length, 1);
  return {
    kind: "changes",
    summary: [summary, ...notes].join(" "),
    entries: entries.map((entry) => showChange(entry, sizeOfEach, context)),
    next,
  };
}

function showChange(entry: ChangeEntry, maxSize: number, { left }: ScreenContext): ShownChange {
  const { change, path, from, current, last, commits, commitTotal, diff, diffTotal } = entry;
  const floor = left.rows - maxSize;
  const kept = (diff ?? []).filter((line) => {
    if (left.rows > floor) left.rows -= JSON.stringify(line).length;
    return left.rows > floor;
  });
  const shown = { change, path, from, current, last, commits, commitTotal };
  return { ...shown, diff: diff && showDiff(kept), linesLeft: diffTotal - kept.length };
}

function showDiff(diff: Diff): DiffLine[] {
  const fields = diff.filter((change) => change.kind === "field");
  const lines = diff.filter((change) => change.kind !== "field");
  const marked = withWordsMarked(lines);
  return [
    ...fields.map(
      ({ key, before, after }): DiffLine => ({ kind: "field", label: labelOf(key), before, after }),
    ),
    ...lines.flatMap((line, index): DiffLine[] => {
      const { kind, heading, text } = line;
      const shown = { kind, text: marked.get(line) ?? [shorten(text, MAX_LINE_CHARACTERS)] };
      return heading === (lines[index - 1]?.heading ?? "")
        ? [shown]
        : [{ kind: "heading", text: [heading] }, shown];
    }),
  ];
}

/** Where removed lines are followed by added ones, each is compared with the one in its place. */
function withWordsMarked(lines: readonly LineChange[]): Map<LineChange, Markup[]> {
  const marked = new Map<LineChange, Markup[]>();
  let removed: LineChange[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.kind === "removed") {
      if (lines[index - 1]?.kind === "added") removed = [];
      removed.push(line);
      continue;
    }
    const old = removed.shift();
    const pair = old?.heading === line.heading && markWords(old.text, line.text);
    if (old && pair) marked.set(old, pair[0]).set(line, pair[1]);
  }
  return marked;
}

function markWords(before: string, after: string): [Markup[], Markup[]] | undefined {
  if (Math.max(before.length, after.length) > MAX_LINE_CHARACTERS) return undefined;
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS }) ?? [];
  const same = parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join("");
  if (3 * same.length < Math.min(before.length, after.length) || same === "") return undefined;
  return [
    parts.flatMap(({ added, removed, value }) =>
      added ? [] : [removed ? element("del", {}, value) : value],
    ),
    parts.flatMap(({ added, removed, value }) =>
      removed ? [] : [added ? element("ins", {}, value) : value],
    ),
  ];
}
