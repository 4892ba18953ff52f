import type { LinkGraph } from "../brain/links/link-graph.js";
import type { Page } from "../brain/page.js";
import type { Reader } from "../brain/reader.js";
import type { History } from "../history/history.js";
import type { Expression } from "../parser/expression.js";
import type { Budget } from "../platform/budget.js";
import { type Clock, clockOf } from "./clock.js";
import type { Evaluator, Language } from "./language.js";
import type { MemberReads } from "./member-reads.js";
import { Notes, type RowError } from "./notes.js";
import type { Row } from "./rows/row.js";
import type { Value } from "./value.js";

/** An expression, with the language that gives it its meaning. */
export interface Term {
  readonly expression: Expression;
  readonly language: Language;
  /** How a note names it. */
  readonly label: string;
  /** Set if its value follows from this one's alone. */
  readonly subject?: Term;
}

/** A computed field. It is worked out for a row when first wanted. */
export interface Formula {
  readonly term: Term;
  /** Of its expression. */
  readonly depth: number;
  readonly results: Map<Row, Value | RowError>;
}

/** All that one query's expressions can reach. The indexes are loaded, so evaluation never waits. */
export interface Context {
  readonly reader: Reader;
  readonly pages: readonly Page[];
  readonly links: LinkGraph;
  readonly history: History;
  readonly clock: Clock;
  /** The path of the file that holds the query, which is what `this` means. Empty if there is none. */
  readonly home: string;
  /** By name. An optional input that is left out has none. */
  readonly inputs: ReadonlyMap<string, Value>;
  /** By name, and by name in lower case. */
  readonly formulas: Map<string, Formula>;
  readonly evaluators: Map<Expression, Evaluator>;
  readonly memberReads: MemberReads[];
  /** The results of each `oncePerQuery` function. */
  readonly memos: Map<unknown, Map<unknown, unknown>>;
  readonly budget: Budget;
  readonly notes: Notes;
}

export async function contextFor(
  reader: Reader,
  home: string,
  inputs: ReadonlyMap<string, Value> = new Map(),
): Promise<Context> {
  const [pages, links, history] = await Promise.all([reader.pages(), reader.links(), reader.history()]);
  return {
    reader,
    pages,
    links,
    history,
    clock: clockOf(reader.layout.settings.timeZone),
    home,
    inputs,
    formulas: new Map(),
    evaluators: new Map(),
    memberReads: [],
    memos: new Map(),
    budget: reader.budget,
    notes: new Notes(),
  };
}

/** For work whose notes are not wanted. It has its own memos, since a remembered result brings no note. */
export function withoutNotes(context: Context): Context {
  return { ...context, memos: new Map(), notes: new Notes() };
}

/** Remembers the result for each key until the query ends. Past `most` keys, it starts afresh. */
export function oncePerQuery<Key, Result>(
  compute: (key: Key, context: Context) => Result,
  most = Number.POSITIVE_INFINITY,
): typeof compute {
  return (key, context) => {
    let results = context.memos.get(compute);
    if (!results) {
      results = new Map();
      context.memos.set(compute, results);
    }
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Result;
    if (results.size >= most) results.clear();
    const result = compute(key, context);
    results.set(key, result);
    return result;
  };
}
