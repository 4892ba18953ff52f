import type { Dialect } from "./dialects/dialect.js";
import { type Cell, readCell } from "./markdown/cell.js";
import { readMarkdown } from "./markdown/document.js";
import { isHidden } from "./markdown/hidden.js";
import type { Token } from "./markdown/syntax.js";
import type { LineRange } from "./ranges.js";

export interface Tables {
  readonly tables: readonly Table[];
  /** False if the page has so much markup that only its first part was read. */
  readonly isComplete: boolean;
}

/** Its `line` is that of the header. */
interface Table extends LineRange {
  /** As shown. One may be empty, or repeat another. */
  readonly headers: readonly string[];
  readonly rows: readonly TableRow[];
}

export interface TableRow {
  readonly line: number;
  /** One for each header. As on GitHub, a short row is filled out and a long one is cut. */
  readonly cells: readonly Cell[];
}

/** A line with a `|`, above one of dashes. */
const MAY_HOLD_TABLE = /\n(?=[ \t>]*[|:-][ \t|:-]+$)(?<=\|.*\n)/m;

/** The tables of clean text, from `firstLine` on. Few questions need them, so they are no part of a page's facts. */
export function tablesIn(text: string, firstLine = 1, dialect: Dialect = "markdown"): Tables {
  if (!MAY_HOLD_TABLE.test(text)) return { tables: [], isComplete: true };
  const { tokens, marks, hidden, isComplete } = readMarkdown(text, firstLine, dialect);
  const links = marks.filter((mark) => mark.kind === "link").map(({ link }) => link);
  const isShown = ({ start, end }: Token): boolean => !isHidden(hidden, start) || !isHidden(hidden, end - 1);
  const read = ({ opening, cells }: FoundRow): TableRow => ({
    line: (opening.map?.[0] ?? 0) + 1,
    cells: cells.map((cell) => readCell(cell, links, dialect)),
  });
  const tables = findRows(tokens).flatMap(([head, ...body]): Table[] => {
    if (!head || !isShown(head.opening)) return [];
    const { line, cells } = read(head);
    const headers = cells.map((cell) => cell.map((item) => item.text).join(" "));
    const rows = body.filter(({ opening }) => isShown(opening)).map(read);
    return [{ line, lastLine: rows.at(-1)?.line ?? line + 1, headers, rows }];
  });
  return { tables, isComplete };
}

interface FoundRow {
  readonly opening: Token;
  readonly cells: Token[];
}

/** The rows of each table, with the header first. One that the parser did not finish is left out. */
function findRows(tokens: readonly Token[]): FoundRow[][] {
  const tables: FoundRow[][] = [];
  let row: FoundRow | undefined;
  for (const token of tokens) {
    if (token.type === "table_open") tables.push([]);
    else if (token.type === "tr_open") row = { opening: token, cells: [] };
    else if (token.type === "inline") row?.cells.push(token);
    else if (token.type === "tr_close" && row) {
      tables.at(-1)?.push(row);
      row = undefined;
    }
  }
  return tables;
}
