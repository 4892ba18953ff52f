import { compact, sumBy } from "es-toolkit";
import { withFenceClosed } from "../../parser/markdown/fences.js";
import { formatNumber, plural, quote, quoteAll, shorten } from "../../platform/text.js";
import type { Figure, Group, ViewResult, ViewRow } from "../result.js";
import { bytesOf, linesWithin, NOTE_BYTES } from "./budget.js";
import { asLeadingText, asText, escapeOpening, linkTo } from "./markdown.js";
import { linkedPage, renderValue } from "./value.js";

export function renderView(view: ViewResult, bytes: number, resume?: string): string {
  const { style, noun, groups, total, kept, figures, offset } = view;
  const isCount = style === "count";
  const notes = linesWithin([...originOf(view), ...view.notes], bytes / 4, (note) => note);
  const headline = isCount || figures.length > 0 ? renderHeadline(view) : "";
  if (total === 0)
    return [isCount ? headline + (notes.length > 0 ? "." : "") : `No ${noun}s match.`, ...notes].join(" ");

  const named = groups.filter(({ key }) => key !== undefined);
  const room = bytes - 2 * NOTE_BYTES - bytesOf(headline + notes.join("\n"));
  const lines = isCount
    ? linesWithin(named, room, (group) => countLine(group, view))
    : linesWithin(rowLines(view), room, (line) => line);
  const shown = lines.length;
  const left = (isCount ? named.length : sumBy(groups, ({ rows }) => rows.length) + view.left) - shown;
  const how =
    resume === undefined
      ? "Narrow the view, or page through it with query_pages."
      : `For more, ${resume} cursor: ${offset + shown}`;
  const cut = isCount
    ? `${plural(left, "group")} left`
    : `${plural(left, "row")} left of ${plural(kept, noun)}`;
  return [
    headline,
    lines.join("\n").trimStart() || (offset > 0 && "Nothing is left after this cursor."),
    notes.join("\n"),
    view.keptGroups < view.groupTotal
      ? `The view's limit keeps ${formatNumber(view.keptGroups)} of ${plural(view.groupTotal, "group")}.`
      : kept < total && `The view's limit keeps ${formatNumber(kept)} of ${plural(total, noun)}.`,
    left > 0 && `Cut for length, with ${cut}. ${how}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function originOf({ base }: ViewResult): string[] {
  const sentences = compact([
    base?.path && `This is the view ${quote(base.view)} of ${quote(base.path)}.`,
    base?.otherViews.length && `Its other views: ${quoteAll(base.otherViews)}.`,
  ]);
  return sentences.length > 0 ? [sentences.join(" ")] : [];
}

function renderHeadline(view: ViewResult): string {
  const { total, label, noun, figures } = view;
  const count = `**${total}** ${asText(shorten(label ?? (total === 1 ? noun : `${noun}s`), 200))}`;
  return total === 0 ? count : [count, ...renderFigures(figures, view)].join(" · ");
}

/** The number of rows stands beside them already. */
function renderFigures(figures: readonly Figure[], { showsPaths }: ViewResult): string[] {
  return figures
    .filter(({ label }) => label !== "count")
    .map(
      ({ label, value }) =>
        `${asText(shorten(label, 100))}: ${shorten(renderValue(value, showsPaths), 200) || "none"}`,
    );
}

function groupName({ key, name }: Group, { showsPaths }: ViewResult): string {
  const path = key && linkedPage(key, showsPaths);
  return path === undefined ? asLeadingText(name) : linkTo(name, path);
}

function countLine(group: Group, view: ViewResult): string {
  return [`- ${groupName(group, view)}: ${group.count}`, ...renderFigures(group.figures, view)].join(" · ");
}

function groupHeading(group: Group, view: ViewResult): string {
  const { key, count, figures } = group;
  const details = figures.length > 0 ? [plural(count, view.noun), ...renderFigures(figures, view)] : [];
  return key === undefined ? "" : `\n### ${[groupName(group, view), ...details].join(" · ")}\n`;
}

/** One item for each row. It brings the headings above it, so that a cut never strands them. */
function* rowLines(view: ViewResult): Generator<string> {
  const { style, columns, groups } = view;
  const tableHead = `${tableLine(columns.map(asText))}\n${tableLine(columns.map(() => "---"))}\n`;
  const lastWithRows = groups.findLastIndex(({ rows }) => rows.length > 0);
  const headingsFrom = (index: number): string =>
    groups
      .slice(index)
      .map((group) => groupHeading(group, view))
      .join("");
  let opening = "";
  for (const [index, group] of groups.entries()) {
    opening += groupHeading(group, view);
    if (group.rows.length > 0)
      opening += (opening && style !== "text" ? "\n" : "") + (style === "table" ? tableHead : "");
    for (const row of group.rows) {
      // A group whose rows the limit dropped still has its figures.
      const closing = index === lastWithRows && row === group.rows.at(-1) ? headingsFrom(index + 1) : "";
      yield (opening + renderRow(row, view) + (closing && `\n${closing}`)).trimEnd();
      opening = "";
    }
  }
}

function renderRow(row: ViewRow, { style, showsPaths }: ViewResult): string {
  const cells = row.cells.map((cell) => renderValue(cell, showsPaths));
  if (style === "table") return tableLine(cells);
  const name = escapeOpening(renderValue(row.name, showsPaths));
  if (style === "text")
    return `\n#### ${listLine(compact([name, ...cells]))}\n\n${withFenceClosed(row.markdown ?? "")}`;
  return `${"  ".repeat(row.depth)}- ${listLine(compact([row.item && renderItem(row.item), name, ...cells]))}`;
}

export function renderItem({ text, mark, due, linkedPages }: NonNullable<ViewRow["item"]>): string {
  const words = renderValue({ type: "text", value: text, ...(linkedPages && { linkedPages }) }, true);
  return mark === undefined
    ? escapeOpening(words)
    : `[${mark === "X" ? "x" : mark}] ${words}${due ? ` (due ${due})` : ""}`;
}

export function listLine(parts: readonly string[]): string {
  return parts.join(" — ");
}

export function tableLine(cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |`;
}
