import { diffArrays } from "diff";

type Key = string | undefined;

/** The time grows with its square. Past it, nothing counts as common. */
const MAX_EDITS = 1_000;

/** The indexes, in `a` and in `b`, of each item that the two have in common, in order. One with no key never is. */
export function commonItems<T>(
  a: readonly T[],
  b: readonly T[],
  keyOf: (item: T) => Key,
): [number, number][] {
  const [keysA, keysB] = [a.map(keyOf), b.map(keyOf)];
  // Leaving out what only one side has makes even a rewritten page quick to compare.
  const [fromA, fromB] = [indexesIn(keysA, new Set(keysB)), indexesIn(keysB, new Set(keysA))];
  const parts = diffArrays(fromA, fromB, {
    comparator: (left, right) => keysA[left] === keysB[right],
    maxEditLength: MAX_EDITS,
  });
  const pairs: [number, number][] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    for (let step = 0; !added && !removed && step < count; step++)
      pairs.push([fromA[left + step] ?? 0, fromB[right + step] ?? 0]);
    if (!added) left += count;
    if (!removed) right += count;
  }
  return pairs;
}

function indexesIn(keys: readonly Key[], others: ReadonlySet<Key>): number[] {
  return [...keys.keys()].filter((index) => keys[index] !== undefined && others.has(keys[index]));
}

/** What lies before, between and after the common items, where either side has anything. */
export function differing<T>(a: readonly T[], b: readonly T[], keyOf: (item: T) => Key): [T[], T[]][] {
  const stretches: [T[], T[]][] = [];
  let [startA, startB] = [0, 0];
  for (const [endA, endB] of [...commonItems(a, b, keyOf), [a.length, b.length] as const]) {
    if (endA > startA || endB > startB) stretches.push([a.slice(startA, endA), b.slice(startB, endB)]);
    [startA, startB] = [endA + 1, endB + 1];
  }
  return stretches;
}
