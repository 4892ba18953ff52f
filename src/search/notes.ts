import { uniq } from "es-toolkit";
import { quote, quoteAll } from "../platform/text.js";
import type { Ranking } from "./rank.js";

/** Sentences on how a search was read, where that is not just as it was typed. */
export function notesOn(rankings: readonly Ranking[]): string[] {
  return uniq(
    rankings.flatMap(({ exclusions, flags, words }) => [
      ...exclusions.map(({ typed }) => `Pages with ${quote(typed)} are left out.`),
      ...flags.map(
        (flag) =>
          `A page has ${quote(flag)}, so it is searched as a word; ${quote(`-"${flag.slice(1)}"`)} leaves pages out.`,
      ),
      ...words.flatMap(({ text, standIns }) =>
        standIns.length > 0
          ? `No page has ${quote(text)}, so ${quoteAll(standIns)} ${standIns.length === 1 ? "stands" : "stand"} in for it.`
          : [],
      ),
    ]),
  );
}
