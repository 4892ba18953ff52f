import { setImmediate as nextTurn } from "node:timers/promises";
import { withoutWikiLinks } from "../parser/links.js";
import { formatValue } from "../query/format.js";
import { leavesOf, MISSING, type Value } from "../query/value.js";
import { ordering } from "../query/view/order.js";
import type { Figure, ViewResult, ViewRow } from "../results/result.js";
import type { ScreenContext } from "./context.js";
import { labelOf } from "./form.js";
import { anchorOfLine, PageLinks } from "./links.js";
import { showLine, showMarkdown } from "./markdown/render.js";
import { SHORT_CELL, taskStateOf, textOf } from "./markup.js";
import type { Markup, ShownFigure, ShownGroup, ShownItem, ShownRow, ShownView } from "./shapes.js";
import { showValue } from "./show-value.js";

/** After this many, other calls get their turn. */
const ROWS_IN_A_TURN = 100;

export async function showView(view: ViewResult, context: ScreenContext): Promise<ShownView> {
  const { style, noun, label, columns, total, kept, groupTotal, notes } = view;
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
      if (row.id % ROWS_IN_A_TURN === ROWS_IN_A_TURN - 1) await nextTurn();
    }
  }
  return {
    kind: "view",
    style,
    noun,
    label,
    columns,
    headings: columns.map(labelOf),
    layouts: values.map(layoutOf),
    groups,
    figures: showFigures(view.figures),
    total,
    kept,
    groupTotal,
    notes,
    isCut,
  };
}

/** The number of rows stands beside them already. */
function showFigures(figures: readonly Figure[]): ShownFigure[] {
  return figures
    .filter(({ label }) => label !== "count")
    .map(({ label, value }) => ({
      label,
      text: formatValue(value),
      amount: value.type === "number" ? value.value : undefined,
    }));
}

/** Equal values share a rank, so the app's sort keeps the view's own order among them. */
function ranksOf(values: readonly Value[]): (number | null)[] {
  const compare = ordering(values, false);
  const ranks: (number | null)[] = values.map(() => null);
  const filled = [...values.keys()]
    .filter((index) => leavesOf(values[index] ?? MISSING).length > 0)
    .sort(compare);
  let rank = 0;
  for (const [turn, index] of filled.entries()) {
    if (compare(filled[turn - 1] ?? index, index) !== 0) rank++;
    ranks[index] = rank;
  }
  return ranks;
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
  const task = showItem(row, context);
  const markup = row.cells.map((cell): readonly Markup[] =>
    task && cell.type === "text" && cell.value === item?.text ? task.markup : showValue(cell, links),
  );
  // Where no cell leads to the row's page, the first one does.
  const [first = []] = markup;
  const leadsToPage = row.cells.some((cell) => cell.type === "link" && cell.page?.path === page?.path);
  if (view.style === "table" && page && !leadsToPage && isPlain(first))
    markup[0] = [{ kind: "link", to: { path: page.path }, children: [textOf(first) || page.title] }];
  const body = markdown !== undefined && (await showMarkdown(markdown, [], page, context));
  return {
    id,
    title: formatValue(row.name),
    path: page?.path,
    depth,
    name: view.style === "table" ? [] : showName(row, links),
    cells: markup.map(textOf),
    markup: markup.map((cell) => (isPlain(cell) ? null : cell)),
    ...(task && { task }),
    ...(body && { body, description: textOf(body.parts) }),
  };
}

/** A section's name leads to that very heading, though an earlier one may read the same. */
function showName({ name, page, line }: ViewRow, links: PageLinks): Markup[] {
  if (!page || !line || name.type !== "link" || name.page !== page || !name.anchor)
    return showValue(name, links);
  return [
    { kind: "link", to: { path: page.path, heading: anchorOfLine(line) }, children: [formatValue(name)] },
  ];
}

function isPlain(markup: readonly Markup[]): boolean {
  return markup.every((node) => typeof node === "string");
}

function showItem({ item, page }: ViewRow, context: ScreenContext): ShownItem | undefined {
  if (!item || !page) return undefined;
  const { text, mark, due } = item;
  const state = mark === undefined ? undefined : taskStateOf(mark);
  const isOpen = state === "open" || state === "started";
  return {
    text: withoutWikiLinks(text, page.dialect),
    markup: showLine(text, page, context),
    state,
    done: state === "done",
    due,
    isOverdue: isOpen && due !== undefined && due < context.reader.today,
  };
}
