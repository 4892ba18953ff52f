import { diffArrays } from "diff";
import { sumBy } from "es-toolkit";
import { MAX_DIFFERENCES, type Splice, spliced, WORDS } from "./stored-text.js";

/**
 * Someone has saved `current` while a change from `before` to `after` was under way. Gives their text
 * without that change, or nothing if their edit touches it.
 */
export function withoutChange(current: string, before: string, after: string): string | undefined {
  const [ours, theirs, fromBefore] = [
    splicesBetween(after, before),
    splicesBetween(after, current),
    splicesBetween(before, current),
  ];
  // They started from the old text, so it never had the change.
  if (sizeOf(fromBefore) <= sizeOf(theirs)) return fromBefore && current;
  if (!ours || !theirs || ours.some((one) => theirs.some((other) => overlap(one, other)))) return undefined;
  return spliced(after, [...ours, ...theirs]);
}

function splicesBetween(from: string, to: string): Splice[] | undefined {
  const [old = [], fresh = []] = [from, to].map((text) => text.match(WORDS) ?? []);
  let position = 0;
  return diffArrays(old, fresh, { maxEditLength: MAX_DIFFERENCES })?.flatMap(({ added, removed, value }) => {
    const [text, start] = [value.join(""), position];
    if (!added) position += text.length;
    return added || removed ? { start, end: position, text: added ? text : "" } : [];
  });
}

function sizeOf(splices: readonly Splice[] | undefined): number {
  return splices ? sumBy(splices, ({ start, end, text }) => end - start + text.length) : Infinity;
}

function overlap(a: Splice, b: Splice): boolean {
  return a.start <= b.end && b.start <= a.end;
}
