import type { Change } from "../../history/change.js";
import { formatNumber, oneLine, plural, shorten } from "../../platform/text.js";
import type { Excerpt } from "../../search/best-line.js";
import type { ListedPage, Listing } from "../result.js";
import { bytesOf, linesWithin, NOTE_BYTES } from "./budget.js";
import { asText, linkTo } from "./markdown.js";

/** `2026-03-01 · Ada Lovelace` */
export function describeChange({ day, authors, isUncommitted, isCutOff }: Change): string {
  const names = shorten(oneLine(authors.join(", ")), 500);
  return [isCutOff ? `${day} or earlier` : day, names, isUncommitted && "uncommitted"]
    .filter(Boolean)
    .join(" · ");
}

/** The sentences above a list, with those on the dates and authors that it shows. */
export function leadOf({
  summary,
  notes,
  entries = [],
}: Pick<Listing, "summary" | "notes"> & Partial<Pick<Listing, "entries">>): string {
  const stated = [summary, ...notes].join(" ");
  const caveats = entries
    .map(({ change }) => change?.caveat)
    .filter((caveat) => caveat && !stated.includes(caveat));
  return [stated, ...new Set(caveats)].join(" ");
}

export function renderListing(listing: Listing, bytes: number, resume: string): string {
  const { entries, offset, total } = listing;
  const summary = leadOf(listing);
  if (total === 0) return summary;
  if (entries.length === 0) return `${summary} None is left after this cursor.`;
  const lines = linesWithin(entries, bytes - NOTE_BYTES - bytesOf(summary + resume), renderEntry);
  const end = offset + lines.length;
  const note =
    end < total
      ? `\n\nShown: ${offset + 1} to ${end} of ${formatNumber(total)}. For more, ${resume} cursor: ${end}`
      : "";
  return `${summary}\n\n${lines.join("\n")}${note}`;
}

export function renderEntry({
  path,
  title,
  change,
  labels = [],
  excerpts = [],
  linesLeft,
}: ListedPage): string {
  const heading = [
    `- ${linkTo(title, path)}`,
    ...(change ? [asText(describeChange(change))] : []),
    ...labels,
  ].join(" · ");
  return heading + renderExcerpts(excerpts) + (linesLeft ? `\n  and ${plural(linesLeft, "more line")}` : "");
}

/** Every line is indented, so none can pass for an entry. A section is named where it starts. */
export function renderExcerpts(excerpts: readonly Excerpt[]): string {
  const rendered = excerpts.map(({ section, line, text }, index) => {
    const isNamed = section !== undefined && section !== excerpts[index - 1]?.section;
    const place = `${isNamed ? `section ${JSON.stringify(section)}, ` : ""}line ${line}`;
    return `\n  ${place}: ${text.replaceAll("\n", "\n    ")}`;
  });
  return rendered.join("");
}
