import { sum } from "es-toolkit";
import type { Diff } from "../../history/diff/page-diff.js";
import { oneLine, plural } from "../../platform/text.js";
import type { ChangeEntry, ChangesResult } from "../result.js";
import { bytesOf, linesWithin, NOTE_BYTES, shareOut } from "./budget.js";
import { describeChange } from "./listing.js";
import { asText, linkTo } from "./markdown.js";

/** Kept for each entry's fence, and for the note that its diff is cut. */
const CUT_BYTES = 90;

export function renderChanges(
  { summary: found, notes, entries, next }: ChangesResult,
  bytes: number,
  resume: string,
): string {
  const summary = [found, ...notes].join(" ");
  const reserve = CUT_BYTES + bytesOf(resume);
  const room = bytes - NOTE_BYTES - bytesOf(summary + resume);
  // Every page is named before any gets its details.
  const names = linesWithin(entries, room, (entry) => nameOf(entry) + " ".repeat(reserve));
  const named = entries.slice(0, names.length);
  const details = named.map((entry) => ({ commits: commitLines(entry), diff: diffLines(entry.diff ?? []) }));
  const wanted = details.map(({ commits, diff }) => sizeOf(commits) + sizeOf(diff));
  const shares = shareOut(wanted, Math.max(room - sizeOf(names), 0));

  const blocks = named.map((entry, index) => {
    const { commits = [], diff = [] } = details[index] ?? {};
    const share = shares[index] ?? 0;
    const shownCommits = wholeLines(commits, Math.max(share / 2, share - sizeOf(diff)));
    const left = share - sizeOf(shownCommits);
    // Alone, an entry must get on even where one line is too long.
    const shown = named.length === 1 ? linesWithin(diff, left, String) : wholeLines(diff, left);
    const end = entry.diffOffset + shown.length;
    const isCut = end < entry.diffTotal || shownCommits.length < commits.length;
    return [
      names[index]?.trimEnd(),
      ...shownCommits,
      ...(shown.length > 0 ? ["  ```diff", ...shown, "  ```"] : []),
      ...(isCut ? [`  Cut. For the rest, ${resume} cursor: "${entry.position}.${end}"`] : []),
    ].join("\n");
  });
  const cursor = entries[named.length]?.position ?? next;
  const more = cursor === undefined ? "" : `For more, ${resume} cursor: ${cursor}`;
  return [summary, blocks.join("\n"), more].filter(Boolean).join("\n\n");
}

function nameOf({ path, current, change, from, last, diff }: ChangeEntry): string {
  const then = current && current.path !== path ? ` ${from ? "to" : "as"} ${asText(path)}` : "";
  return [
    `- ${current ? linkTo(current.title, current.path) : asText(path)}`,
    `${change}${from ? ` from ${asText(from)}` : ""}${then}`,
    asText(describeChange(last)),
    ...(diff ? [] : ["its text is too large, is not text, or is not in this clone"]),
  ].join(" · ");
}

function commitLines({ commits, commitTotal }: ChangeEntry): string[] {
  const lines = commits.map(
    ({ id, day, author, message }) =>
      `  ${[id, day, author, message].filter(Boolean).map(asText).join(" · ")}`,
  );
  const earlier = commitTotal - commits.length;
  return earlier > 0
    ? [...lines, `  And ${plural(earlier, "earlier commit")}, which \`path\` lists.`]
    : lines;
}

/** One for each change. Each starts with a mark, so that none can end the fence. */
function diffLines(diff: Diff): string[] {
  let heading = "";
  return diff.map((change) => {
    if (change.kind === "field") {
      const [before, after] = [change.before, change.after].map(
        (value) => value?.trim() || (value === undefined ? "(none)" : '""'),
      );
      return `  ~ ${oneLine(`${change.key}: ${before} → ${after}`)}`;
    }
    const label = change.heading === heading ? "" : `  @@ ${change.heading || "(top)"}\n`;
    heading = change.heading;
    return `${label}  ${change.kind === "added" ? "+" : "-"}${change.text}`;
  });
}

function sizeOf(lines: readonly string[]): number {
  return sum(lines.map((line) => bytesOf(line) + 1));
}

function wholeLines(lines: readonly string[], bytes: number): string[] {
  return sizeOf(lines.slice(0, 1)) > bytes ? [] : linesWithin(lines, bytes, String);
}
