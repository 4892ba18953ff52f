import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { withoutWikiLinks } from "../parser/links.js";
import { millisecondsOf } from "../query/duration.js";
import { formatValue } from "../query/format.js";
import { leavesOf, MISSING, type Value } from "../query/value.js";
import { ordering } from "../query/view/order.js";
import type { Figure, ViewResult, ViewRow } from "../results/result.js";
import type { ScreenContext } from "./context.js";
import { labelOf } from "./label.js";
import { PageLinks } from "./links.js";
import { showLine, showMarkdown } from "./markdown/render.js";
import { SHORT_CELL, taskStateOf, textOf } from "./markup.js";
import type {
  Destination,
  Markup,
  Ranks,
  ShownFigure,
  ShownGroup,
  ShownItem,
  ShownRow,
  ShownView,
} from "./shapes.js";
import { showValue } from "./show-value.js";

/** After this many rows, the event loop may answer other calls. */
const ROWS_PER_PAUSE = 100;

export async function showView(view: ViewResult, context: ScreenContext): Promise<ShownView> {
  const { style, noun, label, columns, total, groupTotal, notes, base } = view;
  const rows = [...new Set(view.groups.flatMap((group) => group.rows))];
  const values = columns.map((_, column) => rows.map(({ cells }) => cells[column] ?? MISSING));
  const ranks = style === "table" ? values.map(ranksOf) : [];
  const ranksByRow = new Map(rows.map((row, index) => [row, ranks.map((column) => column[index] ?? null)]));
  let isCut = view.left > 0;
  const fits = (shown: object): boolean => {
    context.left.rows -= JSON.stringify(shown).length;
    isCut ||= context.left.rows < 0;
    return context.left.rows >= 0;
  };

  const groups: ShownGroup[] = [];
  for (const { key, name, count, figures, rows: members } of view.groups) {
    const group = {
      id: groups.length,
      name: key && name,
      count,
      figures: showFigures(figures),
      rows: [] as ShownRow[],
    };
    if (!fits(group)) break;
    groups.push(group);
    for (const row of members) {
      const shown = { ...(await showRow(row, view, context)), ranks: ranksByRow.get(row) ?? [] };
      if (!fits(shown)) break;
      group.rows.push(shown);
      if (row.id % ROWS_PER_PAUSE === ROWS_PER_PAUSE - 1) await nextTurn();
    }
  }
  const figures = showFigures(view.figures);
  return {
    kind: "view",
    style,
    noun,
    label,
    columns,
    headings: columns.map(labelOf),
    layouts: values.map(layoutOf),
    groups,
    figures,
    summary:
      figures.length > 0 && style !== "count" ? keepSummary(view, [groups, figures], context) : undefined,
    total,
    base,
    groupTotal,
    notes,
    isCut,
  };
}

/** The key is a digest of what is shown, so row ids from before an edit never select other rows. */
function keepSummary(view: ViewResult, shown: object, context: ScreenContext): ShownView["summary"] {
  const { summary } = view;
  if (!summary) return undefined;
  const key = createHash("sha256").update(JSON.stringify(shown)).digest("base64url");
  context.summarized.set(key, view);
  return { key, covers: summary.covers };
}

/** Without `count`, since the number of rows is shown anyway. */
export function showFigures(figures: readonly Figure[]): ShownFigure[] {
  return figures
    .filter(({ label }) => label !== "count")
    .map(({ label, value }) => ({
      label,
      text: formatValue(value),
      amount:
        value.type === "duration" ? millisecondsOf(value) : value.type === "number" ? value.value : undefined,
    }));
}

function ranksOf(values: readonly Value[]): (Ranks | null)[] {
  const [ascending, descending] = [positionsOf(values, false), positionsOf(values, true)];
  return values.map((value, index) =>
    leavesOf(value).length > 0 ? [ascending[index] ?? 0, descending[index] ?? 0] : null,
  );
}

/** Equal values share a position, so the app's sort keeps the view's own order among them. */
function positionsOf(values: readonly Value[], isDescending: boolean): number[] {
  const compare = ordering(values, isDescending);
  const sorted = [...values.keys()].sort(compare);
  const positions = values.map(() => 0);
  let position = 0;
  for (const [at, index] of sorted.entries()) {
    if (compare(sorted[at - 1] ?? index, index) !== 0) position++;
    positions[index] = position;
  }
  return positions;
}

function layoutOf(values: readonly Value[], column: number): ShownView["layouts"][number] {
  const filled = values.filter(({ type }) => type !== "missing");
  if (column > 0 && filled.length > 0 && filled.every(({ type }) => type === "number")) return "number";
  return filled.every((value) => formatValue(value).length <= SHORT_CELL) ? "short" : "long";
}

async function showRow(
  row: ViewRow,
  view: ViewResult,
  context: ScreenContext,
): Promise<Omit<ShownRow, "ranks">> {
  const { id, page, item, depth, markdown } = row;
  const links = new PageLinks(page, context);
  const task = showItem(row, view, context);
  const markup = row.cells.map((cell): readonly Markup[] =>
    task && cell.type === "text" && cell.value === item?.text ? task.markup : showCell(cell, row, links),
  );
  // A table's row must lead to where it stands. Its first cell does that, unless it has links of its own.
  const [first = []] = markup;
  const needsLink = view.style === "table" && !row.cells.some((cell) => isOwnLink(cell, row));
  const origin = needsLink ? originOf(row) : undefined;
  if (origin && isPlain(first))
    markup[0] = [{ kind: "link", to: origin, children: [textOf(first) || formatValue(row.name)] }];
  const showsName = view.style !== "table" || (origin && !isPlain(first));
  const body = markdown !== undefined && (await showMarkdown(markdown, [], page, context));
  return {
    id,
    title: formatValue(row.name),
    depth,
    name: showsName ? showCell(row.name, row, links) : [],
    cells: markup.map(textOf),
    markup: markup.map((cell) => (isPlain(cell) ? null : cell)),
    ...(task && { task }),
    ...(body && { body, description: textOf(body.parts) }),
  };
}

/** A row of a data file or a sheet has a page with no text, and counts its line in the file itself. */
function originOf({ page, line, name }: ViewRow): Destination | undefined {
  if (page?.text !== "") return page && { path: page.path, line };
  return { path: page.path, row: line, part: name.type === "link" ? name.anchor : undefined };
}

/** Whether this is a link to the row itself, as opposed to another place in its page. */
function isOwnLink(value: Value, { name, page }: ViewRow): boolean {
  if (value.type !== "link" || !page || value.page !== page) return false;
  return value.anchor === "" || (name.type === "link" && value.anchor === name.anchor);
}

function showCell(value: Value, row: ViewRow, links: PageLinks): Markup[] {
  const markup = showValue(value, links);
  const to = isOwnLink(value, row) && originOf(row);
  return to ? [{ kind: "link", to, children: [textOf(markup)] }] : markup;
}

function isPlain(markup: readonly Markup[]): boolean {
  return markup.every((node) => typeof node === "string");
}

function showItem(
  { item, page }: ViewRow,
  { noun }: ViewResult,
  context: ScreenContext,
): ShownItem | undefined {
  if (!item || !page) return undefined;
  const { text, mark, due } = item;
  const state = mark === undefined ? undefined : taskStateOf(mark);
  const isOpen = state === "open" || state === "started";
  return {
    text: withoutWikiLinks(text, page.dialect),
    // A matching line may be code or a comment, and is wanted exactly as it is.
    markup: noun === "line" ? [text] : showLine(text, page, context),
    state,
    done: state === "done",
    due,
    isOverdue: isOpen && due !== undefined && due < context.reader.today,
  };
}
