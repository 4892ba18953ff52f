import { type Hint, withHint } from "../platform/suggest.js";
import { formatNumber, plural, quote } from "../platform/text.js";
import type { Row } from "./rows/row.js";

const MAX_NOTES = 12;
const MAX_EXAMPLES = 5;

/** One row cannot be worked out. The others still are, and the result names this one. */
export class RowError extends Error {
  /** The value that is at fault, where it differs from row to row and the message does not. */
  readonly example: string | undefined;

  constructor(message: string, example?: string) {
    // Thousands of rows may fail, and their traces would take longer than the query.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.example = example;
  }
}

/** What looks wrong, and how to mend it. A result has it as a note, and `validate` as a diagnostic. */
export interface Advice {
  readonly message: string;
  readonly hint?: Hint | undefined;
}

/** Advice on the whole query, or a clause on one row with the value that is at fault. */
export type Caveat = Advice | { readonly clause: string; readonly example?: string | undefined };

/** What a query could not read, compare or compute. Each message stands once, with the rows it concerns. */
export class Notes {
  /** How often one was added, repeats too. */
  added = 0;
  readonly #rowsByMessage = new Map<string, Map<Row, string | undefined>>();

  /** With a row, `message` is a clause with no full stop. Without one, it is whole sentences. */
  add(message: string, row?: Row, example?: string): void {
    this.added++;
    const rows = this.#rowsByMessage.get(message) ?? new Map<Row, string | undefined>();
    this.#rowsByMessage.set(message, rows);
    if (row) rows.set(row, example);
  }

  addAdvice({ message, hint }: Advice): void {
    this.add(withHint(message, hint));
  }

  addCaveat(caveat: Caveat, row: Row): void {
    if ("clause" in caveat) this.add(caveat.clause, row, caveat.example);
    else this.addAdvice(caveat);
  }

  list(): string[] {
    const notes = [...this.#rowsByMessage];
    const left = notes.length - MAX_NOTES;
    return [
      ...notes
        .slice(0, MAX_NOTES)
        .map(([message, rows]) => (rows.size > 0 ? withRows(message, [...rows]) : message)),
      ...(left > 0 ? [`${formatNumber(left)} more notes like these are left out.`] : []),
    ];
  }
}

function withRows(message: string, rows: readonly [Row, string | undefined][]): string {
  const examples = rows.slice(0, MAX_EXAMPLES).map(([{ path, title, line, table }, example], index) => {
    const isBelowLast = table !== undefined && table === rows[index - 1]?.[0].table;
    const where = isBelowLast
      ? `line ${line}`
      : quote(line === undefined ? path || title : `${path}:${line}`);
    return example === undefined ? where : `${quote(example)} in ${where}`;
  });
  return `${message}, in ${plural(rows.length, "row")}: ${examples.join(", ")}${rows.length > MAX_EXAMPLES ? " and more" : ""}.`;
}
