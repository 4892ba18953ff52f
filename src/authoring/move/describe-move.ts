import { sumBy } from "es-toolkit";
import { isPageName } from "../../platform/paths.js";
import { formatNumber, plural, quote } from "../../platform/text.js";
import type { MovePlan } from "../plan-move.js";
import { listed, MAX_LISTED, receiptLines, reply } from "../replies.js";
import type { Receipt } from "../transaction.js";

export function describeMove(plan: MovePlan & Receipt, isDryRun: boolean): string {
  const { from, to, move, rewritten, mentions } = plan;
  const links = plural(
    sumBy(rewritten, ({ edits }) => edits.length),
    "link",
  );
  const paths = rewritten.map(({ source }) => move.paths.get(source.path) ?? source.path);
  const files = plural(paths.length, paths.every(isPageName) ? "page" : "file");
  const naming = (lead: string, named: readonly string[]): string | false =>
    named.length > 0 && `${lead}: ${listed(named)}.`;
  return reply(
    `${isDryRun ? "Nothing was changed. This would move" : "Moved"} ${quote(from)} to ${quote(to)}${contentsOf(plan)}.`,
    ...(isDryRun ? [] : receiptLines(plan)),
    naming(`${isDryRun ? "It would rewrite" : "Rewrote"} ${links} in ${files}`, paths) ||
      "No link needs rewriting.",
    naming("These are ignored or no part of the brain, so they stay where they are", plan.leftBehind),
    naming("These are read-only, so their links are left as they are", plan.readOnly),
    naming("These could not be read whole, so any links in the rest are left as they are", plan.unread),
    naming(
      "These link to a heading that shows the old name, and are left for you to change",
      plan.toRewordedHeadings,
    ),
    naming(
      "These are not served, may name the old path, and are left for you to change",
      plan.unservedLinkers,
    ),
    mentions.length > 0 && "These lines may depend on the old path, and are left for you to change:",
    ...mentions
      .slice(0, MAX_LISTED)
      .map(({ path, line, text }) => `- ${quote(`${path}:${line}`)}: ${quote(text)}`),
    mentions.length > MAX_LISTED && `- and ${formatNumber(mentions.length - MAX_LISTED)} more`,
    plan.warning,
  );
}

function contentsOf({ from, move: { paths } }: MovePlan): string {
  if (paths.has(from)) return "";
  const pages = [...paths.keys()].filter(isPageName).length;
  const others = paths.size > pages ? ` and ${plural(paths.size - pages, "other file")}` : "";
  return `, with ${plural(pages, "page")}${others}`;
}
