import { RequestError } from "../../platform/errors.js";
import { compareCodePoints, quote, quoteAll } from "../../platform/text.js";
import { type Builtin, builtin, describeType, type Table } from "../builtin.js";
import { type Context, oncePerQuery } from "../context.js";
import { costing, searching } from "../cost.js";
import { haveOneCurrency } from "../currencies.js";
import { withBareMinutes } from "../duration.js";
import { formatStart } from "../format.js";
import { type Caveat, RowError } from "../notes.js";
import { nameOfLink } from "../read-value.js";
import { leavesOf, MISSING, type Value } from "../value.js";
import { equalByValueOnly, foldedText, isSame, matchIn } from "./equality.js";
import { compareOrdered, type Ordered, ordered } from "./order.js";

// A field may hold a list, and then any one item will do. A missing field fails every comparison but `!=`.

export const operators: Table = {
  and: builtin(["...lazy"], (parts) => !isAny(parts, false)),
  or: builtin(["...lazy"], (parts) => isAny(parts, true)),
  not: builtin(["boolean"], (holds) => !holds),
  exists: builtin(["any"], (field) => leavesOf(field).length > 0),
  missing: builtin(["any"], (field) => leavesOf(field).length === 0),
  "=": matching(builtin(["any", "any"], has)),
  "!=": matching(builtin(["any", "any"], (field, wanted) => !has(field, wanted))),
  in: matching(builtin(["any", "...any"], (field, choices) => choices.some((wanted) => has(field, wanted)))),
  contains: {
    ...builtin(["any", "any"], contains),
    cost: searching,
    caveat: (args, _, context) => looseMatch(args, context),
  },
  "<": comparison((order) => order < 0),
  "<=": comparison((order) => order <= 0),
  ">": comparison((order) => order > 0),
  ">=": comparison((order) => order >= 0),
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

function has(field: Value, wanted: Value): boolean {
  return matchIn(field, wanted) !== undefined;
}

/** Only a text has parts: 1559 does not contain 155. */
function contains(field: Value, wanted: Value): boolean {
  if (has(field, wanted)) return true;
  if (field.type === "list" || field.type === "map" || field.type === "missing") return false;
  if (field.type === wanted.type && ["link", "number", "duration"].includes(field.type)) return false;
  return foldedText(field).includes(
    wanted.type === "link" ? nameOfLink(wanted).toLowerCase() : foldedText(wanted),
  );
}

function matching(operator: Builtin): Builtin {
  return {
    ...operator,
    cost: searching,
    caveat: (args, _, context) => looseMatch(args, context) ?? missedPart(args),
  };
}

/** The pages that each value of a condition has matched links to. */
const matchedPaths = oncePerQuery((_: Value) => new Set<string>());

/** A number that is equal by its value alone, or a name that fits two pages. */
function looseMatch([field = MISSING, ...choices]: readonly Value[], context: Context): Caveat | undefined {
  for (const wanted of field.type === "text" ? [] : choices) {
    const match = matchIn(field, wanted);
    if (match?.type === "number") return equalByValueOnly(match, wanted);
    if (match?.type !== "link" || !match.page) continue;
    const [first = ""] = matchedPaths(wanted, context).add(match.page.path);
    if (first === match.page.path) continue;
    const paths = quoteAll([first, match.page.path]);
    return {
      message: `${quote(formatStart(wanted))} matches links to both of ${paths}. Give a path to choose one.`,
    };
  }
  return undefined;
}

function missedPart([field, ...choices]: readonly Value[]): Caveat | undefined {
  if (field?.type !== "text" || !field.value.includes(",")) return undefined;
  const parts = new Set(
    foldedText(field)
      .split(",")
      .map((part) => part.trim()),
  );
  const wanted = choices.find((choice) => parts.has(foldedText(choice)));
  return (
    wanted && {
      message: `Some rows have ${quote(formatStart(wanted))} among others in a text with commas, which is one value.`,
      hint: "use `contains`",
    }
  );
}

function comparison(accepts: (order: number) => boolean): Builtin {
  const operator = builtin(["any", "any"], (field, wanted) => {
    let misfit: Value | undefined;
    for (const item of leavesOf(field)) {
      const order = compare(item, wanted);
      if (order === undefined) misfit ??= item;
      else if (accepts(order)) return true;
    }
    if (!misfit) return false;
    const bound = quote(formatStart(wanted));
    if (misfit.type === "date" && wanted.type === "duration")
      throw new RequestError(`${bound} is not a date. Write one such as \`today-7d\` or \`today+2w\`.`);
    const { kind } = ordered(wanted);
    const what = ordered(misfit).kind === kind ? "in another currency" : describeType(kind);
    throw new RowError(`a value cannot be compared with ${bound}, which is ${what}`, formatStart(misfit));
  });
  return costing(searching, operator);
}

/** Nothing if they are of two kinds, or in two currencies. */
function compare(item: Value, wanted: Value): number | undefined {
  const [actual, bound] = withBareMinutes([item, wanted]).map(ordered) as [Ordered, Ordered];
  if (actual.kind !== bound.kind) return undefined;
  if (actual.kind === "number" && bound.kind === "number" && !haveOneCurrency(actual, bound))
    return undefined;
  if (actual.kind === "date" && bound.kind === "date" && !bound.date.hasTime)
    return compareCodePoints(actual.day, bound.day);
  // A formula's 0.1 + 0.2 is not above 0.3.
  if (item.type === "number" && item.typed === undefined && isSame(item, wanted)) return 0;
  return compareOrdered(actual, bound);
}
