import { sumBy } from "es-toolkit";
import { RequestError } from "../platform/errors.js";
import { LIMITS } from "../platform/limits.js";
import { formatNumber } from "../platform/text.js";
import type { Builtin } from "./builtin.js";
import type { Value } from "./value.js";

// What values and functions cost, in steps of the call's budget. Every function is charged for the size of its
// arguments and its result. One that does more work than that declares it with `costing`.

const CHARACTERS_IN_A_STEP = 32;
/** Each sum or wording of a duration goes through all of its units. */
const DURATION_STEPS = 10;

/** Call it before making a text or a list that can be far larger than what it is made from. */
export function checkLength(type: "text" | "list", length: number): void {
  const limit = type === "text" ? LIMITS.textCharacters : LIMITS.listItems;
  if (length > limit)
    throw new RequestError(
      `A formula or a path makes a ${type} of more than ${formatNumber(limit)} ${type === "text" ? "characters" : "items"}, which is the limit.`,
    );
}

/** Writes the items one by one, and stops as soon as the text is too long. */
export function joinWithinLimit<Item>(
  items: readonly Item[],
  separator: string,
  write: (item: Item) => string,
): string {
  let length = -separator.length;
  const texts = items.map((item) => {
    const text = write(item);
    length += separator.length + text.length;
    checkLength("text", length);
    return text;
  });
  return texts.join(separator);
}

/** The steps that it takes to read all of a value. Throws if it is too large or too deep. */
export function sizeOf(value: Value, depth = 0): number {
  switch (value.type) {
    case "text":
      checkLength("text", value.value.length);
      return 1 + value.value.length / CHARACTERS_IN_A_STEP;
    case "link":
      return (
        1 + Math.max(value.label.length, value.target.length + value.anchor.length) / CHARACTERS_IN_A_STEP
      );
    case "pattern":
      return 1 + value.source.length / CHARACTERS_IN_A_STEP;
    case "duration":
      return DURATION_STEPS;
    case "list":
      return sizeOfParts(value.items, depth + 1);
    case "map":
      // Entries that are worked out on demand are charged for then.
      if (!(value.entries instanceof Map)) return 1;
      return (
        sizeOfParts(value.entries.values(), depth + 1) +
        sumBy([...value.entries.keys()], (key) => key.length / CHARACTERS_IN_A_STEP)
      );
    default:
      return 1;
  }
}

/** A list may hold another many times over, and is as large as it would be if written out. */
function sizeOfParts(parts: Iterable<Value>, depth: number): number {
  if (depth > LIMITS.nesting)
    throw new RequestError(`A formula nests lists more than ${LIMITS.nesting} deep, which is the limit.`);
  let size = 1;
  for (const part of parts) {
    size += sizeOf(part, depth);
    checkLength("list", size);
  }
  return size;
}

type Cost = NonNullable<Builtin["cost"]>;

export function costing(cost: Cost, builtin: Builtin): Builtin {
  return { ...builtin, cost };
}

export function sizeOfAll(values: readonly Value[]): number {
  return sumBy(values, (value) => sizeOf(value));
}

/** For work on each character of the arguments that is slower than copying it. */
export function perCharacter(steps: number): Cost {
  return (args) => (sizeOfAll(args) - args.length) * CHARACTERS_IN_A_STEP * steps;
}

/** For a search, which at worst compares every part of the first argument with all of the others. */
export const searching: Cost = (args) =>
  sizeOfAll(args.slice(0, 1)) * Math.max(sizeOfAll(args.slice(1)) - 1, 0);

/** For a search that may cut the text at every character. */
export const splitting: Cost = (args) => searching(args.slice(0, 2)) + perCharacter(0.25)(args.slice(0, 1));

export const sorting: Cost = ([list]) =>
  list?.type === "list" ? sizeOf(list) * Math.log2(list.items.length + 1) : 0;
