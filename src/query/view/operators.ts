import { quote, quoteAll } from "../../platform/text.js";
import { type Builtin, builtin, describeType, type Table } from "../builtin.js";
import { type Context, oncePerQuery } from "../context.js";
import { costing, searching } from "../cost.js";
import { formatValue } from "../format.js";
import { RowError } from "../notes.js";
import { nameOfLink } from "../read-value.js";
import { leavesOf, type Value } from "../value.js";
import { foldedText, isSame } from "./equality.js";
import { compareOrdered, mixedCurrencies, ordered } from "./order.js";

// A field may hold a list, and then any one item will do. A missing field fails every comparison but `!=`.

export const operators: Table = {
  and: builtin(["...lazy"], "Whether all hold", (parts) => !isAny(parts, false)),
  or: builtin(["...lazy"], "Whether any holds", (parts) => isAny(parts, true)),
  not: builtin(["boolean"], "The opposite", (holds) => !holds),
  exists: builtin(["any"], "Whether it has a value", (field) => leavesOf(field).length > 0),
  missing: builtin(["any"], "Whether it has none", (field) => leavesOf(field).length === 0),
  "=": costing(
    searching,
    builtin(["any", "any"], "Equal", (field, wanted, { context }) => holds(field, wanted, context)),
  ),
  "!=": builtin(["any", "any"], "Not equal", (field, wanted, { context }) => !holds(field, wanted, context)),
  in: builtin(["any", "...any"], "Equal to any", (field, choices, { context }) =>
    choices.some((wanted) => holds(field, wanted, context)),
  ),
  contains: costing(
    searching,
    builtin(["any", "any"], "Has as a part or an item", (field, wanted, { context }) => {
      if (field.type === "list" || field.type === "map" || field.type === "missing")
        return holds(field, wanted, context);
      if (field.type === "link" && wanted.type === "link") return isSame(field, wanted);
      const text = foldedText(field);
      const part = wanted.type === "link" ? nameOfLink(wanted).toLowerCase() : foldedText(wanted);
      return text.includes(part) || (field.type === "link" && isSame(field, wanted));
    }),
  ),
  "<": comparison("Below", (order) => order < 0),
  "<=": comparison("At most", (order) => order <= 0),
  ">": comparison("Above", (order) => order > 0),
  ">=": comparison("At least", (order) => order >= 0),
};

/** A part that cannot be tested matters only if none of the others settles the answer. */
function isAny(parts: readonly (() => Value)[], wanted: boolean): boolean {
  let failure: RowError | undefined;
  for (const part of parts) {
    try {
      const result = part();
      if (result.type === "boolean" && result.value === wanted) return true;
    } catch (error) {
      if (!(error instanceof RowError)) throw error;
      failure ??= error;
    }
  }
  if (failure) throw failure;
  return false;
}

const matchedPaths = oncePerQuery((_: Value) => new Set<string>());

function holds(field: Value, wanted: Value, context: Context): boolean {
  const items = leavesOf(field);
  const match = items.find((item) => isSame(item, wanted));
  if (match?.type === "link" && match.page) {
    const [first = ""] = matchedPaths(wanted, context).add(match.page.path);
    if (first !== match.page.path) {
      const paths = quoteAll([first, match.page.path]);
      context.notes.add(
        `${quote(formatValue(wanted))} matches links to both of ${paths}. Give a path to choose one.`,
      );
    }
  }
  return match !== undefined;
}

function comparison(about: string, accepts: (order: number) => boolean): Builtin {
  return builtin(["any", "any"], about, (field, wanted, { context }) => {
    const bound = ordered(wanted);
    let misfit: Value | undefined;
    for (const item of leavesOf(field)) {
      const actual = ordered(item);
      if (actual.kind !== bound.kind) {
        misfit ??= item;
        continue;
      }
      if (
        actual.kind === "number" &&
        bound.kind === "number" &&
        actual.currency &&
        bound.currency &&
        actual.currency !== bound.currency
      )
        context.notes.add(mixedCurrencies("A condition", [actual.currency, bound.currency]));
      const isThatDay =
        actual.kind === "date" &&
        bound.kind === "date" &&
        bound.time === undefined &&
        actual.day === bound.day;
      // A formula's 0.1 + 0.2 is not above 0.3.
      const isThatNumber = item.type === "number" && item.typed === undefined && isSame(item, wanted);
      if (accepts(isThatDay || isThatNumber ? 0 : compareOrdered(actual, bound))) return true;
    }
    if (!misfit) return false;
    const message = `a value cannot be compared with ${quote(formatValue(wanted))}, which is ${describeType(bound.kind)}`;
    throw new RowError(message, formatValue(misfit));
  });
}
