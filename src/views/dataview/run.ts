import type { Reader } from "../../brain/reader.js";
import type { Command, DataviewQuery, Field } from "../../parser/dataview/query.js";
import { RequestError } from "../../platform/errors.js";
import { quote } from "../../platform/text.js";
import { type Context, contextFor, type Term } from "../../query/context.js";
import { tryTerm } from "../../query/evaluate.js";
import { RowError } from "../../query/notes.js";
import { describeTask } from "../../query/run.js";
import { unknownMembers } from "../../query/unknown-fields.js";
import { toValue, type Value } from "../../query/value.js";
import type { Group, InlineValue, ViewResult } from "../../results/result.js";
import { runQuery } from "../run-query.js";
import { lowerQuery, termOf } from "./lower-query.js";

/** `home` is the path of the page that `this` means, or "". */
export async function runDataview(
  reader: Reader,
  query: DataviewQuery,
  home: string,
  offset = 0,
): Promise<ViewResult> {
  const counts = new Map<Command, number>();
  for (const command of query.commands) {
    if (command.kind !== "limit") continue;
    const count = await valueOutsideRows(termOf(command.field), await contextFor(reader, home));
    if (count.type !== "number")
      throw new RequestError(`\`LIMIT\` needs a number, and ${quote(command.field.name)} is none.`);
    counts.set(command, count.value);
  }
  const result = await runQuery(reader, lowerQuery(query, counts, home), offset);
  // A `LIMIT` is one command among others, so there is no number of rows before it to tell of.
  return {
    ...result,
    groups: result.groups.map(withNames),
    total: result.kept,
    groupTotal: result.keptGroups,
  };
}

/** A group's link keeps its label, which may name a heading, and a list shows that a name is null. */
function withNames(group: Group): Group {
  const name = group.key?.type === "link" ? group.key.label : group.name;
  const rows = group.rows.map((row) =>
    row.name.type === "missing" ? { ...row, name: toValue("(none)") } : row,
  );
  return { ...group, name, rows };
}

export async function runInline(reader: Reader, field: Field, home: string): Promise<InlineValue> {
  const context = await contextFor(reader, home);
  const value = await valueOutsideRows(termOf(field, "shown"), context);
  // Pages made from a template often lack a field, so only a likely typo is worth breaking into a sentence.
  for (const advice of unknownMembers(context)) if (advice.hint) context.notes.addAdvice(advice);
  return {
    kind: "value",
    value: value.type === "missing" ? toValue("-") : value,
    notes: context.notes.list(),
  };
}

async function valueOutsideRows(term: Term, context: Context): Promise<Value> {
  await term.language.prepare?.();
  context.budget.task = describeTask("Computing", [term]);
  const value = tryTerm(term, { title: "", path: context.home, page: undefined }, context);
  if (value instanceof RowError) throw new RequestError(`${quote(term.label)} fails, as ${value.message}.`);
  return value;
}
