import type { Context, Term } from "./context.js";
import type { Row } from "./rows/row.js";
import type { Value } from "./value.js";

export interface SortKey {
  readonly term: Term;
  readonly isDescending: boolean;
}

export interface Summary {
  readonly label: string;
  readonly term: Term;
  /** Gets the term's value for each of the rows. */
  reduce(values: readonly Value[], rows: readonly Row[], context: Context): Value;
}

export interface Filter {
  readonly kind: "filter";
  /** All must hold. */
  readonly terms: readonly Term[];
  /** Makes the query fail if they can be tested on no row. */
  readonly mustWork?: boolean;
}

/** In place of the rows, the pages that links lead to from them, each once and with its `depth`. */
export interface Follow {
  readonly kind: "follow";
  /** The field that holds the links, or a direction in the link graph. */
  readonly along: Term | "links" | "backlinks";
  readonly maxDepth: number;
  /** The folder whose pages are rows. A chain may pass through others. */
  readonly under: string | undefined;
}

/** An operation on rows. A plan may have any of them, in any order and more than once. */
export type Step =
  /** From here on, rows have this field. */
  | { readonly kind: "compute"; readonly name: string; readonly term: Term }
  | Filter
  /** Keeps the rows whose page matches, the best first. With `needsEveryWord`, a partial match is none. */
  | { readonly kind: "search"; readonly words: string; readonly needsEveryWord: boolean }
  /** Stable, so ties keep their order. */
  | { readonly kind: "sort"; readonly keys: readonly SortKey[] }
  /** Where the field `name` is missing, it gets the value of the row above in the same table or page. */
  | { readonly kind: "fill"; readonly name: string; readonly term: Term }
  /** A row for each item of a list, which that row has as its field `name`. A missing value is one, unless `needsItem`. */
  | { readonly kind: "flatten"; readonly name: string; readonly term: Term; readonly needsItem?: true }
  | Follow
  /**
   * A row for each value, in the values' order, with the value as its field `name`.
   * With `spreadsLists`, a row joins a group for each item of a list.
   */
  | { readonly kind: "group"; readonly name: string; readonly term: Term; readonly spreadsLists: boolean }
  /** Works out each summary over all rows, and as a field of each group. */
  | { readonly kind: "summarize"; readonly summaries: readonly Summary[] }
  /** Keeps the groups for which all terms hold, and only their members. */
  | { readonly kind: "having"; readonly terms: readonly Term[] }
  /** Keeps the first rows, which may be groups, or the first `members` from before they were grouped. */
  | { readonly kind: "limit"; readonly count: number; readonly of: "rows" | "members" };

/** What every way to select rows is lowered to. */
export interface Plan {
  source(context: Context): readonly Row[] | Promise<readonly Row[]>;
  readonly steps: readonly Step[];
  /** What is shown of each row. */
  readonly columns: readonly Term[];
}
